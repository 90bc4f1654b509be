import { type Problem, problem, type RelatedLocation, type Severity } from "../../base/problem";
import type { Finding, Party } from "../render/findings";
import { type Entry, locateProperty, locateType } from "./spec";

/** Puts a finding on the line of the Application that can mend it, linked to the definition. `entries` are those of all stages. */
export function blame(
  entry: Entry,
  { code, message, property, unset, absentKey, suspects: [suspect] = [], places, parties }: Finding,
  severity: Severity,
  entries: readonly Entry[] = [],
): Problem {
  const related =
    parties?.flatMap((party) => locateParty(party, entries)) ??
    places.slice(0, 3).map((location) => ({ location, message: `In the definition of ${entry.type}` }));
  if (property)
    return { ...problem(severity, code, locateProperty(entry, property), message), related, property };
  const text = unset ? `Set ${unset}: ${entry.type} fails without it.` : `${entry.type}: ${message}`;
  const mendAt = suspect && locateProperty(entry, suspect);
  return { ...problem(severity, code, locateType(entry), text), related, absentKey, mendAt };
}

function locateParty(
  { stage, property, place, message }: Party,
  entries: readonly Entry[],
): RelatedLocation[] {
  const entry = entries[stage];
  const location = place ?? (entry && (property ? locateProperty(entry, property) : locateType(entry)));
  return location ? [{ location, message }] : [];
}
