/** With a slip in its `apiVersion` or `kind` a resource is none of ours, and would otherwise pass in silence. */
import { stringAt, valueAt } from "../../base/json";
import { hasErrors, type Problem, problem, type Severity } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import { locateKey, locateValue } from "../../yaml/navigate";
import type { YamlDocument, YamlMap } from "../../yaml/node";
import { resourceKinds } from "../model";

const kinds = ["Application", "Policy", "Workflow", ...Object.values(resourceKinds)];
const usualVersion = "core.oam.dev/v1beta1";

export function mayLackApiVersion(text: string): boolean {
  return (text.includes("kind: Application") && text.includes("components:")) || text.includes("schematic:");
}

/** `hasGroup` says whether its `apiVersion` is one of KubeVela's. */
export function headerProblems(node: YamlMap, hasGroup: boolean, document: YamlDocument): Problem[] {
  const [apiVersion, kind] = [stringAt(node.value, "apiVersion"), stringAt(node.value, "kind")];
  const invalid = (key: string, message: string, severity: Severity = "error"): Problem[] => {
    const location = key in node.value ? locateValue(node, [key]) : locateKey(node, []);
    return [problem(severity, "invalid-metadata", location, message)];
  };
  if (hasGroup && kind !== undefined) {
    const meant = kinds.includes(kind) || kind.endsWith("List") ? undefined : nearestTo(kind, kinds);
    return meant ? invalid("kind", `KubeVela has no kind ${kind}. Did you mean ${meant}?`) : [];
  }
  if (!hasBodyOfOurs(node) || document.templated || hasErrors(document.problems)) return [];
  if (hasGroup) return invalid("kind", "This resource needs a kind.");
  if (kind === undefined || !kinds.includes(kind)) return [];
  const message = `This ${kind} needs apiVersion: ${usualVersion}.`;
  // It may be a patch for another file.
  if (apiVersion === undefined) return invalid("apiVersion", message, "warning");
  return nearestTo(apiVersion, [usualVersion], "core.".length) ? invalid("apiVersion", message) : [];
}

function hasBodyOfOurs({ value }: YamlMap): boolean {
  return (
    Array.isArray(valueAt(value, "spec", "components")) || valueAt(value, "spec", "schematic") !== undefined
  );
}
