/** Gives a value in a file that someone keeps by hand a new content, touching only the parts that differ. */
import { isDeepStrictEqual } from "node:util";
import { applyEdits } from "../../base/edit";
import { isObject, type Json, type JsonPath, valueAt, withValueAt } from "../../base/json";
import { type Sheet, sheetOf } from "./sheet";
import { waysToUnshare } from "./sharing";
import { type Change, waysToMake } from "./ways";

/**
 * The text whose first document has `value` at `path`, and is otherwise the same. In YAML an edit can change the
 * meaning of its neighbours, so each is read back. There is no text if the old one is broken, or no edit holds.
 */
export function rewriteValue(text: string, path: JsonPath, value: Json): string | undefined {
  let sheet = sheetOf(text);
  for (const change of changesBetween(valueAt(sheet?.root.value, ...path), value, path))
    sheet &&= withChange(sheet, change);
  return sheet?.text;
}

function withChange(sheet: Sheet, change: Change): Sheet | undefined {
  const unsharing = waysToUnshare(sheet, change);
  const wanted = unsharing ? sheet.root.value : changed(sheet.root.value, change);
  for (const edits of unsharing ?? waysToMake(sheet, change)) {
    const next = sheetOf(applyEdits(sheet.text, edits));
    if (next && isDeepStrictEqual(next.root.value, wanted))
      return unsharing ? withChange(next, change) : next;
  }
  return undefined;
}

/** To be made in order. */
function changesBetween(before: Json | undefined, after: Json | undefined, path: JsonPath): Change[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (after === undefined) return [{ kind: "remove", path }];
  if (before === undefined) return [{ kind: "insert", path, value: after }];
  const within = (step: string | number): Change[] =>
    changesBetween(valueAt(before, step), valueAt(after, step), [...path, step]);
  // Additions come first, so that a block is never empty in between.
  if (isObject(before) && isObject(after) && Object.keys(before).length > 0)
    return [...new Set([...Object.keys(after), ...Object.keys(before)])].flatMap(within);
  if (!Array.isArray(before) || !Array.isArray(after) || before.length === 0)
    return [{ kind: "replace", path, value: after }];

  // The items that both end with keep their comments, and those before them are paired by position.
  let paired = Math.min(before.length, after.length);
  for (let last = -1; paired > 0 && isDeepStrictEqual(before.at(last), after.at(last)); last--) paired--;
  const growth = after.length - before.length;
  return [
    ...[...before.keys()].slice(0, paired).flatMap(within),
    ...after
      .slice(paired, paired + Math.max(growth, 0))
      .flatMap((item, index) => changesBetween(undefined, item, [...path, paired + index])),
    ...Array.from({ length: -growth }, (): Change => ({ kind: "remove", path: [...path, paired] })),
  ];
}

function changed(root: Json, change: Change): Json {
  const [above, step] = [change.path.slice(0, -1), change.path.at(-1)];
  const parent = valueAt(root, ...above) ?? null;
  if (change.kind === "replace") return withValueAt(root, change.path, change.value);
  if (Array.isArray(parent)) {
    const index = Number(step);
    const items =
      change.kind === "insert" ? parent.toSpliced(index, 0, change.value) : parent.toSpliced(index, 1);
    return withValueAt(root, above, items);
  }
  if (change.kind === "insert") return withValueAt(root, change.path, change.value);
  const entries = Object.entries(isObject(parent) ? parent : {}).filter(([key]) => key !== step);
  return withValueAt(root, above, Object.fromEntries(entries));
}
