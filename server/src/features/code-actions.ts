/** The quick fixes at a place. They never wait for the engine. */
import type { Edit } from "../base/edit";
import { distinct, type Problem } from "../base/problem";
import type { Span } from "../base/span";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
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
  const levelOf = levelsIn(file, environment);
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
