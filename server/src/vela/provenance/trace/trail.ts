import type { JsonPath } from "../../../base/json";
import type { Span } from "../../../base/span";

/** A part of what KubeVela hands to a template. */
export interface Input {
  readonly kind: "property" | "context";
  readonly path: JsonPath;
  /** It is the last key of `path` that was read, not the value there. */
  readonly isKey?: boolean;
  readonly declared?: Span;
}

export function isInput(root: Root): root is Input {
  return root.kind === "property" || root.kind === "context";
}

/** Where a value enters a template. */
export type Root =
  | Input
  | { readonly kind: "default"; readonly path: JsonPath; readonly span: Span }
  | { readonly kind: "literal"; readonly span: Span };

/** How a value got to where it is. */
export interface Trail {
  /** The expression that is written for the field itself, or for the nearest field around it. */
  readonly place?: Span;
  /** What the value is made of. */
  readonly roots: readonly Root[];
  /** What the conditions and computed labels on the way have read. */
  readonly deciders: readonly Root[];
  /** All the labels, clauses and expressions on the way. */
  readonly spans: readonly Span[];
}

export const noTrail: Trail = { roots: [], deciders: [], spans: [] };

/** Keeps the first place. */
export function join(...trails: readonly Partial<Trail>[]): Trail {
  let { place, roots, deciders, spans } = noTrail;
  for (const trail of trails) {
    place ??= trail.place;
    roots = union(roots, trail.roots);
    deciders = union(deciders, trail.deciders);
    spans = union(spans, trail.spans);
  }
  return { place, roots, deciders, spans };
}

/** Nearly all are short or empty, and this runs at every step. */
function union<T>(a: readonly T[], b: readonly T[] = []): readonly T[] {
  if (a.length === 0 || b.length === 0 || a === b) return a.length === 0 ? b : a;
  return a.length * b.length > 1000
    ? [...new Set([...a, ...b])]
    : a.concat(b.filter((each) => !a.includes(each)));
}

/** The trail of an operand. A literal in a computation is no origin of its own. */
export function asOperand({ roots, deciders, spans }: Trail): Trail {
  return { roots: roots.filter(({ kind }) => kind !== "literal"), deciders, spans };
}

/** The trail of the label under which a value stands. */
export function asKey({ roots, deciders, spans }: Trail, key: string): Trail {
  const named = roots.flatMap((root) =>
    isInput(root) && root.path.at(-1) === key ? [{ ...root, isKey: true }] : [],
  );
  return { roots: named, deciders, spans };
}

/** The trail of something that decides whether, or under which name, a value is there. */
export function asDecider(trail: Trail): Trail {
  return join({ deciders: asOperand(trail).roots }, { deciders: trail.deciders, spans: trail.spans });
}
