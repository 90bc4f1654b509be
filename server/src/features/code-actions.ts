/** The quick fixes at a place. They come from the rules alone, so they never wait for the engine. */
import type { Fix, Problem } from "../base/problem";
import type { Span } from "../base/span";
import { pathTo } from "../cue/syntax/tree";
import { cursorAt } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { ruleProblemsOfFile } from "./rules";
import { levelsIn } from "./severities";

export function fixableAt(file: VelaFile, span: Span, environment: Environment): Problem[] {
  const levelOf = levelsIn(file.source, environment.options);
  const problems = ruleProblemsOfFile(file, environment).filter((each) => levelOf(each) !== "off");
  return problems.filter(
    ({ location, fixes = [] }) =>
      fixes.length > 0 && location.span.start <= span.end && span.start <= location.span.end,
  );
}

/** Adds a comment that turns a diagnostic off, at the end of its line: above a parameter it would join the description. */
export function silencing(
  file: VelaFile,
  code: string,
  offset: number,
  environment: Environment,
): Fix | undefined {
  const cursor = cursorAt(file, offset, environment);
  if (cursor === undefined) return undefined;
  const { unit } = cursor;
  const { text } = unit.code;
  const end = cursor.offset + (/^[^\r\n]*/.exec(text.slice(cursor.offset))?.[0].length ?? 0);
  const isInString = pathTo(unit.syntax, end).some(
    (node) => (node.kind === "string" || node.kind === "interpolation") && end < node.end,
  );
  const endsLine = /^(\r?\n|$)/.test(
    file.source.text.slice(unit.code.locate({ start: end - 1, end }).span.end),
  );
  const existing = /\/\/\s*vela-ls:.*?(?=\s--|$)/.exec(text.slice(cursor.offset, end));
  const at = existing ? cursor.offset + existing.index + existing[0].length : end;
  const addition = existing ? `, ${code}=off` : ` // vela-ls: ${code}=off`;
  const edit =
    endsLine && !isInString
      ? unit.code.editInFile({ span: { start: at, end: at }, text: addition })
      : undefined;
  return edit && { title: `Turn off ${code} on this line`, edits: [edit] };
}
