import { union } from "../../cue/shapes/combine";
import { dataMembersOf, elementOf, memberOf } from "../../cue/shapes/members";
import type { Member } from "../../cue/shapes/shape";
import type { Comment, Field } from "../../cue/syntax/ast";
import { labelName, walk } from "../../cue/syntax/tree";
import { expectedShape } from "../../vela/analysis/expected";
import type { Cursor, Unit } from "../../vela/analysis/unit";
import { explainField } from "../explain/fields";
import { documentStrategy, documentTag, patchStrategies, readsTags, type Tag, tags } from "../explain/tags";
import type { Offer } from "./offer";

/** In a comment, which gets nothing else. */
export function offerTags({ unit, offset, path }: Cursor): Offer[] | undefined {
  const comment = unit.syntax.comments.find(({ start, end }) => start < offset && offset <= end);
  if (!comment) return undefined;
  const [, tag, value] =
    /^\/\/\s*(\+\w*)(?:=(\w*))?$/.exec(unit.textOf({ start: comment.start, end: offset })) ?? [];
  if (tag === undefined || !readsTags(unit)) return [];
  const [, rest = "", equals] = /^(\w*)(=)?/.exec(unit.textOf({ start: offset, end: comment.end })) ?? [];
  const span = { start: offset - (value ?? tag).length, end: offset + rest.length };
  const below = fieldBelow(unit, comment);

  if (value === undefined) {
    const block = path.find((node) => node.kind === "field") ?? below;
    return tagsFor(block).map(([label, { summary, takesValue }]) => ({
      label,
      kind: "keyword",
      detail: summary,
      document: () => documentTag(label),
      span,
      text: takesValue && !equals ? `${label}=` : label,
    }));
  }
  if (tag === "+patchStrategy") {
    return [...patchStrategies.keys()].map((label) => ({
      label,
      kind: "value",
      document: () => documentStrategy(label),
      span,
      text: label,
    }));
  }
  const keys = tag === "+patchKey" && below ? keysOf(unit, lastOfChain(below)) : [];
  return keys.map((key) => ({ label: key.name, ...explainField(unit, key), span, text: key.name }));
}

/** A parameter and a patch each have their own tags. A helper elsewhere may end up in either. */
function tagsFor(block: Field | undefined): [string, Tag][] {
  const name = block && labelName(block.label);
  const isPatchTag = ([label]: [string, Tag]): boolean => label.startsWith("+patch");
  if (name === "patch" || name === "patchOutputs") return [...tags].filter(isPatchTag);
  return [...tags].filter((tag) => name !== "parameter" || !isPatchTag(tag));
}

function fieldBelow(unit: Unit, comment: Comment): Field | undefined {
  let found: Field | undefined;
  walk(unit.syntax, (node) => {
    if (node.kind === "field" && node.doc.some(({ start }) => start === comment.start)) found ??= node;
  });
  return found;
}

/** The scalar fields of a list's elements: Kubernetes' own key, then `name`, then those written there. */
function keysOf(unit: Unit, list: Field): Member[] {
  const { label, value } = list;
  const declarations = memberOf(expectedShape(unit, list), labelName(label) ?? "")?.declarations ?? [];
  const listKey = declarations.find(({ api }) => api?.listKey)?.api?.listKey;
  const rank = ({ name }: Member): number => (name === listKey ? 0 : name === "name" ? 1 : 2);
  return dataMembersOf(elementOf(union([unit.shapes.of(value), expectedShape(unit, value)])))
    .filter(({ shape }) => shape.every(({ kind }) => kind !== "struct" && kind !== "list"))
    .sort((a, b) => rank(a) - rank(b));
}

function lastOfChain(field: Field): Field {
  const { value } = field;
  const [link] = value.kind === "struct" && !value.inside ? value.decls : [];
  return link?.kind === "field" ? lastOfChain(link) : field;
}
