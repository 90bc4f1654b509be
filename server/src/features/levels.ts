/** A diagnostic's level, as settings, flags and comments write it. */
import { type ProblemCode, problemCodes } from "../base/codes";
import type { Problem, Severity } from "../base/problem";
import { nearestTo } from "../base/spelling";

export type Level = Severity | "off";

const levels: readonly Level[] = ["error", "warning", "info", "hint", "off"];

/** Reads `code=level`, where a code alone means off. Gives a sentence if it is wrong. */
export function parseLevel(text: string): { code: ProblemCode; level: Level } | string {
  const [name = "", written = "off"] = text.split("=").map((part) => part.trim());
  const code = problemCodes.find((each) => each === name);
  const level = levels.find((each) => each === written);
  const meant = nearestTo(name, problemCodes);
  if (code === undefined) return `There is no diagnostic ${name}.${meant ? ` Did you mean ${meant}?` : ""}`;
  return level === undefined ? `The severity must be one of ${levels.join(", ")}.` : { code, level };
}

/** The problem at that level, or nothing if it is off. */
export function atLevel(problem: Problem, level: Level): Problem[] {
  return level === "off" ? [] : [{ ...problem, severity: level }];
}
