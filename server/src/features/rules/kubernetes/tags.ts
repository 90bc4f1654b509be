/** Comment tags, as KubeVela reads them. */
import { Attached } from "../../../base/attached";
import type { Span } from "../../../base/span";
import type { Comment, Field } from "../../../cue/syntax/ast";
import { labelName, walk } from "../../../cue/syntax/tree";
import { isHidden } from "../../../vela/analysis/slots";
import type { Unit } from "../../../vela/analysis/unit";

/** A comment that looks like `+name=value`, however badly. */
export interface Tag {
  readonly comment: Comment;
  /** From the plus sign to the end of the value. */
  readonly span: Span;
  readonly name: string;
  readonly value: string;
  /** It has both the plus and the equals sign. */
  readonly isWellFormed: boolean;
  /** The field that it is written above. */
  readonly above?: Field;
  /** The field that it belongs to once KubeVela has read it. */
  readonly target?: Field;
}

const known = new Attached<Unit, Tag[]>();

export function tagsOf(unit: Unit): Tag[] {
  const tags = known.get(unit) ?? findTags(unit);
  known.set(unit, tags);
  return tags;
}

/** The value of a patch tag on any of these declarations of one field. The last counts. */
export function tagOn(
  unit: Unit,
  fields: readonly Field[],
  name: "patchKey" | "patchStrategy",
): Tag | undefined {
  return tagsOf(unit).findLast(
    (tag) =>
      tag.name === name &&
      tag.isWellFormed &&
      /^\S+$/.test(tag.value) &&
      tag.target &&
      fields.includes(tag.target),
  );
}

function findTags(unit: Unit): Tag[] {
  const documented = new Map<number, Field>();
  walk(unit.syntax, (node) => {
    if (node.kind === "field") for (const { start } of node.doc) documented.set(start, node);
  });
  return unit.syntax.comments.flatMap((comment): Tag[] => {
    const text = comment.text.trim();
    const [, plus, name, separator, value = ""] = /^(\+?)\s*([\w-]+)\s*([=:]?)\s*(.*)$/.exec(text) ?? [];
    if (name === undefined || (!plus && separator !== "=")) return [];
    const start = comment.start + unit.textOf(comment).indexOf(text, 2);
    const above = documented.get(comment.start);
    const isWellFormed = plus === "+" && separator === "=";
    const target = above && targetOf(above, unit.definition?.form.language === "cue");
    return [{ comment, span: { start, end: start + text.length }, name, value, isWellFormed, above, target }];
  });
}

/**
 * A comment above `a: b: c: 1` belongs to `c`. Storing a CUE file makes such chains longer: it takes the braces
 * off a struct that has a single field, unless either field has a comment above it.
 */
function targetOf(field: Field, isSimplified: boolean): Field {
  const { value } = field;
  const [only, second] = value.kind === "struct" ? value.decls : [];
  if (value.kind !== "struct" || only?.kind !== "field" || second || labelName(only.label) === undefined)
    return field;
  const isBare = [field, only].every((each) => each.doc.length + each.attributes.length === 0);
  const isChain = value.inside === undefined || (isSimplified && isBare && !isHidden(field));
  return isChain ? targetOf(only, isSimplified) : field;
}
