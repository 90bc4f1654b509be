/** Makes up properties in which a template's lookups find something. */
import { isDeepStrictEqual } from "node:util";
import type { JsonPath } from "../../base/json";
import type { Lookup } from "../lookups";
import { keyFor } from "./hints";

/** A property that is used as a key, and the keys of the map that it picks from. */
export interface KeyChoice {
  readonly property: JsonPath;
  readonly keys: readonly string[];
}

/** Where a template has a fallback, a made-up word renders too, and is the only way to reach it. */
export function keyChoices(lookups: readonly Lookup[]): KeyChoice[] {
  const guarded = new Set(
    lookups.flatMap(({ key, isGuarded }) => (isGuarded ? [key.property?.join(".")] : [])),
  );
  return lookups.flatMap(({ map, key: { property } }) => {
    const keys = map.property?.length ? [keyFor(map.property)] : map.keys;
    return property && keys && !guarded.has(property.join(".")) ? [{ property, keys }] : [];
  });
}

/** Those that every such map has. */
export function choicesFor(choices: readonly KeyChoice[], path: JsonPath): readonly string[] {
  const maps = choices.filter(({ property }) => isDeepStrictEqual(property, path));
  return maps[0]?.keys.filter((key) => maps.every(({ keys }) => keys.includes(key))) ?? [];
}
