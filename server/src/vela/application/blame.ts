import { type Problem, problem, type Severity } from "../../base/problem";
import type { Finding } from "../render/findings";
import { type Entry, locateProperty, locateType } from "./spec";

/** Puts a finding on the line of the Application that can mend it, linked to the definition. */
export function blame(
  entry: Entry,
  { code, message, property, places }: Finding,
  severity: Severity,
): Problem {
  const related = places
    .slice(0, 3)
    .map((location) => ({ location, message: `In the definition of ${entry.type}` }));
  if (property)
    return { ...problem(severity, code, locateProperty(entry, property), message), related, property };
  return { ...problem(severity, code, locateType(entry), `${entry.type}: ${message}`), related };
}
