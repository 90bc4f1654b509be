/** The quick fixes at a place. They never wait for the engine. */
import type { Edit } from "../base/edit";
import { distinct, type Fix, type Problem } from "../base/problem";
import { type Span, touches } from "../base/span";
import { pathTo } from "../cue/syntax/tree";
import { type Cursor, cursorAt } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { nodeAt, pathAt } from "../yaml/navigate";
import { ruleProblemsOfFile } from "./rules";
import { applyApplicationRules } from "./rules/application";
import { subjectOf } from "./rules/application/subject";
import { levelsIn } from "./severities";
import { withoutSharedFixes } from "./shared-text";

/** `published` are the diagnostics of this very text, if they are known yet. */
export function fixableAt(
  file: VelaFile,
  span: Span,
  environment: Environment,
  published?: readonly Problem[],
): Problem[] {
  const levelOf = levelsIn(file.source, environment.options);
  const fromRules = [
    ...ruleProblemsOfFile(file, environment),
    ...(published ? [] : [...file.applications, ...file.referables]).flatMap((each) =>
      applyApplicationRules(subjectOf(file, each, environment)),
    ),
  ].map((each) => withoutSharedFixes(file, each));
  const problems = distinct([...fromRules, ...(published ?? [])]).filter(
    (each) => each.location.uri === file.source.uri && levelOf(each) !== "off",
  );
  return problems.filter(
    ({ location, fixes = [] }) =>
      fixes.length > 0 && location.span.start <= span.end && span.start <= location.span.end,
  );
}

/** Where the value to fill in stands, once the fix for a missing property is applied: inside its quotes or brackets, if it is empty. */
export function blankOf({ span, text }: Edit): Span | undefined {
  const [, before, value] = /^([^]*: ?)(""|''|\[\]|\{\}|"[^"]*"|[^\s{}]+)\}*$/.exec(text) ?? [];
  if (before === undefined || value === undefined) return undefined;
  const start = span.start + before.length;
  const margin = /^["'[{]/.test(value) ? 1 : 0;
  return { start: start + margin, end: start + value.length - margin };
}

/** Adds a comment that turns a diagnostic off, at the end of its line: above a parameter it would join the description. */
export function silencing(
  file: VelaFile,
  code: string,
  offset: number,
  environment: Environment,
): Fix | undefined {
  const cursor = cursorAt(file, offset, environment);
  const edit = cursor ? silencingInCode(file, cursor, code) : silencingInYaml(file, code, offset);
  return edit && { title: `Turn off ${code} on this line`, edits: [edit] };
}

/** Only where the line of code ends with the file's line, and outside any string. */
function silencingInCode(file: VelaFile, { unit, offset }: Cursor, code: string): Edit | undefined {
  const { text } = unit.code;
  const end = offset + restOfLine(text, offset).length;
  const isInString = pathTo(unit.syntax, end).some(
    (node) => (node.kind === "string" || node.kind === "interpolation") && end < node.end,
  );
  const endsLine = /^(\r?\n|$)/.test(
    file.source.text.slice(unit.code.locate({ start: end - 1, end }).span.end),
  );
  return endsLine && !isInString ? unit.code.editInFile(directiveEdit(text, offset, "//", code)) : undefined;
}

/** Only where a comment changes nothing: not in JSON, and not inside a text of several lines. */
function silencingInYaml(
  { source: { text }, applications, referables }: VelaFile,
  code: string,
  offset: number,
): Edit | undefined {
  const nodes = [...applications.map(({ form }) => form.node), ...referables.map(({ node }) => node)];
  const root = nodes.find(({ location }) => touches(location.span, offset));
  const end = offset + restOfLine(text, offset).length;
  if (root === undefined || text[root.location.span.start] === "{") return undefined;
  const last = nodeAt(root, ...pathAt(root, end));
  if (last?.kind === "scalar" && text.slice(last.location.span.start, last.location.span.end).includes("\n"))
    return undefined;
  return directiveEdit(text, offset, "#", code);
}

/** Extends the line's `vela-ls:` comment, before its reason, or else starts one. */
function directiveEdit(text: string, offset: number, opener: "//" | "#", code: string): Edit {
  const rest = restOfLine(text, offset);
  const existing = new RegExp(String.raw`${opener}\s*vela-ls:.*?(?=\s--|$)`).exec(rest);
  const at = offset + (existing ? existing.index + existing[0].length : rest.length);
  const addition = existing ? `, ${code}=off` : ` ${opener} vela-ls: ${code}=off`;
  return { span: { start: at, end: at }, text: addition };
}

function restOfLine(text: string, offset: number): string {
  return /^[^\r\n]*/.exec(text.slice(offset))?.[0] ?? "";
}
