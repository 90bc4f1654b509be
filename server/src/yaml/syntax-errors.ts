import type { ErrorCode, YAMLError } from "yaml";
import type { MappedText } from "../base/mapped-text";
import { type Problem, problem } from "../base/problem";
import { lineEnd } from "./lines";

const misaligned = "This line is not indented like the lines that it belongs with.";

const plainWords: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: misaligned,
  BLOCK_AS_IMPLICIT_KEY:
    "A value cannot hold `: ` unless it is quoted. Or is the next line indented too far?",
  MULTILINE_IMPLICIT_KEY: "Expected `key: value` on this line.",
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs.",
};

export function syntaxErrors(source: MappedText, errors: readonly YAMLError[]): Problem[] {
  return errors.slice(0, 1).map(({ code, message, pos: [start, end] }) => {
    const location = source.locate({ start, end: Math.min(end, lineEnd(source.text, start)) });
    return problem("error", "syntax-error", location, plainWords[code] ?? `${message}.`);
  });
}
