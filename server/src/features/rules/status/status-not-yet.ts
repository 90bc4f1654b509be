import { type JsonObject, valueAt } from "../../../base/json";
import { memberOf } from "../../../cue/shapes/members";
import { literalsOf } from "../../../cue/shapes/shape";
import { inState } from "../../../kubernetes/states";
import { isExposed } from "../../../vela/analysis/guards";
import { outermost, referencesIn, shortened, trailOf } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { statusExample } from "../example";
import { shortCircuitOf } from "../references/no-short-circuit";
import type { Rule } from "../rule";

const fallbacks = {
  healthPolicy: "unhealthy",
  customStatus: "an empty message",
  details: "_|_ for this detail, or no details at all",
};

export const statusNotYet: Rule = {
  code: "status-not-yet",
  severity: "warning",
  summary: "Status code reads a field of `status` that a new object does not have yet.",
  details:
    "KubeVela evaluates the blocks right after it applies an object. A custom resource has no `status` then, " +
    "unless its CRD gives a default, and a built-in kind has little more than its required fields; a count that is zero is left out even later. The controller only " +
    "logs the failure. Guard the read with `if … != _|_`, or give it a fallback: `*x.status.n | 0`.",
  example: statusExample("customStatus", 'message: "\\(context.output.status.readyReplicas) ready"'),

  *check(unit) {
    const { role } = unit;
    if (role !== "healthPolicy" && role !== "customStatus" && role !== "details") return;
    for (const node of referencesIn(unit).filter(
      (each) => each.kind !== "identifier" && outermost(unit, each) === each,
    )) {
      const trail = trailOf(unit, node);
      const depth = trail?.steps[0] === "output" ? 1 : trail?.steps[0] === "outputs" ? 2 : undefined;
      if (trail?.root !== "context" || depth === undefined || trail.steps[depth] !== "status") continue;
      const path = trail.steps.slice(depth);
      const status = shortened(trail, depth + 1) ?? trail;
      if (path.length < 2 || isThereAtOnce(unit, trail.steps.slice(0, depth), path)) continue;
      if (!isExposed(unit, node, status) || shortCircuitOf(unit, node, trail)) continue;
      const message = `This fails until status.${path
        .slice(1)
        .join(".")
        .replace(/\.\[.*/s, "")} exists. KubeVela hides that and reports ${fallbacks[role]}.`;
      yield { span: node, message };
    }
  },
};

/** Whether the API server gives a new object of each possible kind this field. */
function isThereAtOnce(
  { context, environment: { kinds } }: Unit,
  object: readonly string[],
  path: readonly string[],
): boolean {
  const literals = (name: string): string[] => {
    const shape = [...object, name].reduce(
      (outer, step) => outer && memberOf(outer, step)?.shape,
      context?.shape,
    );
    return literalsOf(shape ?? []).filter((literal) => typeof literal === "string");
  };
  const versions = literals("apiVersion");
  const objects = literals("kind").map((kind): JsonObject => ({
    apiVersion: versions.find((version) => kinds.schemaOf(version, kind)) ?? versions[0] ?? "",
    kind,
  }));
  return (
    objects.length > 0 &&
    objects.every((each) => valueAt(inState(each, "created", kinds), ...path) !== undefined)
  );
}
