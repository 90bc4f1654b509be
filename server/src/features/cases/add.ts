/** Adds a case to the text of a case file, and changes nothing that is there. */
import { applyEdits, type Edit, lineBreakOf } from "../../base/edit";
import { type JsonObject, stringAt } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { lineAt } from "../../base/span";
import type { AddCaseParams, CaseAddition, Refusable } from "../../protocol";
import { casesVersion, type Suite } from "../../vela/cases/model";
import { readCaseFile, readDraftCase } from "../../vela/cases/read";
import { appendItem } from "../../yaml/append";
import { readYaml } from "../../yaml/read";
import { writeYaml } from "../../yaml/write";

export function addCase({
  text,
  definition,
  kind,
  name,
  case: draft,
}: AddCaseParams): Refusable<CaseAddition> {
  const { value: read, problems } = readDraftCase(draft.yaml);
  if (read === undefined) return { refusal: `The case cannot be read: ${problems[0]?.message}` };
  if (name.trim() === "") return { refusal: "A case needs a name." };
  const fault = readYaml(MappedText.ofFile("", text))
    .flatMap((each) => each.problems)
    .find(({ severity }) => severity === "error");
  if (fault)
    return { refusal: `Mend line ${lineAt(text, fault.location.span.start) + 1} first: ${fault.message}` };

  const suitesIn = (source: string): Suite[] =>
    (readCaseFile(MappedText.ofFile("", source)).suites ?? []).filter(
      (each) => each.name === definition && stringAt(each.node.value, "kind") === (kind ?? undefined),
    );
  const named = (suites: readonly Suite[]): Suite["cases"][number] | undefined =>
    suites.flatMap(({ cases }) => cases).find((each) => each.name === name);
  const suites = suitesIn(text);
  if (named(suites)) return { refusal: `It has a case named ${JSON.stringify(name)} already.` };

  // The name comes first, and replaces the draft's.
  const item = Object.assign({ name }, read.node.value, { name });
  const suite = suites.at(-1);
  const edits = suite
    ? appendItem(text, suite.node, "cases", item)
    : [appendDocument(text, suiteOf(definition, kind, item))];
  const after = edits && applyEdits(text, edits);
  const added = after && named(suitesIn(after));
  if (!added) return { refusal: "Its cases are not written as a plain list, so none can be added." };
  const flaw = suitesIn(after)
    .at(-1)
    ?.problems.find(({ severity }) => severity === "error");
  if (flaw) return { refusal: `Mend the file first: ${flaw.message}` };
  const sorted = edits.toSorted((a, b) => a.span.start - b.span.start);
  return { value: { edits: sorted, line: lineAt(after, added.node.location.span.start) } };
}

export function suiteOf(definition: string, kind: string | undefined, item: JsonObject): JsonObject {
  return { version: casesVersion, definition, ...(kind && { kind }), cases: [item] };
}

function appendDocument(text: string, value: JsonObject): Edit {
  const lineEnd = /^\uFEFF?$|\n$/.test(text) ? "" : "\n";
  const separator = /^\uFEFF?[ \t]*[^\s#\uFEFF]/m.test(text) ? "---\n" : "";
  const addition = lineEnd + separator + writeYaml(value, { indentLists: true });
  return {
    span: { start: text.length, end: text.length },
    text: addition.replaceAll("\n", lineBreakOf(text)),
  };
}
