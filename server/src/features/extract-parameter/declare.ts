/** Adds a field to `parameter`, in whatever way that is declared. */
import type { Edit } from "../../base/edit";
import type { Decl, Field, Node, StructLiteral } from "../../cue/syntax/ast";
import { fieldsNamed } from "../../cue/syntax/tree";
import { usesOf } from "../../vela/analysis/references";
import type { Unit } from "../../vela/analysis/unit";
import { templateFields } from "../../vela/read/cue-form";
import { marginAt } from "../margins";

/** `field` may have several lines. There are no edits if `parameter` would refuse another field. */
export function declaring(unit: Unit, field: string): Edit[] | undefined {
  const declarations = fieldsNamed(unit.syntax.decls, "parameter");
  // Anything but plain fields may be closed, and must then be the one to take the field in.
  const [closed, ...alsoClosed] = declarations.filter((each) => !isOpen(each.value));
  const host = closed ?? declarations.find(({ value }) => isBraced(value)) ?? declarations[0];
  if (alsoClosed.length > 0) return undefined;
  // Alternatives that are embedded beside a field no longer decide as they did.
  if (host === undefined || (!closed && host.value.kind === "binary"))
    return atTopLevel(unit, `parameter: {\n${indented(field, stepOf(unit))}\n}`);
  const struct = ownStructOf(unit, host.value);
  return struct ? appended(unit, struct, field) : embedded(unit, host, field);
}

/** After all else in the template. */
export function atTopLevel(unit: Unit, text: string): Edit[] | undefined {
  const { syntax, definition } = unit;
  const last = syntax.decls.at(-1);
  const template = definition?.form.language === "cue" && templateFields(definition.form.syntax).at(-1);
  if (last === undefined || (template && !isBraced(template.value))) return undefined;
  const end = endWithComment(unit, last.end);
  const margin = marginAt(unit.code.text, last.start);
  return [{ span: { start: end, end }, text: `\n${indented(text, margin)}` }];
}

function isBraced(node: Node): node is StructLiteral {
  return node.kind === "struct" && node.inside !== undefined;
}

function isOpen(node: Node): boolean {
  const addsOnlyFields = (decl: Decl): boolean =>
    decl.kind === "comprehension" ? isOpen(decl.body) : decl.kind !== "embedding";
  if (node.kind === "unary") return isOpen(node.operand);
  if (node.kind === "binary") return node.operator === "|" && isOpen(node.left) && isOpen(node.right);
  return node.kind === "struct" && node.decls.every(addsOnlyFields);
}

/** The braces that hold the parameters and nothing else, as those of `#Props` may in `parameter: #Props`. */
function ownStructOf(unit: Unit, value: Node): StructLiteral | undefined {
  if (isBraced(value)) return value;
  const { scopes } = unit.shapes;
  const binding = value.kind === "identifier" ? scopes.resolve(value) : undefined;
  if (binding?.kind !== "field") return undefined;
  const { field } = binding;
  const isOwn = usesOf(unit, field).length === 1 && scopes.declarationsOf(field).length === 1;
  return isOwn && isBraced(field.value) ? field.value : undefined;
}

function appended(unit: Unit, struct: StructLiteral, field: string): Edit[] {
  const { text } = unit.code;
  const outer = marginAt(text, struct.start);
  const [first] = struct.decls;
  const startsOnOwnLine = first && text.slice(struct.start, first.start).includes("\n");
  const margin = startsOnOwnLine ? marginAt(text, first.start) : outer + stepOf(unit);
  const opening = struct.start + 1;
  const closing = struct.end - 1;
  const end = opening + text.slice(opening, closing).trimEnd().length;
  const addition = `\n${indented(field, margin)}`;
  const edits: Edit[] = [];
  if (first && !startsOnOwnLine)
    edits.push({ span: { start: opening, end: first.start }, text: `\n${margin}` });

  // CUE's formatter and its readers expect `...` to come last.
  const rest = struct.decls.at(-1);
  const previous = struct.decls.at(-2);
  if (rest?.kind === "ellipsis" && startsOnOwnLine) {
    const at = previous ? endWithComment(unit, previous.end) : opening;
    if (/^[ \t]*\r?\n/.test(text.slice(at))) return [{ span: { start: at, end: at }, text: addition }];
  }
  if (text.slice(end, closing).includes("\n")) edits.push({ span: { start: end, end }, text: addition });
  else edits.push({ span: { start: end, end: closing }, text: `${addition}\n${outer}` });
  return edits;
}

/** Puts braces around the value. A closed struct that is embedded allows the fields beside it. */
function embedded(unit: Unit, { start, value, doc }: Field, field: string): Edit[] {
  const outer = marginAt(unit.code.text, start);
  const margin = outer + stepOf(unit);
  // Above `parameter: a: 1`, a comment describes `a`, and so moves with it.
  const moved = value.kind === "struct" ? doc : [];
  const comments = moved.map((comment) => `${margin}${unit.textOf(comment).trimEnd()}\n`).join("");
  const span = { start: value.start, end: endWithComment(unit, value.end) };
  const old = unit.textOf(span).replace(/\n(?!\r?\n)/g, `\n${stepOf(unit)}`);
  return [
    ...(moved[0] ? [{ span: { start: moved[0].start, end: start }, text: "" }] : []),
    { span, text: `{\n${comments}${margin}${old}\n${indented(field, margin)}\n${outer}}` },
  ];
}

function endWithComment({ code }: Unit, end: number): number {
  return end + (/^,?[ \t]*\/\/[^\r\n]*|^,(?=[ \t]*\r?\n)/.exec(code.text.slice(end))?.[0].length ?? 0);
}

function indented(text: string, margin: string): string {
  return text.replace(/^(?=.)/gm, margin);
}

/** One level of indentation, as this code has it. */
function stepOf({ code }: Unit): string {
  return /^([ \t]*)\S.*\{\r?\n\1([ \t]+)\S/m.exec(code.text)?.[2] ?? "\t";
}
