/** An oracle for provenance that knows nothing of it: change one property, and see which fields change. */
import { isDeepStrictEqual } from "node:util";
import { formatPath, type Json, type JsonPath, valueAt, withValueAt } from "../../server/src/base/json";
import type { Evaluator } from "../../server/src/cue/engine/evaluator";
import { originsOf } from "../../server/src/vela/provenance";
import type { Group } from "../../server/src/vela/render/application";
import { renderComponent, type Use } from "../../server/src/vela/render/component";

export function leavesOf(value: Json | undefined, path: JsonPath = []): JsonPath[] {
  if (typeof value !== "object" || value === null) return value === undefined ? [] : [path];
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return entries.flatMap(([key, part]) => leavesOf(part, [...path, key]));
}

export function propertiesOf(group: Group) {
  return group.uses.flatMap(({ properties }, stage) => leavesOf(properties).map((path) => ({ stage, path })));
}

function changed(value: Json | undefined) {
  return typeof value === "string" ? `${value}x` : typeof value === "number" ? value + 1 : !value;
}

/**
 * `missed` has the fields that changed though the property is not among their origins, and `wrong` those that
 * stayed though it is. There is no verdict if the change is refused, or adds or removes fields.
 */
export async function perturb(evaluator: Evaluator, group: Group, stage: number, property: JsonPath) {
  const { properties } = group.uses[stage];
  const other = withValueAt(properties, property, changed(valueAt(properties, ...property)));
  const uses = group.uses.with(stage, { ...group.uses[stage], properties: other } as Use) as [Use, ...Use[]];
  const { objects } = await renderComponent(evaluator, { ...group.input!, uses });
  const layout = (all: typeof objects) =>
    all?.map(({ resource }) => leavesOf(resource).map(formatPath).sort());
  if (!objects || !isDeepStrictEqual(layout(objects), layout(group.objects))) return undefined;

  const verdict = { right: 0, missed: [] as string[], wrong: [] as string[] };
  for (const [index, object] of group.objects.entries()) {
    for (const path of leavesOf(object.resource)) {
      const origins = await originsOf(evaluator, group, object, path);
      // A generated name is a hash of the whole object.
      if (origins[0]?.kind === "kubevela") continue;
      const kinds = origins
        .filter(
          (origin) => origin.stage === stage && !origin.isKey && isDeepStrictEqual(origin.path, property),
        )
        .map(({ kind }) => kind);
      const moved = valueAt(object.resource, ...path) !== valueAt(objects[index].resource, ...path);
      const text = `${group.uses[stage].type} ${formatPath(property)} → ${formatPath(path)}`;
      if (moved && (kinds.includes("property") || kinds.includes("condition"))) verdict.right++;
      else if (moved) verdict.missed.push(text);
      else if (kinds.includes("property")) verdict.wrong.push(text);
    }
  }
  return verdict;
}
