/** The ways to write one change, the best first. Whether one holds shows when it is read back. */
import { isCollection, isMap, isScalar } from "yaml";
import type { Edit } from "../../base/edit";
import { isObject, type Json, type JsonPath, objectAt } from "../../base/json";
import { lineEnd, lineStart, marginAt } from "../lines";
import { requoted } from "../write";
import { blockAt, flowOf } from "./forms";
import { type Collection, endOf, type Member, memberAt, membersOf, type Sheet, syntaxAt } from "./sheet";

export type Change =
  | { readonly kind: "insert" | "replace"; readonly path: JsonPath; readonly value: Json }
  | { readonly kind: "remove"; readonly path: JsonPath };

export function waysToMake(sheet: Sheet, change: Change): Edit[][] {
  const { text } = sheet;
  const [above, step] = [change.path.slice(0, -1), change.path.at(-1)];
  const parent = syntaxAt(sheet, above);
  if (step === undefined || !isCollection(parent)) return [];
  if (change.kind === "insert") return waysToInsert(text, parent, step, change.value);
  const member = memberAt(text, parent, step);
  if (change.kind === "replace") return member ? waysToReplace(text, parent, member, change.value) : [];

  const own = member ? waysToRemove(text, parent, member) : [[]];
  const merge = memberAt(text, parent, "<<");
  if (merge === undefined) return own;
  // What a merge key brings cannot be taken back, so the rest of it is written out.
  const rest = Object.entries(objectAt(sheet.root.value, ...above) ?? {}).filter(
    ([key]) => key !== step && memberAt(text, parent, key) === undefined,
  );
  const written = edit(merge.span.start, merge.span.end, `<<: ${flowOf(Object.fromEntries(rest))}`);
  return [...own, ...own.map((edits) => [...edits, ...written])];
}

export function waysToInsert(text: string, parent: Collection, step: string | number, value: Json): Edit[][] {
  const members = membersOf(text, parent);
  const [first, last] = [members[0], members.at(-1)];
  const next = typeof step === "number" ? members[step] : undefined;
  const inline = isMap(parent) ? flowOf({ [step]: value }).slice(1, -1) : flowOf(value);
  if (first === undefined || last === undefined) return [insertion(parent.range[0] + 1, inline)];
  if (parent.flow) {
    const hasOwnLines = lineStart(text, first.span.start) > parent.range[0];
    const comma = hasOwnLines ? `,${marginAt(text, first.span.start)}` : ", ";
    return [next ? insertion(next.span.start, inline + comma) : insertion(last.span.end, comma + inline)];
  }
  const margin = marginAt(text, first.span.start);
  const forms = isMap(parent)
    ? [blockAt(text, first.span.start, { [step]: value }), inline]
    : [blockAt(text, first.span.start, [value]), `- ${inline}`];
  if (!isMap(parent) && isCollection(last.node) && last.node.flow) forms.reverse();
  const before = forms.map((form) => insertion((next ?? first).span.start, form + margin));
  const after = forms.map((form) => insertion(lineEnd(text, last.span.end), margin + form));
  // Nothing can follow a block of text that keeps its trailing lines, or ends the file without a line break.
  return next ? before : [...after, ...before];
}

function waysToReplace(text: string, parent: Collection, { key, node, span }: Member, value: Json): Edit[][] {
  const flow = flowOf(value);
  const isEmpty = node === undefined || node.range[0] >= span.end;
  const start = isEmpty ? span.end : node.range[0];
  const old = text.slice(start, span.end);
  const afterLead = text.slice(0, start).trimEnd().length;
  const ways: Edit[][] = [];

  const isLarge = isObject(value) || Array.isArray(value) || (typeof value === "string" && /^[|>]/.test(old));
  if (isLarge && key && !parent.flow && /^:\s*$/.test(text.slice(endOf(text, key), start))) {
    const [head = "", ...body] = blockAt(text, span.start, { k: value }).split(/(?=\r\n|(?<!\r)\n)/);
    // A comment stays on the line of the key.
    const comment = text.slice(span.end, lineEnd(text, span.end));
    const written = head.slice("k:".length) + comment + body.join("");
    ways.push(edit(afterLead, span.end + comment.length, written));
  }
  if (isScalar(node) && typeof value === "string" && !isEmpty)
    ways.push(edit(start, span.end, requoted(value, old)));
  const followsComment = key !== undefined && text.slice(endOf(text, key), start).includes("#");
  if (isEmpty || (isCollection(node) && !node.flow && !followsComment))
    ways.push(edit(afterLead, span.end, ` ${flow}`));
  const tag = /!\S*\s+$/.exec(text.slice(span.start, start))?.[0] ?? "";
  return [
    ...ways,
    edit(start, span.end, flow),
    // A list may stand in the column of its key, but nothing else may.
    edit(start, span.end, `  ${flow}`),
    edit(start - tag.length, span.end, flow),
  ];
}

/** A comment beside the member stays. */
function waysToRemove(text: string, parent: Collection, { span: { start, end } }: Member): Edit[][] {
  const spans = membersOf(text, parent).map(({ span }) => span);
  const previous = spans.findLast((each) => each.start < start);
  const next = spans.find((each) => each.start > start);
  if (!parent.flow && !previous && !next) {
    const empty = isMap(parent) ? "{}" : "[]";
    const afterLead = text.slice(0, start).trimEnd().length;
    return [edit(afterLead, end, ` ${empty}`), edit(start, end, empty), edit(start, end, `  ${empty}`)];
  }
  const isGap = (from: number, to: number): boolean => /^[\s,]*$/.test(text.slice(from, to));
  const [from, to] = [lineStart(text, start), lineEnd(text, end)];
  const hasOwnLines = text.slice(from, start).trim() === "" && isGap(end, to);
  return [
    ...(hasOwnLines ? [edit(lineEnd(text, lineStart(text, from - 1)), to, "")] : []),
    ...(next && isGap(end, next.start) ? [edit(start, next.start, "")] : []),
    ...(previous && parent.flow && isGap(previous.end, start) ? [edit(previous.end, end, "")] : []),
    edit(start, end + (/^\s*,[ \t]*|^[ \t]*/.exec(text.slice(end))?.[0].length ?? 0), ""),
  ];
}

function edit(start: number, end: number, text: string): Edit[] {
  return [{ span: { start, end }, text }];
}

function insertion(offset: number, text: string): Edit[] {
  return edit(offset, offset, text);
}
