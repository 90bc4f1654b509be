/** Adds an item to a list in a file that someone keeps by hand, and changes nothing else. */
import { applyEdits, type Edit, lineBreakOf } from "../base/edit";
import { type Json, listAt, stringifyJson } from "../base/json";
import { MappedText } from "../base/mapped-text";
import { hasErrors } from "../base/problem";
import { touches } from "../base/span";
import { columnOf, lineEnd, linesOf, lineStart } from "./lines";
import { entryAt } from "./navigate";
import type { YamlEntry, YamlList, YamlMap } from "./node";
import { readYaml } from "./read";
import { writeFlow, writeYaml } from "./write";

/**
 * Appends to the list under `key` of a document's `root`, in that list's style. The list may be empty or missing.
 * In YAML a new line can change the meaning of its neighbours, so each way to write it is read back, and the first
 * that gives the old values and the new item is taken. There is none if, say, the list is an alias.
 */
export function appendItem(text: string, root: YamlMap, key: string, item: Json): Edit[] | undefined {
  const before = valuesIn(text);
  const index = readYaml(MappedText.ofFile("", text)).findIndex(
    (each) => each.root?.location.span.start === root.location.span.start,
  );
  if (before === undefined || index < 0) return undefined;
  const old = listAt(root.value, key);
  const accepted = [
    [...old, item],
    [item, ...old],
  ].map((items) => stringifyJson(before.with(index, { ...root.value, [key]: items })));
  return waysToAppend(text, root, key, item).find((edits) =>
    accepted.includes(stringifyJson(valuesIn(applyEdits(text, edits)))),
  );
}

/** Of each document, unless one is broken. */
function valuesIn(text: string): Json[] | undefined {
  const documents = readYaml(MappedText.ofFile("", text));
  return documents.some(({ problems }) => hasErrors(problems))
    ? undefined
    : documents.map(({ root }) => root?.value ?? null);
}

/** The best first. */
function waysToAppend(text: string, root: YamlMap, key: string, item: Json): Edit[][] {
  const entry = entryAt(root, key);
  const isFlow = text[root.location.span.start] === "{";
  if (entry === undefined) {
    if (isFlow) return inFlow(text, root, `${writeFlow(key)}: [${writeFlow(item)}]`);
    const margin = " ".repeat(columnOf(text, root.location.span.start));
    const forms = itemForms(item, `${margin}  - `).map((lines) => [`${margin}${key}:`, ...lines]);
    return below(text, root.location.span.end, margin.length, forms);
  }
  const { node, keyLocation } = entry;
  if (node.kind === "list" && node.location.span.start < keyLocation.span.end) return [];
  if (node.kind === "list" && text[node.location.span.start] !== "[") return inBlock(text, node, item);
  const asFlow = node.kind === "list" ? inFlow(text, node, writeFlow(item)) : [];
  return [...inPlaceOfNothing(text, entry, item), ...asFlow];
}

/** `[]` or `null` gives way to a list. */
function inPlaceOfNothing(text: string, { keyLocation }: YamlEntry, item: Json): Edit[][] {
  const { start, end } = keyLocation.span;
  const [, colon, nothing = ""] =
    /^([ \t]*:)([ \t]*(?:\[[ \t]*\]|null|Null|NULL|~))?/.exec(text.slice(end)) ?? [];
  if (colon === undefined) return [];
  const span = { start: end + colon.length, end: end + colon.length + nothing.length };
  const column = columnOf(text, start);
  const forms = itemForms(item, `${" ".repeat(column)}  - `);
  return [
    ...below(text, span.end, column, forms).map((edits) => [{ span, text: "" }, ...edits]),
    [{ span, text: ` [${writeFlow(item)}]` }],
  ];
}

function inBlock(text: string, list: YamlList, item: Json): Edit[][] {
  const { start, end } = list.location.span;
  const column = columnOf(text, start);
  const dash = " ".repeat(column) + (/^- +(?=[^\s#])/.exec(text.slice(start))?.[0] ?? "- ");
  const isSpaced = new RegExp(`\\n[ \\t\\r]*\\n(?: *#.*\\r?\\n)* {${column}}-\\s`).test(
    text.slice(start, end),
  );
  const forms = itemForms(item, dash, column > 0);
  const first = lineStart(text, start);
  return [
    ...below(text, end, column, isSpaced ? [...forms.map((lines) => ["", ...lines]), ...forms] : forms),
    // Nothing can follow a block of text that ends the file without a line break: it would gain one.
    ...forms.map((lines) => [insertion(first, [...lines, ""].join(lineBreakOf(text)))]),
  ];
}

/** As a block, or else on one line, which the lines after it cannot become a part of. */
function itemForms(item: Json, dash: string, indentLists = true): string[][] {
  return [writeYaml(item, { indentLists }).replace(/\n$/, ""), writeFlow(item)].map((form) =>
    form
      .split("\n")
      .map((line, index) => (index === 0 ? dash + line : line && " ".repeat(dash.length) + line)),
  );
}

/** After what ends at `end`, and after the comments deeper than `column`, which are about it. */
function below(text: string, end: number, column: number, forms: readonly string[][]): Edit[][] {
  let afterComments = lineEnd(text, text.slice(0, end).trimEnd().length);
  let afterBlanks = afterComments;
  for (const line of linesOf(text, { start: afterComments, end: text.length }).slice(1)) {
    const isBlank = line.text.trim() === "";
    if (!isBlank && line.indent <= column) break;
    if (!isBlank) afterComments = line.end;
    if (line.start < text.length) afterBlanks = line.end;
  }
  // In a file with both kinds, the line before must keep its own.
  const lineBreak = lineBreakOf(afterComments < text.length ? text.slice(afterComments) : text);
  return forms.flatMap((lines) =>
    [afterComments, afterBlanks].map((offset) => [insertion(offset, ["", ...lines].join(lineBreak))]),
  );
}

function inFlow(text: string, collection: YamlList | YamlMap, addition: string): Edit[][] {
  const { span } = collection.location;
  const bracket = span.end - 1;
  const last = text.slice(0, bracket).trimEnd().length;
  const first = collection.kind === "list" ? collection.items[0]?.location.span.start : undefined;
  const hasOwnLines = first !== undefined && touches(span, first) && lineStart(text, first) > span.start;
  const gap = hasOwnLines ? lineBreakOf(text) + " ".repeat(columnOf(text, first)) : " ";
  // Whether a comma is there already, or is a part of a comment, shows when the result is read back.
  return [last, bracket].flatMap((offset) =>
    [`,${gap}`, text[last - 1] === "," ? gap : ""].map((lead) => [insertion(offset, lead + addition)]),
  );
}

function insertion(offset: number, text: string): Edit {
  return { span: { start: offset, end: offset }, text };
}
