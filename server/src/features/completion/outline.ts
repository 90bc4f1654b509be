/** The keys that must be written, with gaps for their values. */
import { elementOf } from "../../cue/shapes/members";
import { isEnum, literalsOf, type Scalar, type Shape } from "../../cue/shapes/shape";
import { requiredIn } from "../parameters/documentation";
import { escapeSnippet, scalarText } from "./yaml-data";
import type { Slot } from "./yaml-slot";

export type Outline = readonly OutlineField[];

interface OutlineField {
  readonly key: string;
  readonly isList?: boolean;
  /** Set for a map, or a list of maps. If there are none, the keys are the gap. */
  readonly fields?: Outline;
  readonly choices?: readonly Scalar[];
}

/** A recursive definition must end somewhere. */
const maxDepth = 4;

export function outlineOf(parent: Shape, depth = 1): Outline {
  return requiredIn(parent).flatMap(({ name: key, shape }): Outline => {
    const isList = shape.every(({ kind }) => kind === "list");
    const value = isList ? elementOf(shape) : shape;
    if (!value.every(({ kind }) => kind === "struct")) {
      const choices = isEnum(value) ? literalsOf(value) : undefined;
      // CUE fills in a field that can have only one value.
      return choices?.length === 1 && !isList ? [] : [{ key, isList, choices }];
    }
    const fields = depth < maxDepth ? outlineOf(value, depth + 1) : [];
    const isComplete = fields.length === 0 && value.length === 1 && value[0]?.fields?.size;
    return isComplete && !isList ? [] : [{ key, isList, fields }];
  });
}

/** To follow a value, as further entries of its map. In a block, that map's keys are at `column`. */
export function writeOutline(
  outline: Outline,
  column: number,
  { isFlow, isJson, lineBreak }: Slot,
): { text: string; snippet: string; leadsOn: boolean } {
  const scalar = (value: Scalar): string => scalarText(value, { quote: "", isJson });
  type Piece = string | { readonly choices?: readonly Scalar[] };

  const flow = (fields: Outline): Piece[] =>
    fields.flatMap(({ key, isList, fields: inner, choices }, index) => {
      const value = inner ? ["{", ...(inner.length > 0 ? flow(inner) : [{}]), "}"] : [{ choices }];
      return [`${index > 0 ? ", " : ""}${scalar(key)}: `, ...(isList ? ["[", ...value, "]"] : value)];
    });
  const newLine = (indent: number): string => lineBreak + " ".repeat(indent);
  const block = (fields: Outline, indent: number): Piece[] =>
    fields.flatMap(({ key, isList, fields: inner, choices }, index) => {
      const opening = isList ? `${newLine(indent + 2)}- ` : inner ? newLine(indent + 2) : " ";
      const value = inner?.length ? block(inner, indent + (isList ? 4 : 2)) : [{ choices }];
      return [`${index > 0 ? newLine(indent) : ""}${scalar(key)}:${opening}`, ...value];
    });

  const pieces = isFlow ? [", ", ...flow(outline)] : [newLine(column), ...block(outline, column)];
  const gaps = pieces.filter((piece) => typeof piece !== "string");
  const snippet = pieces.map((piece) => {
    if (typeof piece === "string") return escapeSnippet(piece);
    const number = gaps.indexOf(piece) + 1;
    const choices = piece.choices?.map((each) => scalar(each).replace(/[,|\\]/g, "\\$&"));
    if (choices) return `\${${number}|${choices.join(",")}|}`;
    // At `$0` the snippet is over, and Tab indents again.
    return number === gaps.length && !isFlow ? "$0" : `$${number}`;
  });
  const text = pieces.filter((piece) => typeof piece === "string").join("");
  return { text, snippet: snippet.join(""), leadsOn: gaps[0]?.choices === undefined };
}
