import { type Document, isScalar } from "yaml";
import type { MappedText } from "../base/mapped-text";
import { type Problem, problem } from "../base/problem";
import type { Span } from "../base/span";
import { buildNodes } from "./build";
import { assemble, type Draft } from "./draft";
import { maskHelm } from "./helm";
import { TooComplex } from "./limits";
import type { YamlDocument } from "./node";
import { parse } from "./parse";
import { syntaxErrors } from "./syntax-errors";

export { isHelmExpression } from "./helm";

/** The characters that YAML allows only as escapes. */
// eslint-disable-next-line no-control-regex
const unprintable = /[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/g;

/** Reads a stream of documents as kubectl does. It never throws, and gives what it can of a broken one. */
export function readYaml(source: MappedText): YamlDocument[] {
  const text = source.slice({ start: source.text.startsWith("\ufeff") ? 1 : 0, end: source.text.length });
  const { draft, expressions } = maskHelm({ source: text, masked: text.text.replace(unprintable, "_") });
  const spans = documentSpans(draft.masked);
  return spans.flatMap((span, index) => {
    const from = index === 0 ? 0 : draft.source.toFile(span.start);
    const to = index === spans.length - 1 ? Infinity : draft.source.toFile(span.end);
    const templated = expressions.some((offset) => from <= offset && offset < to);
    return readDocuments(assemble(draft, [span])).map((document) => ({ ...document, templated }));
  });
}

/** Splits at each `---` first, so that a fault or a limit stops at the end of its document. */
function documentSpans(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { index } of text.matchAll(/(?<=^|\n)---(?=\s|$)/g)) {
    // Comments and directives before a marker belong to the document after it.
    if (!/^[ \t]*[^\s#%]/m.test(text.slice(start, index))) continue;
    spans.push({ start, end: index });
    start = index;
  }
  return [...spans, { start, end: text.length }];
}

type Reading = Omit<YamlDocument, "templated">;

/** There are several only where `...` parts them. */
function readDocuments(draft: Draft): Reading[] {
  const { source } = draft;
  try {
    const documents = parse(draft.masked);
    return documents.map((document, index) => {
      const start = index === 0 ? 0 : document.range[0];
      const end = documents[index + 1]?.range[0] ?? source.text.length;
      return readDocument(source, { start, end }, document);
    });
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    const location = source.locate({ start: error.offset, end: error.offset + 1 });
    const problems = [problem("error", "too-complex", location, error.message)];
    return [{ location: source.locate({ start: 0, end: source.text.length }), problems }];
  }
}

function readDocument(source: MappedText, span: Span, { contents, errors }: Document.Parsed): Reading {
  const isEmpty = !contents || (isScalar(contents) && contents.range[0] === contents.range[1]);
  const built = isEmpty ? undefined : buildNodes(source, contents);
  const faults = unprintableCharacter(source, span) ?? syntaxErrors(source, errors);
  // What is wrong with the values of a broken document mostly follows from the break.
  const problems = faults.length > 0 ? faults : (built?.problems ?? []);
  return { root: built?.root, location: source.locate(span), problems };
}

function unprintableCharacter(source: MappedText, span: Span): Problem[] | undefined {
  const index = source.text.slice(span.start, span.end).search(unprintable);
  if (index < 0) return undefined;
  const start = span.start + index;
  const code = source.text.charCodeAt(start).toString(16).toUpperCase().padStart(4, "0");
  const message = `YAML does not allow the character U+${code}. Is this file UTF-8 text?`;
  return [problem("error", "syntax-error", source.locate({ start, end: start + 1 }), message)];
}
