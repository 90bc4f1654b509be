/** Compares the values that two shapes allow at their top: kinds, literals and bounds. */
import { typeText } from "../../cue/shapes/describe";
import type { Kind, Shape, Variant } from "../../cue/shapes/shape";

interface Bound {
  /** 1 for an upper bound, and -1 for a lower one. */
  readonly side: number;
  readonly limit: number;
  readonly isStrict: boolean;
}

/** Whether all that fits `narrow` is sure to fit `wide`. */
export function accepts(wide: Shape, narrow: Shape): boolean {
  return narrow.flatMap(spelledOut).every((variant) => wide.some((each) => includes(each, variant)));
}

/** The alternatives with their literals and bounds, but without a default that adds nothing. */
export function rangeText(shape: Shape): string {
  const plain = shape.filter((variant) => variant.default === undefined);
  const texts = shape
    .filter((variant) => variant.default === undefined || !accepts(plain, [variant]))
    .map((variant) =>
      variant.literal === undefined
        ? [typeText([{ ...variant, default: undefined }]), ...(variant.constraints ?? [])].join(" & ")
        : JSON.stringify(variant.literal),
    );
  return [...new Set(texts)].join(" | ");
}

function spelledOut(variant: Variant): Variant[] {
  if (variant.kind !== "bool" || variant.literal !== undefined) return [variant];
  return [true, false].map((literal) => ({ ...variant, literal }));
}

function includes(wide: Variant, narrow: Variant): boolean {
  if (!includesKind(wide.kind, narrow.kind)) return false;
  if (wide.literal !== undefined) return wide.literal === narrow.literal;
  return constraintsOf(wide).every((constraint) => implies(narrow, constraint));
}

function includesKind(wide: Kind, narrow: Kind): boolean {
  return wide === narrow || wide === "any" || (wide === "number" && (narrow === "int" || narrow === "float"));
}

/** A sized integer, such as `uint16`, is bounds by another name. */
function constraintsOf({ name = "", constraints = [] }: Variant): string[] {
  const [isSized, unsigned, bits] = /^(u?)int(\d*)$/.exec(name) ?? [];
  const size = 2 ** (Number(bits) - (unsigned ? 0 : 1));
  const lower = isSized && unsigned ? [">=0"] : bits ? [`>=${-size}`] : [];
  return [...constraints, ...lower, ...(bits ? [`<=${size - 1}`] : [])];
}

function implies(variant: Variant, constraint: string): boolean {
  const own = constraintsOf(variant);
  if (own.some((each) => each.replace(/\s/g, "") === constraint.replace(/\s/g, ""))) return true;
  const { kind, literal } = variant;
  const wanted = boundOf(constraint, kind);
  if (wanted === undefined) return false;
  const bounds =
    typeof literal === "number"
      ? [{ side: wanted.side, limit: literal, isStrict: false }]
      : own.flatMap((each) => boundOf(each, kind) ?? []);
  return bounds.some(
    ({ side, limit, isStrict }) =>
      side === wanted.side &&
      (limit === wanted.limit ? isStrict || !wanted.isStrict : side * limit < side * wanted.limit),
  );
}

function boundOf(constraint: string, kind: Kind): Bound | undefined {
  const [, sign, equals, digits = ""] = /^([<>])(=?)\s*(.+)$/.exec(constraint) ?? [];
  const limit = Number(digits.replaceAll("_", ""));
  if (sign === undefined || Number.isNaN(limit)) return undefined;
  const side = sign === "<" ? 1 : -1;
  // Of whole numbers, >0 and >=1 say the same.
  if (kind === "int" && !equals && Number.isInteger(limit))
    return { side, limit: limit - side, isStrict: false };
  return { side, limit, isStrict: !equals };
}
