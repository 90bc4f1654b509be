/** What can still be checked of an Application whose YAML is broken. */
import type { ProblemCode } from "../../base/codes";
import type { Problem } from "../../base/problem";
import { type Span, touches } from "../../base/span";
import type { Application, VelaFile } from "../../vela/model";
import { readVelaFile } from "../../vela/read";
import { linesOf } from "../../yaml/lines";
import { nodeAt } from "../../yaml/navigate";

export interface Intact {
  /** Has spaces for the broken parts, so that all else keeps its place. */
  readonly file: VelaFile;
  readonly application: Application;
  /** Whether a finding would stand whatever the broken parts say. */
  readonly isCertain: (problem: Problem) => boolean;
}

/** Each costs a reading of the file. */
const maxBrokenParts = 5;

export function intactPartOf({ source }: VelaFile, broken: Application): Intact | undefined {
  const { start } = broken.form.node.location.span;
  let { text } = source;
  let fault = faultOf(broken);
  for (let count = 0; fault && count < maxBrokenParts; count++) {
    const part = partAround(text, start, fault.location.span.start);
    if (part === undefined) return undefined;
    const blank = text.slice(part.start, part.end).replace(/[^\r\n]/g, " ");
    text = text.slice(0, part.start) + blank + text.slice(part.end);
    const file = readVelaFile(source.uri, text, "yaml");
    const application = file.applications.find(({ form }) => form.node.location.span.start === start);
    if (application === undefined) return undefined;
    fault = faultOf(application);
    if (fault === undefined) return { file, application, isCertain: certainty(source.text, application) };
  }
  return undefined;
}

function faultOf({ form }: Application): Problem | undefined {
  return form.problems.find(({ severity }) => severity === "error");
}

/**
 * The lines of the component, policy or step that has the fault. A misindented line may belong to the one
 * above it, so that goes too. In flow style, lines say nothing of the structure.
 */
function partAround(text: string, documentStart: number, offset: number): Span | undefined {
  if (text[documentStart] === "{") return undefined;
  const lines = linesOf(text, { start: documentStart, end: text.length }).filter((line) =>
    /^\s*[^\s#]/.test(line.text),
  );
  const index = lines.findLastIndex(({ start }) => start <= offset);
  const faulty = lines[index];
  if (faulty === undefined) return undefined;
  const isItem = (line: typeof faulty): boolean => /^ *-(\s|$)/.test(line.text);

  let item: typeof faulty | undefined;
  for (const line of lines.slice(0, index))
    if (item === undefined || line.indent <= item.indent) item = isItem(line) ? line : undefined;
  const first = item ?? faulty;
  // Without an item, the line may be the key of all that follows at its level.
  const next = lines
    .slice(index + 1)
    .find((line) =>
      isItem(line)
        ? isItem(first) && line.indent === first.indent
        : line.indent <= Math.min(first.indent, faulty.indent || first.indent),
    );
  return { start: first.start, end: next?.start ?? text.length };
}

/** These are about what is written in one place. */
const localCodes: readonly ProblemCode[] = [
  "conflicting-trait",
  "duplicate-key",
  "duplicate-name",
  "inapplicable-trait",
  "invalid-property",
  "invalid-timeout",
  "missing-built-ins",
  "unknown-field",
  "unknown-property",
  "unknown-type",
  "yaml-surprise",
];

/** Other findings stand only in a component that nothing else can change, and only if no name is missed. */
function certainty(text: string, { form: { node } }: Application): Intact["isCertain"] {
  const components = nodeAt(node, "spec", "components");
  const mayChange = /\b(parameterKey|override|env-binding|deploy|ref)\b/.test(text);
  return ({ code, location }) =>
    localCodes.includes(code) ||
    (!mayChange &&
      !code.startsWith("unknown-") &&
      components?.kind === "list" &&
      location.uri === node.location.uri &&
      touches(components.location.span, location.span.start));
}
