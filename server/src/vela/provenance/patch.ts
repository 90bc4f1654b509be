/** Who set what in a patched object. KubeVela's library has done the patching; this reads its result. */
import { isObject, type Json, type JsonPath, stringAt, valueAt } from "../../base/json";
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
  if (patch === undefined && before && isSame(before.value, value)) return before;
  // On a list the tag may replace just the elements that it matches.
  const base = patch?.replaces && !Array.isArray(value) ? undefined : before;
  const agreeing = [base, patch]
    .filter((side) => side !== undefined)
    .filter((side) => agrees(side.value, value));
  const sides = agreeing.some(({ weak }) => !weak) ? agreeing.filter(({ weak }) => !weak) : agreeing;
  if (sides.length === 0) return uniformly(value, otherwise);

  const [old, added] = Array.isArray(value) ? align(base, patch, value) : [base?.parts, patch?.parts];
  const isLeaf = typeof value !== "object" || value === null;
  const parts = partsOf(value, (key, part) => {
    const change = added?.get(key) ?? patch?.rest;
    return merge(patch?.replaces && change ? undefined : old?.get(key), change, part, otherwise);
  });
  // A patch that only passes through a struct does not make it.
  const sources = distinctSources((isLeaf ? sides : sides.slice(0, 1)).flatMap((side) => side.sources));
  const code = (isLeaf ? sides : sides.slice(0, 1)).flatMap((side) => side.code);
  return { value, sources, code, parts, weak: sides.every(({ weak }) => weak) };
}

function agrees(part: Json, whole: Json): boolean {
  return Array.isArray(part) ? Array.isArray(whole) : isObject(part) ? isObject(whole) : part === whole;
}

function isSame(a: Json, b: Json): boolean {
  return isWithin(a, b, true) && isWithin(b, a, true);
}

/** Whether `whole` has all that `part` has. Unless `inOrder`, elements may have moved. */
function isWithin(part: Json, whole: Json | undefined, inOrder = false): boolean {
  if (whole === undefined || !agrees(part, whole)) return false;
  if (isObject(part)) {
    // In a JSON merge patch, null deletes.
    return Object.entries(part).every(([key, field]) =>
      isWithin(field, valueAt(whole, key) ?? (inOrder && field !== null ? undefined : null), inOrder),
    );
  }
  if (!Array.isArray(part) || !Array.isArray(whole)) return true;
  return part.every((item, index) =>
    inOrder ? isWithin(item, whole[index], true) : whole.some((each) => isWithin(item, each)),
  );
}

/** The elements of both sides, under the indexes that they have in the result. */
function align(
  before: Explained | undefined,
  patch: Patch | undefined,
  items: readonly Json[],
): [Explained["parts"] | undefined, Patch["parts"]] {
  const added = new Map<number, Patch>();
  for (const [key, element] of patch?.parts ?? []) {
    const fitting = [...items.keys()].filter(
      (index) => !added.has(index) && isWithin(element.value, items[index]),
    );
    const isNews = (index: number): boolean => !isWithin(element.value, before?.parts.get(index)?.value);
    const index = fitting.find((each) => each === key && isNews(each)) ?? fitting.find(isNews) ?? fitting[0];
    if (index !== undefined) added.set(index, element);
  }
  // No merge moves the elements that were there before.
  return [before?.parts, added];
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
