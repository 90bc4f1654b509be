import { distinct, type Problem, type Severity } from "../base/problem";
import { type Location, startTogether } from "../base/span";

const order: readonly Severity[] = ["hint", "info", "warning", "error"];

/**
 * One fault gives one message. Where a rule and the engine point at the same place, the rule's words and
 * fixes stand, and the engine's proof that it really fails can only raise the severity.
 */
export function mergeProblems(fromRules: readonly Problem[], fromEngine: readonly Problem[]): Problem[] {
  const causes = fromRules.filter(
    (rule) => !fromRules.some((other) => isSpoiledBy(other, rule) && !isSpoiledBy(rule, other)),
  );
  const raised = causes.map((rule) => {
    const severities = [rule, ...fromEngine.filter((other) => explains(rule, other))].map(({ severity }) =>
      order.indexOf(severity),
    );
    return { ...rule, severity: order[Math.max(...severities)] ?? rule.severity };
  });
  const all = distinct([
    ...raised,
    ...fromEngine.filter((other) => !fromRules.some((rule) => explains(rule, other))),
  ]);
  // A lesser remark at the very place of an error only repeats it.
  const errors = all.filter(({ severity }) => severity === "error");
  return all.filter(
    (each) =>
      each.severity === "error" || !errors.some((error) => startTogether(error.location, each.location)),
  );
}

/** Whether a rule's finding and another problem are about one fault. */
export function explains(rule: Problem, other: Problem): boolean {
  if (rule.severity === "hint" || other.code === "syntax-error") return false;
  // That rule is about code that works, so an error inside has another cause.
  if (rule.code === "outdated-syntax" && other.severity === "error") return false;
  return (
    isSpoiledBy(rule, other) ||
    placesOf(rule).some((own) => placesOf(other).some((each) => overlap(own, each)))
  );
}

function isSpoiledBy({ spoils }: Problem, { location }: Problem): boolean {
  return spoils !== undefined && overlap(spoils, location);
}

function placesOf({ location, related = [] }: Problem): Location[] {
  return [location, ...related.map((each) => each.location)];
}

function overlap(a: Location, b: Location): boolean {
  return (
    a.uri === b.uri &&
    (a.span.start === b.span.start || (a.span.start < b.span.end && b.span.start < a.span.end))
  );
}
