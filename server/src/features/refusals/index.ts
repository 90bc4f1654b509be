/** Puts what a cluster has against a resource on the line that it concerns. */
import { type Problem, problem } from "../../base/problem";
import type { ApplyResult, Objection } from "../../protocol";
import type { Manifest } from "../manifests";
import { inApplication } from "./application";
import { inDefinitionFields, inTemplate, whole } from "./definition";
import { at, pathOf, type Place } from "./place";

/** `sent` is what was applied, in order, and `index` says which of those is asked about. */
export function problemsAfterApply(
  sent: readonly Manifest[],
  index: number,
  { applied, failure }: ApplyResult,
): Problem[] {
  const [manifest, outcome] = [sent[index], applied[index]?.definition];
  if (manifest === undefined) return [];
  if (outcome?.state === "failed") return refusalProblems(manifest, [{ message: outcome.message }]);
  return index === applied.length ? refusalProblems(manifest, failure?.objections ?? []) : [];
}

export function refusalProblems(manifest: Manifest, objections: readonly Objection[]): Problem[] {
  return objections.map((objection) => {
    const { location, spoils } = placeOf(manifest, objection);
    return { ...problem("error", "cluster-refusal", location, objection.message), spoils };
  });
}

function placeOf({ node, definition, location, resource }: Manifest, { field, message }: Objection): Place {
  const named = definition
    ? ((node && inDefinitionFields(node, message)) ?? inTemplate(definition, message))
    : node && resource.kind === "Application" && inApplication(node, field ?? "", message);
  if (named) return named;
  if (node === undefined)
    return { location, spoils: definition?.form.language === "cue" ? whole(definition) : location };
  const path = pathOf(node, field ?? (/\bversion\b/.test(message) && definition ? "spec.version" : ""));
  return path.length > 0 ? at(node, path) : { location, spoils: node.location };
}
