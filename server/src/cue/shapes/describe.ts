import { union } from "./combine";
import { elementOf } from "./members";
import type { Shape, Variant } from "./shape";

const maxAlternatives = 8;

/** A short type in the manner of CUE, without values or bounds: `string | null`, `[...int]`, `#Probe`. */
export function typeText(shape: Shape, depth = 2): string {
  return alternativeTexts(shape, depth).join(" | ");
}

function alternativeTexts(shape: Shape, depth: number): string[] {
  const plain = shape.filter((variant) => variant.default === undefined);
  const telling = shape.filter(
    (variant) => variant.default === undefined || !plain.some((other) => isInstanceOf(variant, other)),
  );
  const texts = new Set<string>();
  for (const variant of telling) {
    if (texts.size === maxAlternatives) return [...texts, "…"];
    texts.add(variantText(variant, depth));
  }
  return [...texts];
}

/** The bounds and validators of each alternative that has some. */
export function constraintTexts(shape: Shape): string[] {
  return [...new Set(shape.flatMap(({ constraints }) => constraints?.join(" & ") ?? []))];
}

/** Whether a default is just one value of another alternative, and so adds nothing to the type. */
function isInstanceOf({ kind, name }: Variant, other: Variant): boolean {
  if (name !== undefined) return false;
  return (
    kind === "any" || kind === other.kind || (other.kind === "number" && (kind === "int" || kind === "float"))
  );
}

function variantText(variant: Variant, depth: number): string {
  const { kind, name, fields, patterns = [], elements } = variant;
  if (name !== undefined) return name;
  if (kind === "list") {
    if (!elements || depth === 0) return "[...]";
    const texts = alternativeTexts(elementOf([variant]), depth - 1);
    return texts.length > 1 ? `[...(${texts.join(" | ")})]` : `[...${texts.join("")}]`;
  }
  if (kind === "struct") {
    if (fields?.size || patterns.length === 0 || depth === 0) return "{...}";
    return `{[string]: ${typeText(union(patterns.map((pattern) => pattern.value())), depth - 1)}}`;
  }
  return kind === "any" ? "_" : kind;
}
