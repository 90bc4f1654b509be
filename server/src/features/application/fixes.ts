/** Gives the engine's problems the fixes that the shapes make certain. */
import { stringifyJson } from "../../base/json";
import type { Fix, Problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import { literalsOf } from "../../cue/shapes/shape";
import { rewriting, sourceAt } from "../rules/application/rule";
import type { Subject } from "../rules/application/subject";
import type { Written } from "../rules/application/written";
import { misreading, quoting } from "../rules/application/yaml-surprise";
import { addingProperty } from "./add-property";

export function withFixes(subject: Subject, problem: Problem): Problem {
  const { code, location, fixes = [] } = problem;
  // A fault of another file is shown in this one, where its edits would land on the wrong text.
  if (location.uri !== subject.source.uri) return { ...problem, fixes: [] };
  if (fixes.length > 0) return problem;
  if (code === "missing-property") return { ...problem, fixes: addingProperty(subject, problem) };
  if (code !== "invalid-property" && code !== "invalid-application") return problem;
  const written = subject.values.find(
    ({ node }) =>
      node.kind === "scalar" &&
      node.location.span.start === location.span.start &&
      node.location.span.end === location.span.end,
  );
  if (written === undefined) return problem;
  const fact = misreading(subject, written);
  return {
    ...problem,
    message: fact ? `${problem.message} ${fact}` : problem.message,
    fixes: retyping(subject, written),
  };
}

function retyping(subject: Subject, { node: { value, location }, expected }: Written): Fix[] {
  const takes = (...kinds: string[]): boolean =>
    expected.some(({ kind, literal }) => kinds.includes(kind) && literal === undefined);
  const choices = literalsOf(expected).filter((each) => typeof each === "string");
  const text = sourceAt(subject, location);
  if (typeof value !== "string") {
    const isBare = value !== null && /^[\w.+-]+$/.test(text);
    return isBare && (takes("string") || choices.includes(text)) ? [quoting(location, text)] : [];
  }
  const meant = takes("string") ? undefined : nearestTo(value, choices);
  if (meant !== undefined) return rewriting(subject, location, meant);
  const isOther =
    (/^-?(0|[1-9]\d*)$/.test(value) && takes("int", "number")) ||
    (/^(true|false)$/.test(value) && takes("bool"));
  return isOther && !takes("string")
    ? [{ title: `Unquote ${stringifyJson(value)}`, edits: [{ span: location.span, text: value }] }]
    : [];
}
