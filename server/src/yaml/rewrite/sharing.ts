/** An anchor's value stands in several places. Before one of them changes, it gets a value of its own. */
import { type Alias, isAlias, isCollection, isMap, isSeq, type Node, type ParsedNode, visit } from "yaml";
import type { Edit } from "../../base/edit";
import { type Json, valueAt } from "../../base/json";
import type { Span } from "../../base/span";
import type { YamlNode } from "../node";
import { flowOf } from "./forms";
import { memberAt, type Sheet, syntaxAt } from "./sheet";
import { type Change, waysToInsert } from "./ways";

/** Ways to take one step towards that, which leave every value as it is. None are needed if nothing is shared. */
export function waysToUnshare(sheet: Sheet, { kind, path }: Change): Edit[][] | undefined {
  for (const [depth, step] of path.entries()) {
    const node = syntaxAt(sheet, path.slice(0, depth));
    const value = valueAt(sheet.root.value, ...path.slice(0, depth)) ?? null;
    if (isAlias(node)) return [[{ span: spanOf(node), text: flowOf(value) }]];
    const moved = node && movedAnchor(sheet, node);
    if (moved) return [moved];
    // What a merge key brings is overridden by an entry of the map's own.
    const isMerged = isCollection(node) && memberAt(sheet.text, node, step) === undefined;
    if (isMerged && (kind === "replace" || depth < path.length - 1))
      return waysToInsert(sheet.text, node, step, valueAt(value, step) ?? null);
  }
  const doomed = kind === "insert" ? undefined : syntaxAt(sheet, path);
  const moves: Edit[][] = [];
  visit(doomed ?? null, {
    Value(_, node) {
      const moved = movedAnchor(sheet, node as ParsedNode);
      if (moved) moves.push(moved);
    },
  });
  return moves.length > 0 ? moves : undefined;
}

/** Hands an anchor, with a copy of its value, to its first alias. The later aliases then mean that one. */
function movedAnchor({ text, root, syntax }: Sheet, node: ParsedNode): Edit[] | undefined {
  if (node.anchor === undefined) return undefined;
  const aliases: Alias[] = [];
  visit(syntax, {
    Alias(_, alias) {
      if (alias.source === node.anchor && alias.resolve(syntax) === node) aliases.push(alias);
    },
  });
  if (aliases[0] === undefined) return undefined;
  const anchor = `&${node.anchor}`;
  const start = text.lastIndexOf(anchor, node.range[0]);
  const end = start + anchor.length;
  return [
    { span: text[start - 1] === " " ? { start: start - 1, end } : { start, end }, text: "" },
    { span: spanOf(aliases[0]), text: `${anchor} ${flowOf(valueOf(root, node) ?? null)}` },
  ];
}

function valueOf(within: YamlNode, node: ParsedNode): Json | undefined {
  const kind = isMap(node) ? "map" : isSeq(node) ? "list" : "scalar";
  if (within.kind === kind && within.location.span.start === node.range[0]) return within.value;
  if (within.kind === "scalar") return undefined;
  const children = within.kind === "list" ? within.items : within.entries.map((entry) => entry.node);
  return children.map((child) => valueOf(child, node)).find((value) => value !== undefined);
}

function spanOf({ range }: Node): Span {
  return { start: range?.[0] ?? 0, end: range?.[1] ?? 0 };
}
