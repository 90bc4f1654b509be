import type { Edit } from "../../base/problem";
import type { Cursor, Unit } from "../../vela/analysis/unit";
import type { Completion } from "../completion";
import { importEdit } from "../imports";
import { offerImportPaths } from "./import-paths";
import { offerMembers } from "./members";
import { offerNames } from "./names";
import { offerTags } from "./tags";
import { offerStrings } from "./values";

/** There is no answer where nothing has been typed that tells what belongs there. */
export function completeInCode(cursor: Cursor, fileText: string): Completion[] | undefined {
  const { unit } = cursor;
  const offers =
    offerTags(cursor) ??
    offerImportPaths(cursor) ??
    offerMembers(cursor) ??
    offerStrings(cursor) ??
    offerNames(cursor);
  const escape = escaperFor(unit, fileText);
  return offers?.map(({ needs, span, text, filterText, ...rest }) =>
    withImport(needs === undefined ? undefined : importEdit(unit, needs), {
      ...rest,
      span: unit.locate(span).span,
      text: escape(text),
      filterText: filterText && escape(filterText),
    }),
  );
}

function withImport(edit: Edit | undefined, completion: Completion): Completion {
  if (edit === undefined || edit.span.start > completion.span.start) return completion;
  if (edit.span.end < completion.span.start) return { ...completion, importEdit: edit };
  // An editor refuses two edits that start at the same place.
  return { ...completion, text: edit.text + completion.text };
}

/** Code that is itself written between plain double quotes, in CUE or in YAML, must escape its own. */
function escaperFor({ code }: Unit, fileText: string): (text: string) => string {
  const start = code.toFile(0);
  const isQuoted = /: +"$/.test(fileText.slice(fileText.lastIndexOf("\n", start) + 1, start));
  return (text) => (isQuoted ? JSON.stringify(text).slice(1, -1) : text);
}
