import type { Span } from "../../base/span";
import { importablePaths, importsOf } from "../../vela/analysis/imports";
import type { Cursor } from "../../vela/analysis/unit";
import { explainPackage } from "../explain/packages";
import type { Offer } from "./offer";
import { quotedAt } from "./values";

/** The packages that are not imported yet. */
export function offerImportPaths(cursor: Cursor): Offer[] | undefined {
  const { unit, path } = cursor;
  const node = path.at(-1);
  if (!node || !path.some(({ kind }) => kind === "import")) return undefined;
  const span = node.kind === "import" ? unquotedAt(node, cursor) : quotedAt(node, cursor);
  if (!span) return [];
  const imported = importsOf(unit).flatMap((spec) => (spec.path === node ? [] : spec.path.value));
  return importablePaths(unit)
    .filter((each) => !imported.includes(each))
    .map((label) => {
      const text = JSON.stringify(label);
      const filterText = node.kind === "string" ? text : undefined;
      return { label, ...explainPackage(unit, label), detail: undefined, span, text, filterText };
    });
}

/** The word at the cursor, where a path could start. */
function unquotedAt({ start, end }: Span, { unit, offset }: Cursor): Span | undefined {
  const before = /(?:^import[ \t]+|[(,\n][ \t]*)(\w*)$/.exec(unit.textOf({ start, end: offset }))?.[1];
  const after = /^\w*/.exec(unit.textOf({ start: offset, end }))?.[0] ?? "";
  return before === undefined ? undefined : { start: offset - before.length, end: offset + after.length };
}
