import type { Edit } from "../../base/edit";
import type { Cursor } from "../../vela/analysis/unit";
import type { Completion } from "../completion";
import { importEdit } from "../imports";
import { offerImportPaths } from "./import-paths";
import { offerMembers } from "./members";
import { offerNames } from "./names";
import { offerTags } from "./tags";
import { offerStrings } from "./values";

/** There is no answer where nothing has been typed that tells what belongs there. */
export function completeInCode(cursor: Cursor): Completion[] | undefined {
  const { unit } = cursor;
  const offers =
    offerTags(cursor) ??
    offerImportPaths(cursor) ??
    offerMembers(cursor) ??
    offerStrings(cursor) ??
    offerNames(cursor);
  return offers?.flatMap(({ needs, span, text, filterText, ...rest }) => {
    const edit = unit.code.editInFile({ span, text });
    if (edit === undefined) return [];
    const completion = { ...rest, ...edit, filterText: filterText && unit.code.spell(filterText) };
    return withImport(needs === undefined ? undefined : importEdit(unit, needs), completion);
  });
}

function withImport(edit: Edit | undefined, completion: Completion): Completion {
  if (edit === undefined || edit.span.start > completion.span.start) return completion;
  if (edit.span.end < completion.span.start) return { ...completion, importEdit: edit };
  // An editor refuses two edits that start at the same place.
  return { ...completion, text: edit.text + completion.text };
}
