/** An override of a property by which a definition judges health. The controller leaves it out there. */
import { isDeepStrictEqual } from "node:util";
import { formatPath, valueAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { inputsReadBy } from "../../vela/analysis/references";
import { unitsOfDefinition } from "../../vela/analysis/unit";
import { beforeOverrides } from "../../vela/application/overridden";
import type { Environment } from "../../vela/environment";
import type { Application, Definition } from "../../vela/model";
import type { Group } from "../../vela/render/application";
import { locateKey, nodeAt } from "../../yaml/navigate";

export function unseenOverrides(
  application: Application,
  { entries, uses }: Group,
  environment: Environment,
): Problem[] {
  return entries.flatMap((entry, stage) => {
    const definition = uses[stage]?.stored.definition;
    const written = definition?.status.healthPolicy && beforeOverrides(application, entry);
    if (!written) return [];
    return propertiesJudged(definition, environment).flatMap((path) => {
      const patch = entry.nodes.slice(1).findLast((node) => nodeAt(node, "properties", ...path));
      if (
        !patch ||
        isDeepStrictEqual(valueAt(written.properties, ...path), valueAt(entry.properties, ...path))
      )
        return [];
      const message =
        `The healthPolicy of ${entry.type} reads ${formatPath(path)}, and KubeVela evaluates it without overrides ` +
        "once the workflow has finished. It should read the live object instead.";
      return problem("warning", "status-error", locateKey(patch, ["properties", ...path]), message);
    });
  });
}

/** The paths of those that the `healthPolicy` reads. */
function propertiesJudged(definition: Definition, environment: Environment): (readonly string[])[] {
  return unitsOfDefinition(definition, environment)
    .filter(({ role }) => role === "healthPolicy")
    .flatMap(inputsReadBy)
    .flatMap(({ root, steps }) => (root === "parameter" && steps.length > 0 ? [steps] : []));
}
