import { union } from "../../cue/shapes/combine";
import { dataMembersOf, elementOf } from "../../cue/shapes/members";
import type { Member } from "../../cue/shapes/shape";
import type { Comment, Expr } from "../../cue/syntax/ast";
import { walk } from "../../cue/syntax/tree";
import { expectedShape } from "../../vela/analysis/expected";
import type { Cursor, Unit } from "../../vela/analysis/unit";
import { explainField } from "../explain/fields";
import { documentStrategy, documentTag, patchStrategies, readsTags, tags } from "../explain/tags";
import type { Offer } from "./offer";

/** In a comment, which gets nothing else. */
export function offerTags({ unit, offset }: Cursor): Offer[] | undefined {
  const comment = unit.syntax.comments.find(({ start, end }) => start < offset && offset <= end);
  if (!comment) return undefined;
  const [, tag, value] =
    /^\/\/\s*(\+\w*)(?:=(\w*))?$/.exec(unit.textOf({ start: comment.start, end: offset })) ?? [];
  if (tag === undefined || !readsTags(unit)) return [];
  const [, rest = "", equals] = /^(\w*)(=)?/.exec(unit.textOf({ start: offset, end: comment.end })) ?? [];
  const span = { start: offset - (value ?? tag).length, end: offset + rest.length };

  if (value === undefined) {
    return [...tags].map(([label, { summary, takesValue }]) => ({
      label,
      kind: "keyword",
      detail: summary,
      documentation: documentTag(label),
      span,
      text: takesValue && !equals ? `${label}=` : label,
    }));
  }
  if (tag === "+patchStrategy") {
    return [...patchStrategies.keys()].map((label) => ({
      label,
      kind: "value",
      documentation: documentStrategy(label),
      span,
      text: label,
    }));
  }
  const keys = tag === "+patchKey" ? keysBelow(unit, comment) : [];
  return keys.map((key) => ({ label: key.name, ...explainField(unit, key), span, text: key.name }));
}

/** The scalar fields of the elements of the list that a comment stands above, those written there first. */
function keysBelow(unit: Unit, comment: Comment): Member[] {
  const lists: Expr[] = [];
  walk(unit.syntax, (node) => {
    if (node.kind === "field" && node.doc.some(({ start }) => start === comment.start))
      lists.push(lastOfChain(node.value));
  });
  const shapes = lists.flatMap((list) => [unit.shapes.of(list), expectedShape(unit, list)]);
  return dataMembersOf(elementOf(union(shapes))).filter(({ shape }) =>
    shape.every(({ kind }) => kind !== "struct" && kind !== "list"),
  );
}

function lastOfChain(value: Expr): Expr {
  const [link] = value.kind === "struct" && !value.inside ? value.decls : [];
  return link?.kind === "field" ? lastOfChain(link.value) : value;
}
