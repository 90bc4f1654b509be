import type { MappedText } from "../../base/mapped-text";
import type { Field } from "../syntax/ast";

/**
 * What can be told about a value without evaluating anything: the alternatives it may take. A shape describes
 * and never judges. What lies below it is computed on demand, so a recursive definition has a finite shape.
 */
export type Shape = readonly Variant[];

export type Kind =
  "any" | "null" | "bool" | "int" | "float" | "number" | "string" | "bytes" | "list" | "struct";

export type Scalar = null | boolean | number | string;

export interface Variant {
  readonly kind: Kind;
  /** A more telling name than the kind: `#Probe`, `uint16`. */
  readonly name?: string;
  /** Set if only one value fits. */
  readonly literal?: Scalar;
  /** Set, to the value as written, if this alternative is the default. */
  readonly default?: string;
  /** Bounds and validators, as written. */
  readonly constraints?: readonly string[];
  readonly fields?: ReadonlyMap<string, readonly Declaration[]>;
  /** Those of a struct's declarations that name no single field. */
  readonly patterns?: readonly Declaration[];
  /** The struct has `...`, or takes in something unknown, so it may have fields that are not listed. */
  readonly open?: boolean;
  /** All of these hold for the elements of a list. */
  readonly elements?: readonly (() => Shape)[];
  /** Set on a function: what a call with such arguments gives. */
  readonly result?: (args: readonly Shape[]) => Shape;
}

/** One of the places that say something about a field. */
export interface Declaration {
  readonly value: () => Shape;
  readonly optional: boolean;
  /** The lines of its comment. */
  readonly doc: readonly string[];
  /** It counts only while all of these hold. */
  readonly conditions: readonly Condition[];
  /** It declares `_a` or `#A`, which are not data. */
  readonly hidden?: boolean;
  /** It is `[string]: …`, which holds for the named fields too. */
  readonly matchesAll?: boolean;
  readonly syntax?: Field;
  /** The text that `syntax` is part of. */
  readonly source?: MappedText;
  /** Set if Kubernetes declares it: the type that has the field, and the key of a list's elements. */
  readonly api?: { readonly owner: string; readonly listKey?: string };
}

export interface Condition {
  readonly text: string;
  /** Set if it says no more than that a field of the same struct has a certain value. */
  readonly equality?: { readonly field: string; readonly value: Scalar };
}

/** A field of a shape, with all that the shape's alternatives say about it. */
export interface Member {
  readonly name: string;
  readonly declarations: readonly Declaration[];
  readonly shape: Shape;
}

export const unknown: Shape = [{ kind: "any" }];

export function isUnknown(shape: Shape): boolean {
  return shape.every((variant) => variant.kind === "any" && !variant.constraints);
}

export function defaultOf(shape: Shape): string | undefined {
  return shape.find((variant) => variant.default !== undefined)?.default;
}

/** The values that the alternatives spell out. */
export function literalsOf(shape: Shape): Scalar[] {
  return [...new Set(shape.map((variant) => variant.literal).filter((literal) => literal !== undefined))];
}

/** Whether nothing but its literals fits. */
export function isEnum(shape: Shape): boolean {
  return shape.length > 0 && shape.every((variant) => variant.literal !== undefined);
}

/** In the sense of KubeVela's schemas: neither optional nor with a default. */
export function isRequired({ declarations, shape }: Member): boolean {
  return declarations.some((each) => !each.optional) && defaultOf(shape) === undefined;
}

/** Whether the field exists only under some condition. */
export function isConditional({ declarations }: Member): boolean {
  return declarations.every((each) => each.conditions.length > 0 || each.matchesAll);
}

/** Computes a shape when it is first asked for, and only then. */
export function lazily(compute: () => Shape): () => Shape {
  let shape: Shape | undefined;
  return () => (shape ??= compute());
}
