import { encloses, type Span, touches } from "../base/span";
import type { Node } from "../cue/syntax/ast";
import { pathTo } from "../cue/syntax/tree";
import type { Unit } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { entryAt, nodeAt, pathAt } from "../yaml/navigate";
import type { YamlNode } from "../yaml/node";
import { codeIn } from "./navigation/units";
import { itemsOf } from "./core";

/** What a growing selection covers in turn: each span holds the offset and the span before it. */
export function selectionRanges(file: VelaFile, offset: number, environment: Environment): Span[] {
  const candidates = [
    ...codeIn(file, environment).flatMap((unit) => spansInCode(unit, offset)),
    ...itemsOf(file).flatMap(({ form }) => (form.language === "yaml" ? spansInYaml(form.node, offset) : [])),
  ];
  const spans: Span[] = [];
  for (const { start, end } of candidates.sort((a, b) => a.end - a.start - (b.end - b.start))) {
    const inner = spans.at(-1) ?? { start: offset, end: offset };
    if (encloses({ start, end }, inner) && end - start > inner.end - inner.start) spans.push({ start, end });
  }
  return spans;
}

function spansInCode(unit: Unit, fileOffset: number): Span[] {
  const offset = unit.code.fromFile(fileOffset);
  if (offset === undefined) return [];
  // A CUE file's template is pieced together, so its whole is no span of the file.
  const isPieced = unit.role === "template" && unit.definition?.form.language === "cue";
  const path = pathTo(unit.syntax, offset).slice(isPieced ? 1 : 0);
  return path.flatMap((node) => [node, ...partsOf(node, unit)]).map((span) => unit.locate(span).span);
}

/** A string without its quotes, a block without its brackets, and a field with its comment. */
function partsOf(node: Node, unit: Unit): Span[] {
  if (node.kind === "field" && node.doc[0]) return [{ start: node.doc[0].start, end: node.end }];
  if (node.kind === "string" && /^"[^"].*"$/.test(unit.textOf(node)))
    return [{ start: node.start + 1, end: node.end - 1 }];
  const items = node.kind === "struct" ? node.decls : node.kind === "list" ? node.elements : [];
  const [first, last] = [items[0], items.at(-1)];
  return first && last ? [{ start: first.start, end: last.end }] : [];
}

function spansInYaml(root: YamlNode, offset: number): Span[] {
  if (!touches(root.location.span, offset)) return [];
  const path = pathAt(root, offset);
  const below = path.flatMap((_, index) => {
    const steps = path.slice(0, index + 1);
    const value = nodeAt(root, ...steps)?.location.span;
    const key = entryAt(root, ...steps)?.keyLocation.span;
    if (!value) return [];
    return key ? [key, value, { start: key.start, end: Math.max(key.end, value.end) }] : [value];
  });
  return [root.location.span, ...below];
}
