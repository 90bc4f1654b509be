/** Gathers all the names that stand for one thing. */
import { declaringName } from "../../cue/scopes";
import type { Unit } from "../../vela/analysis/unit";
import {
  chainOf,
  expressionOf,
  fieldOf,
  keyOf,
  labelsOf,
  type Occurrence,
  occurrencesIn,
  type Origin,
  originsOf,
} from "./occurrences";
import { structsIn } from "./structs";
import { familyOf, packageWith, usersOf } from "./units";

export interface CodeSymbol {
  readonly name: string;
  readonly isField: boolean;
  /** By `keyOf`. Some may lie in a package. */
  readonly origins: ReadonlyMap<string, Origin>;
  readonly occurrences: readonly Occurrence[];
  /** All the code that was searched. */
  readonly units: readonly Unit[];
}

/** Among the units of the same definition or addon. */
export function symbolOf(start: Occurrence, units: readonly Unit[] = familyOf(start.unit)): CodeSymbol {
  const name = start.text;
  const isField = start.role === "member" || fieldOf(start) !== undefined;
  const namesakes = units.flatMap(occurrencesIn).filter(({ text }) => text === name);
  const own = originsOf(start);
  if (own.length === 0) {
    const path = pathOf(start);
    const occurrences = namesakes.filter((each) => each === start || (path && pathOf(each) === path));
    return { name, isField, origins: new Map(), occurrences, units };
  }

  const links = namesakes.map(originsOf);
  const origins = connected(
    own,
    isField ? [...links, ...units.flatMap((unit) => unifiedIn(unit, name))] : [],
  );
  const occurrences = namesakes.filter((_, index) => links[index]?.some((each) => origins.has(keyOf(each))));
  return { name, isField, origins, occurrences, units };
}

/** Like `symbolOf`, but follows a field of a `Package` to all who import it. */
export function symbolEverywhere(start: Occurrence): CodeSymbol {
  const { environment } = start.unit;
  const symbol = symbolOf(start);
  const packages = new Set(
    [...symbol.origins.values()].map(({ source }) => packageWith(source, environment)),
  );
  const users = [...packages].flatMap((each) => (each && symbol.isField ? usersOf(each, environment) : []));
  return users.length > 0 ? symbolOf(start, [...new Set([...symbol.units, ...users])]) : symbol;
}

/** For each struct that has the field, the labels that meet in it, as in `#Probe & {path: "/"}`. */
export function unifiedIn(unit: Unit, name: string): (readonly Origin[])[] {
  if (unit.role === "metadata") return [];
  return structsIn(unit)
    .map((struct) => labelsOf(struct.get(name) ?? [], name))
    .filter((labels) => labels.length > 1);
}

/** All that is joined to `start` by a chain of overlapping groups. */
function connected(start: readonly Origin[], groups: readonly (readonly Origin[])[]): Map<string, Origin> {
  const groupsWith = new Map<string, (readonly Origin[])[]>();
  for (const group of new Set(groups)) {
    for (const key of group.map(keyOf)) {
      if (groupsWith.has(key)) groupsWith.get(key)?.push(group);
      else groupsWith.set(key, [group]);
    }
  }
  const found = new Map<string, Origin>();
  const reached = new Set([start]);
  for (const group of reached) {
    for (const origin of group) {
      const key = keyOf(origin);
      if (!found.has(key)) groupsWith.get(key)?.forEach((next) => reached.add(next));
      found.set(key, origin);
    }
  }
  return found;
}

/** What has no declaration, such as `context.name`, is known by the way to it. */
function pathOf(occurrence: Occurrence): string | undefined {
  const { unit, role } = occurrence;
  const { root, names } = chainOf(expressionOf(occurrence));
  if (root.kind !== "identifier" || (role !== "reference" && role !== "member")) return undefined;
  const binding = unit.shapes.scopes.resolve(root);
  const origin = binding && keyOf({ source: unit.code, span: declaringName(binding, root.name) });
  return JSON.stringify([origin ?? root.name, ...names]);
}
