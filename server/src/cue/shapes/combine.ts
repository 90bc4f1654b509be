import {
  type Condition,
  type Declaration,
  defaultOf,
  type Kind,
  type Shape,
  unknown,
  type Variant,
} from "./shape";

/** Alternatives multiply under `&`. Beyond this many, the rest are dropped. */
const maxVariants = 1024;

/** `a | b | …` */
export function union(shapes: readonly Shape[]): Shape {
  // Here and in `memberOf`, `flat` would be a fifth of the time that the rules take.
  const variants = new Set<Variant>();
  for (const shape of shapes) for (const variant of shape) variants.add(variant);
  return variants.size > 0 ? [...variants].slice(0, maxVariants) : unknown;
}

/** `a & b & …`. Of two shapes that conflict the first stays: reporting that is the engine's job. */
export function unify(shapes: readonly Shape[]): Shape {
  const [first = unknown, ...rest] = new Set(shapes);
  return rest.reduce(unifyTwo, first);
}

/** Whether some value may fit both. Bounds are not looked at. */
export function overlaps(left: Shape, right: Shape): boolean {
  return left.some((a) => right.some((b) => unifyVariants(a, b)));
}

/** The fields that a shape adds to a struct while some conditions hold. */
export function onlyIf(conditions: readonly Condition[], shape: Shape): Shape {
  const guard = (declarations: readonly Declaration[] = []): Declaration[] =>
    declarations
      .slice(0, maxVariants)
      .map((each) => ({ ...each, conditions: [...conditions, ...each.conditions] }));
  const structs = shape
    .filter((variant) => variant.kind === "struct")
    .map(({ fields = [], patterns, open }): Variant => ({
      kind: "struct",
      open,
      fields: new Map([...fields].map(([name, declarations]) => [name, guard(declarations)])),
      patterns: guard(patterns),
    }));
  return structs.length > 0 ? [structs.reduce((all, each) => unifyVariants(all, each) ?? all)] : unknown;
}

function unifyTwo(left: Shape, right: Shape): Shape {
  const bothHaveDefaults = defaultOf(left) !== undefined && defaultOf(right) !== undefined;
  const variants: Variant[] = [];
  for (const a of left) {
    if (variants.length >= maxVariants) break;
    for (const b of right) {
      const both = unifyVariants(a, b);
      const losesDefault = bothHaveDefaults && (a.default === undefined || b.default === undefined);
      if (both) variants.push(losesDefault ? { ...both, default: undefined } : both);
    }
  }
  return variants.length > 0 ? variants.slice(0, maxVariants) : left;
}

function unifyVariants(a: Variant, b: Variant): Variant | undefined {
  const kind = commonKind(a.kind, b.kind);
  if (!kind || (a.literal !== undefined && b.literal !== undefined && a.literal !== b.literal))
    return undefined;
  return {
    kind,
    name: a.name ?? b.name,
    literal: a.literal === undefined ? b.literal : a.literal,
    default: a.default ?? b.default,
    constraints: joined(a.constraints, b.constraints),
    fields: joinedFields(a.fields, b.fields),
    patterns: joined(a.patterns, b.patterns),
    open: a.open || b.open || (kind === "struct" && a.kind !== b.kind),
    elements: joined(a.elements, b.elements),
  };
}

function commonKind(a: Kind, b: Kind): Kind | undefined {
  const includes = (wide: Kind, narrow: Kind): boolean =>
    wide === narrow || wide === "any" || (wide === "number" && (narrow === "int" || narrow === "float"));
  return includes(a, b) ? b : includes(b, a) ? a : undefined;
}

function joined<T>(a: readonly T[] | undefined, b: readonly T[] | undefined): readonly T[] | undefined {
  return a && b ? [...new Set([...a, ...b])].slice(0, maxVariants) : (a ?? b);
}

function joinedFields(a: Variant["fields"], b: Variant["fields"]): Variant["fields"] {
  if (!a || !b) return a ?? b;
  const fields = new Map(a);
  for (const [name, declarations] of b) fields.set(name, joined(a.get(name), declarations) ?? declarations);
  return fields;
}
