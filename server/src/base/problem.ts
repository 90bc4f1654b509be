import type { ProblemCode } from "./codes";
import type { Edit } from "./edit";
import type { JsonObject, JsonPath } from "./json";
import type { Location } from "./span";
import type { Symptom } from "./symptom";

export type Severity = "error" | "warning" | "info" | "hint";

/** A diagnostic, before a shell turns its offsets into lines and columns. */
export interface Problem {
  readonly location: Location;
  readonly severity: Severity;
  readonly code: ProblemCode;
  readonly message: string;
  readonly related?: readonly RelatedLocation[];
  readonly fixes?: readonly Fix[];
  /** The code that this fault spoils. What else is found there only follows from it. */
  readonly spoils?: Location;
  /** The path in `properties` that it is about. */
  readonly property?: JsonPath;
  readonly symptom?: Symptom;
  /** The field that a template sought in vain. To CUE the value is then incomplete, and not wrong. */
  readonly absentKey?: string;
  /** Where a diagnostic shows it. Until then `location` tells which entry has failed, which a property cannot. */
  readonly mendAt?: Location;
  /** The smallest properties that cause it. */
  readonly example?: JsonObject;
}

/** Of one rule, evaluation or YAML document. Merging findings compares each with all the others. */
export const maxFindings = 500;

export interface Fix {
  readonly title: string;
  /** In the file of the problem. */
  readonly edits: readonly Edit[];
}

export interface RelatedLocation {
  readonly location: Location;
  readonly message: string;
}

/** A result together with all that was noticed on the way. It has no value when there is nothing to give. */
export interface Outcome<T> {
  readonly value?: T;
  readonly problems: readonly Problem[];
}

export function problem(severity: Severity, code: ProblemCode, location: Location, message: string): Problem {
  return { location, severity, code, message };
}

export function hasErrors(problems: readonly Problem[]): boolean {
  return problems.some((each) => each.severity === "error");
}

/** Drops repeats, which arise when one piece of code is evaluated with several inputs. */
export function distinct(problems: readonly Problem[]): Problem[] {
  const seen = new Map<string, Problem>();
  for (const each of problems) {
    const key = JSON.stringify([each.location.uri, each.location.span.start, each.code, each.message]);
    if (!seen.has(key)) seen.set(key, each);
  }
  return [...seen.values()];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For an exception that nothing was meant to throw. */
export function unexpected(location: Location, error: unknown): Problem {
  return error instanceof RangeError && error.message.includes("call stack")
    ? problem("error", "too-complex", location, "This nests too deeply to be followed.")
    : problem("error", "internal-error", location, `vela-ls failed here: ${messageOf(error)}`);
}
