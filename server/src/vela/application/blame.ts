import { type Problem, problem, type RelatedLocation, type Severity } from "../../base/problem";
import { nodeAt } from "../../yaml/navigate";
import type { Finding, Party } from "../render/findings";
import { withMeant } from "./misspelling";
import { type Entry, locateProperty, locateType } from "./spec";

/** Puts a finding on the line of the Application that can mend it, linked to the definition. `entries` are those of all stages. */
export function blame(
  entry: Entry,
  {
    code,
    message,
    property,
    unset,
    absentKey,
    keys = [],
    suspects: [suspect] = [],
    places,
    parties,
  }: Finding,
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
  const found: Problem = { ...problem(severity, code, locateType(entry), text), related, absentKey, mendAt };
  const written =
    suspect && entry.nodes.map((node) => nodeAt(node, "properties", ...suspect)).findLast(Boolean);
  const isKey = written && written.value === absentKey && written.location.uri === found.location.uri;
  return isKey ? withMeant(found, written, keys) : found;
}

function locateParty(
  { stage, property, place, message }: Party,
  entries: readonly Entry[],
): RelatedLocation[] {
  const entry = entries[stage];
  const location = place ?? (entry && (property ? locateProperty(entry, property) : locateType(entry)));
  return location ? [{ location, message }] : [];
}
