import type { JsonPath } from "../../base/json";
import { onlyIf, unify, union } from "./combine";
import { type Declaration, type Member, type Shape, unknown, type Variant } from "./shape";

/** The named fields of all the alternatives, in the order of declaration. */
export function membersOf(shape: Shape): Member[] {
  const names = new Set(shape.flatMap((variant) => [...(variant.fields?.keys() ?? [])]));
  return [...names].flatMap((name) => memberOf(shape, name) ?? []);
}

/** The field of that name, or else what the patterns say about any field. */
export function memberOf(shape: Shape, name: string): Member | undefined {
  const naming = shape.filter((variant) => variant.fields?.has(name));
  const groups = (naming.length > 0 ? naming : shape)
    .map((variant) => declarationsFor(variant, name))
    .filter((declarations) => declarations.length > 0);
  if (groups.length === 0) return undefined;
  const declarations = new Set<Declaration>();
  for (const group of groups) for (const declaration of group) declarations.add(declaration);
  return { name, declarations: [...declarations], shape: union(groups.map(declaredShape)) };
}

/** What a list holds. */
export function elementOf(shape: Shape): Shape {
  return union(shape.flatMap(({ elements }) => (elements ? [unify(elements.map((each) => each()))] : [])));
}

/** What stands at a path of fields and list indexes. */
export function shapeAt(root: Shape, path: JsonPath): Shape {
  return path.reduce(
    (shape, step) =>
      typeof step === "number" ? elementOf(shape) : (memberOf(shape, step)?.shape ?? unknown),
    root,
  );
}

/** What a loop over the shape visits: a list's elements, or a struct's values. */
export function contentOf(shape: Shape): Shape {
  const named = dataMembersOf(shape).map((member) => member.shape);
  const others = shape.flatMap(({ patterns = [] }) => patterns.map((pattern) => pattern.value()));
  return union([
    ...(shape.some((variant) => variant.elements) ? [elementOf(shape)] : []),
    ...named,
    ...others,
  ]);
}

/** The members that are neither hidden nor definitions. */
export function dataMembersOf(shape: Shape): Member[] {
  return membersOf(shape).filter((member) => !member.declarations.some((each) => each.hidden));
}

/** The shape of a field with these declarations. */
export function declaredShape(declarations: readonly Declaration[]): Shape {
  const values = (isWanted: (each: Declaration) => boolean): Shape[] =>
    declarations.filter(isWanted).map((each) => each.value());
  // Conditional declarations usually exclude each other, and must not narrow what always holds.
  if (declarations.every((each) => each.conditions.length > 0)) return union(values(() => true));
  const additions = declarations
    .filter((each) => each.conditions.length > 0)
    .map((each) => {
      // An equality is about a sibling of this field, which means nothing to the fields inside it.
      const conditions = each.conditions.map(({ text }) => ({ text }));
      return onlyIf(conditions, each.value());
    });
  return unify([...values((each) => each.conditions.length === 0), ...additions]);
}

function declarationsFor({ fields, patterns = [] }: Variant, name: string): readonly Declaration[] {
  const named = fields?.get(name);
  return named ? [...named, ...patterns.filter((pattern) => pattern.matchesAll)] : patterns;
}
