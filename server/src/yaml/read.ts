import { isScalar } from "yaml";
import { maxFileSize, tooLarge } from "../base/file-size";
import type { MappedText } from "../base/mapped-text";
import { problem } from "../base/problem";
import type { Span } from "../base/span";
import { buildNodes } from "./build";
import { assemble, type Draft } from "./draft";
import { type Masked, maskHelm } from "./helm";
import { type Aliased, maxTokens, TooComplex } from "./limits";
import type { YamlDocument } from "./node";
import { parseWithRepairs } from "./repair";
import { describeErrors, refusedByKubectl, unprintable, unprintableCharacter } from "./syntax-errors";
import { hasMoreTokens, tokensOf } from "./tokens";

export { isHelmExpression } from "./helm";

/** Reads a stream of documents as kubectl does. It never throws, and gives what it can of a broken one. */
export function readYaml(source: MappedText): YamlDocument[] {
  const excess = excessOf(source.text);
  if (excess) {
    const problems = [problem("error", "too-complex", source.locate({ start: 0, end: 0 }), excess)];
    return [{ location: source.locate({ start: 0, end: source.text.length }), problems, templated: false }];
  }
  const aliased = { values: 0, characters: 0 };
  const { draft, expressions } = draftOf(source);
  const spans = documentSpans(draft.masked);
  return spans.map((span, index) => {
    const from = index === 0 ? 0 : draft.source.toFile(span.start);
    const to = index === spans.length - 1 ? Infinity : draft.source.toFile(span.end);
    const templated = expressions.some((offset) => from <= offset && offset < to);
    return {
      ...readDocument(assemble(draft, [span]), aliased),
      location: draft.source.locate(span),
      templated,
    };
  });
}

/** Where the comments are in the file. An unclosed quote hides none, as it hides no value. */
export function readComments(source: MappedText): Span[] {
  if (excessOf(source.text)) return [];
  const { draft } = draftOf(source);
  return documentSpans(draft.masked).flatMap((span) => {
    try {
      const repaired = parseWithRepairs(assemble(draft, [span])).draft;
      const comments = [...tokensOf(repaired.masked)].filter(({ type }) => type === "comment");
      return comments.map((each) => repaired.source.locate(each).span);
    } catch (error) {
      if (error instanceof TooComplex) return [];
      throw error;
    }
  });
}

function draftOf(source: MappedText): Masked {
  const text = withPlainLineBreaks(source);
  return maskHelm({ source: text, masked: text.text.replace(unprintable, "_") });
}

function excessOf(text: string): string | undefined {
  if (text.length > maxFileSize) return tooLarge;
  return hasMoreTokens(text, maxTokens) ? `This YAML has more than ${maxTokens} tokens.` : undefined;
}

/** Drops a byte-order mark, and makes a line feed of each lone carriage return, which also ends a line. */
function withPlainLineBreaks(source: MappedText): MappedText {
  const parts: (Span | string)[] = [];
  let start = source.text.startsWith("\ufeff") ? 1 : 0;
  for (const { index } of source.text.matchAll(/\r(?!\n)/g)) {
    parts.push({ start, end: index }, "\n");
    start = index + 1;
  }
  return source.assemble([...parts, { start, end: source.text.length }]);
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

function readDocument(draft: Draft, aliased: Aliased): Pick<YamlDocument, "root" | "problems"> {
  try {
    const repaired = parseWithRepairs(draft);
    const { source, masked } = repaired.draft;
    const { contents, errors } = repaired.document;
    const isEmpty = !contents || (isScalar(contents) && contents.range[0] === contents.range[1]);
    const built = isEmpty ? undefined : buildNodes(source, contents, aliased);

    const character = unprintableCharacter(source);
    if (character) return { root: built?.root, problems: [character] };
    // Where the structure is in doubt, so is whatever seems wrong with the values.
    const others =
      errors.length > 0
        ? describeErrors(source, errors)
        : [...refusedByKubectl(source, masked), ...(built?.problems ?? [])];
    return { root: built?.root, problems: [...repaired.problems, ...others] };
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    const location = draft.source.locate({ start: error.offset, end: error.offset + 1 });
    return { problems: [problem("error", "too-complex", location, error.message)] };
  }
}
