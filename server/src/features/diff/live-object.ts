/** Makes a live object comparable with a rendered one. */
import { isObject, type Json, listAt, objectAt, stringAt, valueAt } from "../../base/json";
import { amountOfQuantity } from "../../kubernetes/quantity";
import type { Resource } from "../../vela/model";

/** The maps whose values are quantities, which the API server writes in a form of its own. */
const quantityMaps = ["limits", "requests", "hard", "capacity", "overhead", "emptyDir"];

/**
 * Leaves of `live` what `wanted` sets or an `earlier` version set. The rest is the work of the API server and
 * of other controllers, and stays when KubeVela applies. Lists keep all their items.
 */
export function withoutAdditions(
  live: Resource,
  wanted: Resource | undefined,
  earlier: readonly Resource[],
): Resource {
  return objectAt(trim(live, wanted, earlier, "")) ?? {};
}

function trim(live: Json, wanted: Json | undefined, earlier: readonly Json[], parent: string): Json {
  const guides = [...(wanted === undefined ? [] : [wanted]), ...earlier];
  if (Array.isArray(live)) {
    return live.map((item, index) => {
      const twins = earlier.map((list) => twinIn(list, item, index)).filter((each) => each !== undefined);
      return trim(item, twinIn(wanted, item, index), twins, parent);
    });
  }
  if (!isObject(live) || !guides.some(isObject)) return live;

  const fields = Object.entries(live).flatMap(([key, value]): [string, Json][] => {
    const own = valueAt(wanted, key) ?? undefined;
    const before = earlier.map((each) => valueAt(each, key) ?? null).filter((each) => each !== null);
    if (own === undefined && before.length === 0) return [];
    const isSameAmount =
      quantityMaps.includes(parent) && Math.abs(amountOfQuantity(own) / amountOfQuantity(value) - 1) < 1e-12;
    return [[key, own !== undefined && isSameAmount ? own : trim(value, own, before, key)]];
  });
  // The API server keeps no empty value, so its absence is no difference.
  const blanks = Object.entries(objectAt(wanted) ?? {}).filter(
    ([key, value]) => value === null || (!Object.hasOwn(live, key) && isBlank(key, value)),
  );
  return Object.fromEntries([...blanks, ...fields]);
}

/** What `next` has changed or removed of `live`, if anything. The items of a list keep their places and names. */
export function changedPart(live: Json, next: Json | undefined): Json | undefined {
  if (Array.isArray(live) && Array.isArray(next)) {
    const parts = live.map((item, index) => changedPart(item, twinIn(next, item, index)));
    if (parts.every((part) => part === undefined)) return undefined;
    return live.map((item, index) => ({ name: valueAt(item, "name") ?? null, ...objectAt(parts[index]) }));
  }
  if (!isObject(live) || !isObject(next)) return live === next ? undefined : live;
  const parts = Object.entries(live).flatMap(([key, value]): [string, Json][] => {
    const part = changedPart(value, valueAt(next, key));
    return part === undefined ? [] : [[key, part]];
  });
  return parts.length > 0 ? Object.fromEntries(parts) : undefined;
}

/** The item of the same name, or without a name that tells, the one at the same position. */
export function twinIn(list: Json | undefined, item: Json, index: number): Json | undefined {
  const name = stringAt(item, "name");
  const namesakes = listAt(list).filter((each) => name !== undefined && stringAt(each, "name") === name);
  if (namesakes.length === 1) return namesakes[0];
  return stringAt(list, index, "name") === name ? valueAt(list, index) : undefined;
}

/** Where Kubernetes tells `false` or `0` from nothing, its default is mostly something else and so is present. */
function isBlank(key: string, value: Json): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isObject(value)) return Object.keys(value).length === 0;
  return !value && !/^(runAs|fsGroup|allowPrivilegeEscalation|automount|ttlSeconds)/.test(key);
}
