/** An override of a property by which a definition judges health. The controller leaves it out there. */
import { isDeepStrictEqual } from "node:util";
import { formatPath, valueAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { beforeOverrides } from "../../vela/application/overridden";
import type { Application } from "../../vela/model";
import { parametersNamed } from "../../vela/reads";
import type { Group } from "../../vela/render/application";
import { locateKey, nodeAt } from "../../yaml/navigate";

export function unseenOverrides(application: Application, { entries, uses }: Group): Problem[] {
  return entries.flatMap((entry, stage) => {
    const code = uses[stage]?.stored.status.healthPolicy;
    const written = code && beforeOverrides(application, entry);
    if (!written) return [];
    return parametersNamed(code.text).flatMap((path) => {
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
