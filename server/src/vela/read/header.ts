/** With a slip in its `apiVersion` or `kind` a resource is none of ours, and would otherwise pass in silence. */
import { stringAt, valueAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import { locateKey, locateValue } from "../../yaml/navigate";
import type { YamlMap } from "../../yaml/node";
import { resourceKinds } from "../model";

const kinds = ["Application", "Policy", "Workflow", ...Object.values(resourceKinds)];
const usualVersion = "core.oam.dev/v1beta1";

export function mayLackApiVersion(text: string): boolean {
  return (text.includes("kind: Application") && text.includes("components:")) || text.includes("schematic:");
}

/** `hasGroup` says whether its `apiVersion` is one of KubeVela's. */
export function headerProblems(node: YamlMap, hasGroup: boolean, isTemplated: boolean): Problem[] {
  const [apiVersion, kind] = [stringAt(node.value, "apiVersion"), stringAt(node.value, "kind")];
  const invalid = (key: string, message: string): Problem[] => {
    const location = key in node.value ? locateValue(node, [key]) : locateKey(node, []);
    return [problem("error", "invalid-metadata", location, message)];
  };
  const hasBody = ["components", "schematic"].some((key) => valueAt(node.value, "spec", key) !== undefined);
  if (!hasGroup) {
    const isSlip =
      apiVersion === undefined || nearestTo(apiVersion, [usualVersion], "core.".length) !== undefined;
    const isMeant = !isTemplated && hasBody && isSlip && kinds.some((each) => each === kind);
    return isMeant ? invalid("apiVersion", `This ${kind} needs apiVersion: ${usualVersion}.`) : [];
  }
  if (kind === undefined)
    return hasBody && !isTemplated ? invalid("kind", "This resource needs a kind.") : [];
  const meant = kinds.includes(kind) || kind.endsWith("List") ? undefined : nearestTo(kind, kinds);
  return meant ? invalid("kind", `KubeVela has no kind ${kind}. Did you mean ${meant}?`) : [];
}
