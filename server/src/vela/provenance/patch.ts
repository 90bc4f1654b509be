/** Who set what in a patched object. KubeVela's library has done the patching; this reads its result. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonPath, listAt, stringAt, valueAt } from "../../base/json";
import { distinctSources, type Explained, partAt, partsOf, type Source, uniformly } from "./explained";

export interface Patch extends Explained {
  readonly replaces?: boolean;
  readonly rest?: Patch;
  readonly parts: ReadonlyMap<string | number, Patch>;
}

export function afterPatch(before: Explained, patch: Patch, after: Json): Explained {
  const operations = valueAt(after, "operations") === undefined ? patch.parts.get("operations") : undefined;
  if (operations === undefined) return merge(before, patch, after, patch.sources);
  return merge([...operations.parts.values()].reduce(operate, before), undefined, after, operations.sources);
}

/** `otherwise` is for a value that neither side accounts for. */
function merge(
  before: Explained | undefined,
  patch: Patch | undefined,
  value: Json,
  otherwise: readonly Source[],
): Explained {
  if (patch === undefined && before && isDeepStrictEqual(before.value, value)) return before;
  // On a list the tag may replace just the elements that it matches.
  const base = patch?.replaces && !Array.isArray(value) ? undefined : before;
  const agreeing = [base, patch]
    .filter((side) => side !== undefined)
    .filter((side) => agrees(side.value, value));
  const sides = agreeing.some(({ weak }) => !weak) ? agreeing.filter(({ weak }) => !weak) : agreeing;
  if (sides.length === 0) return uniformly(value, otherwise);

  const added = patch && Array.isArray(value) ? align(base, patch, value) : patch?.parts;
  const parts = partsOf(value, (key, part) => {
    const change = added?.get(key) ?? patch?.rest;
    // No merge moves the elements that were there before.
    const old = patch?.replaces && change ? undefined : (base?.parts.get(key) ?? base?.rest);
    return merge(old, change, part, otherwise);
  });
  // A patch that only passes through a struct does not make it.
  const makers = typeof value !== "object" || value === null ? sides : sides.slice(0, 1);
  return {
    value,
    sources: distinctSources(makers.flatMap((side) => side.sources)),
    code: makers.flatMap((side) => side.code),
    weak: sides.every(({ weak }) => weak),
    parts,
    rest: union(base?.rest, patch?.rest),
  };
}

function union(a: Explained | undefined, b: Explained | undefined): Explained | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  const own = [...b.parts].map(([key, part]) => [key, union(a.parts.get(key), part) ?? part] as const);
  return { ...a, parts: new Map([...a.parts, ...own]) };
}

function agrees(part: Json, whole: Json): boolean {
  return Array.isArray(part) ? Array.isArray(whole) : isObject(part) ? isObject(whole) : part === whole;
}

/** How many of the scalars in `part` are in `whole` too. Elements may have moved. */
function shared(part: Json, whole: Json | undefined): number {
  if (whole === undefined || !agrees(part, whole)) return 0;
  const counts = Array.isArray(part)
    ? part.map((item) => Math.max(0, ...listAt(whole).map((each) => shared(item, each))))
    : isObject(part)
      ? Object.entries(part).map(([key, field]) => shared(field, valueAt(whole, key)))
      : [1];
  return counts.reduce((sum, count) => sum + count, 0);
}

/**
 * A patch's elements, under the indexes that they have in the result: each goes where most of it has arrived.
 * Not all of it need have, since a keyed merge drops repeats and elements without the key.
 */
function align(before: Explained | undefined, patch: Patch, items: readonly Json[]): Patch["parts"] {
  const pairs = [...patch.parts].flatMap(([key, element]) => {
    const size = shared(element.value, element.value);
    return items.map((item, index) => {
      const arrived = shared(element.value, item);
      const isNews = arrived > shared(element.value, before?.parts.get(index)?.value);
      return {
        element,
        index,
        fit: size === 0 ? Number(key === index) : arrived / size,
        isNews,
        stays: key === index,
      };
    });
  });
  const added = new Map<number, Patch>();
  const placed = new Set<Patch>();
  const ranked = pairs
    .filter(({ fit, isNews }) => fit === 1 || isNews)
    .toSorted((a, b) => b.fit - a.fit || +b.isNews - +a.isNews || +b.stays - +a.stays);
  for (const { element, index } of ranked) {
    if (added.has(index) || placed.has(element)) continue;
    added.set(index, element);
    placed.add(element);
  }
  return added;
}

/** One operation of RFC 6902, in which each value takes its sources along. */
function operate(root: Explained, operation: Patch): Explained {
  const op = stringAt(operation.value, "op");
  const pathIn = (whole: Explained, field: string): JsonPath =>
    pointer(whole, stringAt(operation.value, field));
  const moved = op === "move" || op === "copy" ? partAt(root, pathIn(root, "from")) : undefined;
  const value = moved ? alsoFrom(moved, operation.parts.get("from")) : operation.parts.get("value");
  const rest = op === "move" ? edit(root, pathIn(root, "from"), undefined, 1) : root;
  if (op === "remove") return edit(rest, pathIn(rest, "path"), undefined, 1);
  return op === "test" || value === undefined
    ? rest
    : edit(rest, pathIn(rest, "path"), value, +(op === "replace"));
}

function alsoFrom(whole: Explained, cause: Explained | undefined): Explained {
  const parts = new Map([...whole.parts].map(([key, part]) => [key, alsoFrom(part, cause)]));
  return { ...whole, parts, sources: [...whole.sources, ...(cause?.sources ?? [])] };
}

function pointer(root: Explained, text = ""): JsonPath {
  const path: (string | number)[] = [];
  for (const token of text.split("/").slice(1)) {
    const holder = partAt(root, path);
    if (!Array.isArray(holder?.value)) path.push(token.replaceAll("~1", "/").replaceAll("~0", "~"));
    else path.push(token === "-" ? holder.parts.size : Number(token));
  }
  return path;
}

/** Puts `value` at `path`, or nothing. In a list it takes the place of `removed` elements. */
function edit(
  whole: Explained,
  [key, ...rest]: JsonPath,
  value: Explained | undefined,
  removed: number,
): Explained {
  if (key === undefined) return value ?? whole;
  const inner = whole.parts.get(key);
  const part = rest.length === 0 ? value : inner && edit(inner, rest, value, removed);
  if (typeof key === "number") {
    const items = [...whole.parts.values()].toSpliced(
      key,
      rest.length > 0 ? 1 : removed,
      ...(part ? [part] : []),
    );
    return { ...whole, value: items.map((item) => item.value), parts: new Map(items.entries()) };
  }
  const fields = [...whole.parts].filter(([name]) => name !== key).concat(part ? [[key, part]] : []);
  const json = Object.fromEntries(fields.map(([name, field]) => [name, field.value]));
  return { ...whole, value: json, parts: new Map(fields) };
}
