/** The CUE expression in a step's `if` or an output's `valueFrom`. */
import type { MappedText } from "../../../base/mapped-text";
import type { Fix } from "../../../base/problem";
import type { Span } from "../../../base/span";
import { nearestTo } from "../../../base/spelling";
import { isPlainLabel } from "../../../cue/names";
import { Shapes } from "../../../cue/shapes/infer";
import { dataMembersOf, memberOf } from "../../../cue/shapes/members";
import type { Shape } from "../../../cue/shapes/shape";
import { builtins, predeclaredTypes } from "../../../cue/stdlib/predeclared";
import { parseCue } from "../../../cue/syntax/parser";
import { testedBy } from "../../../vela/analysis/guards";
import { pickedName, pickedNode, type Reference, referencesIn } from "../../../vela/analysis/references";
import type { Remark } from "./rule";

export interface Absence {
  readonly node: Reference;
  readonly name: string;
  /** What stands before the name. A bare name has nothing. */
  readonly holder?: string;
  readonly known: readonly string[];
}

/** `scope` is the struct whose fields the expression can name. */
export function shapesOf(text: string, scope: Shape): Shapes {
  return new Shapes(text, parseCue(text), { field: (name) => memberOf(scope, name) });
}

export function syntaxRemark(code: MappedText, { file }: Shapes, subject: string): Remark | undefined {
  const [error] = file.errors;
  const message = `${subject} is no CUE expression: ${error?.message.replace(/\.$/, "")}.`;
  return error && { location: code.locate({ start: 0, end: code.text.length }), message };
}

/** The names that certainly are not in scope, or not in the struct that they are picked from. */
export function absencesIn(text: string, shapes: Shapes, scope: Shape): Absence[] {
  return referencesIn({ syntax: shapes.file }).flatMap((node): Absence[] => {
    const isBare = node.kind === "identifier";
    const name = isBare ? node.name : pickedName(node);
    if (name === undefined) return [];
    if (
      isBare &&
      (shapes.scopes.resolve(node) || builtins.has(name) || predeclaredTypes.has(name) || name === "_")
    )
      return [];
    const parent = shapes.scopes.parentOf(node);
    const struct = isBare ? scope : shapes.of(node.target);
    const isListed = struct.every(
      ({ kind, open, fields }) => kind === "struct" && !open && fields !== undefined,
    );
    // A provider's call is open, but gains nothing beyond `$returns`.
    const isCall =
      struct.length > 0 && struct.every(({ fields }) => fields?.has("$returns") && !fields.has(name));
    const isAbsent = isCall || (isListed && !memberOf(struct, name));
    if (!isAbsent || testedBy(parent, "!=") || testedBy(parent, "==")) return [];
    const holder = isBare ? undefined : text.slice(node.target.start, node.target.end);
    return [{ node, name, holder, known: dataMembersOf(struct).map((member) => member.name) }];
  });
}

/** `fact` is a sentence, and the remark goes on with the name that was probably meant, or with all. */
export function absenceRemark(code: MappedText, { node, name, known }: Absence, fact: string): Remark {
  const location = code.locate(pickedNode(node));
  const meant = nearestTo(name, known);
  if (meant === undefined) {
    const offered =
      known.length > 0 && known.length <= 8
        ? ` There ${known.length > 1 ? "are" : "is"} ${known.join(", ")}.`
        : "";
    return { location, message: fact + offered };
  }
  const span = node.kind === "identifier" ? node : { start: node.target.end, end: node.end };
  return {
    location,
    message: `${fact} Did you mean ${meant}?`,
    fixes: replacingIn(code, span, node.kind === "identifier" ? meant : picking(meant), meant),
  };
}

export function picking(name: string): string {
  return isPlainLabel(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}

export function replacingIn(code: MappedText, span: Span, text: string, shown = text): Fix[] {
  const edit = code.editInFile({ span, text });
  return edit ? [{ title: `Change to ${shown}`, edits: [edit] }] : [];
}
