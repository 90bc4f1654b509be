/** The values that are spelled out for a place: those of an enum, and suggestions. */
import type { Span } from "../../base/span";
import { defaultOf, literalsOf, type Scalar, type Shape } from "../../cue/shapes/shape";
import type { Node } from "../../cue/syntax/ast";
import { expectedShape } from "../../vela/analysis/expected";
import type { Cursor } from "../../vela/analysis/unit";
import { offerKinds } from "./kinds";
import type { Offer } from "./offer";

/** In a string, which gets nothing else. */
export function offerStrings(cursor: Cursor): Offer[] | undefined {
  const node = cursor.path.at(-1);
  if (node?.kind !== "string" || cursor.offset === node.start) return undefined;
  const span = quotedAt(node, cursor);
  if (!span) return [];
  const shape = expectedShape(cursor.unit, node);
  const strings = literalsOf(shape).filter((literal) => typeof literal === "string");
  const offers =
    strings.length > 0
      ? strings.map((value) => offerOf(value, shape, span))
      : offerKinds(cursor.unit, node, span);
  return offers.map((offer) => ({ ...offer, filterText: offer.text }));
}

/** In place of a name, where the quotes are yet to be written. */
export function offerValues(shape: Shape, span: Span): Offer[] {
  const booleans = shape.some(({ kind, literal }) => kind === "bool" && literal === undefined)
    ? [true, false]
    : [];
  return [...new Set([...literalsOf(shape), ...booleans])].map((value) => offerOf(value, shape, span));
}

function offerOf(value: Scalar, shape: Shape, span: Span): Offer {
  const text = JSON.stringify(value);
  return {
    label: String(value),
    kind: "value",
    detail: defaultOf(shape) === text ? "default" : undefined,
    span,
    text,
  };
}

/** What to replace if the cursor is inside this plain string, quotes included. */
export function quotedAt(node: Node, { unit, offset }: Cursor): Span | undefined {
  const text = unit.textOf(node);
  if (node.kind !== "string" || !/^"(?!"")/.test(text) || offset <= node.start || offset > node.end)
    return undefined;
  const isClosed = text.length > 1 && text.endsWith('"');
  if (isClosed && offset === node.end) return undefined;
  // A string without its closing quote runs to the end of the line, which is not ours to replace.
  return { start: node.start, end: isClosed ? node.end : offset };
}
