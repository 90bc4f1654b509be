/** What helps to tell a block's own faults from the gaps in made-up objects. */
import type { JsonObject } from "../../base/json";
import type { Kinds } from "../../kubernetes/kinds";
import { ObjectSchema } from "../../kubernetes/object-schema";
import { isCustom, type State } from "../../kubernetes/states";
import type { Wanted } from "../../kubernetes/unmodelled";
import type { Stored } from "../definition/stored";
import type { StatusFault } from "./status";

const longestList = 8;

/** Every word of the blocks, since a field can be reached through any alias or loop. */
export function wantedBy({ status }: Stored): Wanted {
  const text = Object.values(status)
    .map((code) => code.text)
    .join("\n");
  const names = [/\w+/g, /(?<=")[\w./-]+(?=")/g].flatMap((pattern) => text.match(pattern) ?? []);
  const indices = text.match(/(?<=\[)\d+(?=\])/g) ?? [];
  const highest = indices.reduce((most, index) => Math.max(most, Number(index)), 0);
  return { names: [...new Set(names)], length: Math.min(highest + 1, longestList) };
}

/** Any field may come to a custom resource's status, and to its `spec` unless its CRD is at hand. */
export function isUnknowable(
  fault: StatusFault,
  state: State,
  objects: readonly JsonObject[],
  kinds: Kinds,
): boolean {
  if (!fault.readsAbsentField) return false;
  const custom = objects.filter((object) => isCustom(object, kinds));
  if (state !== "created") return custom.length > 0;
  return fault.readsSpec && custom.some((object) => ObjectSchema.of(object, kinds) === undefined);
}
