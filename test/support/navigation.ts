/** `$0` is the cursor, and `«»` surround what an answer should point at, in any of the files. */
import assert from "node:assert/strict";
import { applyEdits } from "../../server/src/base/edit";
import type { Location } from "../../server/src/base/span";
import { goToDefinition } from "../../server/src/features/definition";
import { references } from "../../server/src/features/references";
import { rename } from "../../server/src/features/rename";
import type { Options } from "../../server/src/vela/environment";
import { projectOf } from "./core";

/** A text alone is `a.cue`, or `a.yaml` if it looks so. */
export type Source = string | Record<string, string>;

function filesOf(source: Source) {
  return typeof source === "string"
    ? { [/^apiVersion:/m.test(source) ? "a.yaml" : "a.cue"]: source }
    : source;
}

function mapTexts(source: Source, change: (text: string, uri: string) => string) {
  const entries = Object.entries(filesOf(source));
  return Object.fromEntries(entries.map(([name, text]) => [name, change(text, `file:///project/${name}`)]));
}

/** The arguments of a request at the cursor. */
export function requestAt(source: Source, options: Options = {}) {
  const withCursor = mapTexts(source, (text) => text.replace(/[«»]/g, ""));
  const { workspace } = projectOf(
    mapTexts(withCursor, (text) => text.replace("$0", "")),
    options,
  );
  const [name, text] = Object.entries(withCursor).find(([, text]) => text.includes("$0"))!;
  return [workspace.file(`file:///project/${name}`)!, text.indexOf("$0"), workspace] as const;
}

export function checkPlaces(source: Source, places: readonly Location[]) {
  const found = mapTexts(source, (text, uri) => {
    const plain = text.replace(/[«»]|\$0/g, "");
    const edits = places
      .filter((place) => place.uri === uri)
      .map(({ span }) => ({ span, text: `«${plain.slice(span.start, span.end)}»` }));
    return applyEdits(plain, edits);
  });
  assert.deepEqual(
    found,
    mapTexts(source, (text) => text.replace("$0", "")),
  );
}

export function checkDefinition(source: Source, options?: Options) {
  checkPlaces(source, goToDefinition(...requestAt(source, options)));
}

export function checkReferences(source: Source, options?: Options) {
  checkPlaces(source, references(...requestAt(source, options)));
}

/** Without `expected`, just the marked places must have become the new name. */
export function checkRename(source: Source, newName: string, expected?: Source) {
  const result = rename(...requestAt(source), newName);
  assert.ok(result && "edits" in result, JSON.stringify(result));
  const renamed = mapTexts(source, (text, uri) =>
    applyEdits(
      text.replace(/[«»]|\$0/g, ""),
      result.edits.filter((edit) => edit.uri === uri),
    ),
  );
  assert.deepEqual(
    renamed,
    expected
      ? filesOf(expected)
      : mapTexts(source, (text) => text.replace(/«.*?»/g, newName).replace("$0", "")),
  );
}

export function checkRefusal(source: Source, newName: string, reason: RegExp) {
  const result = rename(...requestAt(source), newName);
  assert.ok(result && "refusal" in result, "The rename was not refused.");
  assert.match(result.refusal, reason);
}
