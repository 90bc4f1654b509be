/** Conjuncts that are no expressions, and the trails of finished values. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json } from "../../../base/json";
import { asOperand, type Input, isInput, join, noTrail, type Trail } from "./trail";
import { type Conjunct, type Fact, type Key, type Manner, shapeOf, strongest, Vertex } from "./vertex";

export const plainly: Manner = { trail: noTrail, weak: false };

export function addChild(parent: Vertex, key: Key, conjunct: Conjunct): void {
  const child = parent.declare(key);
  child.present = true;
  child.conjuncts.push(conjunct);
}

/** Plain data. With a `root`, each part of it is an origin of its own. */
export function data(value: Json, manner: Manner, root?: Input): Conjunct {
  return {
    ...manner,
    apply(into, { trail, weak }) {
      const shape = shapeOf(value);
      const own = root ? join(trail, { roots: [root] }) : trail;
      into.facts.push({ shape, value: shape === "scalar" ? value : undefined, trail: own, weak });
      for (const [key, part] of entriesOf(value))
        addChild(into, key, data(part, { trail, weak }, root && { ...root, path: [...root.path, key] }));
    },
  };
}

export function entriesOf(value: Json | undefined): [Key, Json][] {
  return Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
}

export function opaque(manner: Manner): Conjunct {
  return { ...manner, apply: (into, how) => void into.facts.push({ ...how, shape: "opaque" }) };
}

/** The value of another vertex. */
export function reference(target: Vertex, manner: Manner): Conjunct {
  return { ...manner, apply: (into, how) => refer(into, target, how) };
}

/** An input is taken as CUE has settled it, and anything else is unified anew. */
export function refer(into: Vertex, target: Vertex, manner: Manner): void {
  const shape = target.input && target.shape();
  if (shape === undefined) return into.copy(target, manner);
  const isDefault = shape === "scalar" && target.facts.every(({ weak }) => weak);
  into.facts.push({
    shape,
    value: shape === "scalar" ? target.json() : undefined,
    trail: join(manner.trail, trailOf(target)),
    weak: manner.weak || isDefault,
  });
  for (const key of target.keys()) {
    const child = target.get(key);
    if (child) addChild(into, key, reference(child, manner));
  }
}

/** A field or element. That of an opaque value, such as a call's result, depends on all that went into it. */
export function select(parent: Vertex, key: Key): Vertex | undefined {
  const child = parent.get(key);
  if (!parent.isOpaque || (child && child.conjuncts.length > 0)) return child;
  const unknown = new Vertex(child?.actual);
  unknown.conjuncts.push(opaque({ trail: deepTrail(parent), weak: false }));
  return unknown;
}

/** The facts that gave a vertex its value. Where none agrees with CUE, those that could have. */
export function factsOf(vertex: Vertex): readonly Fact[] {
  const shape = vertex.shape();
  const value = shape === "scalar" ? vertex.json() : undefined;
  const agreeing = vertex.facts.filter((fact) => fact.shape === shape && fact.value === value);
  if (agreeing.length > 0) return strongest(agreeing);
  return strongest(vertex.facts.filter(({ trail }) => !trail.roots.some(({ kind }) => kind === "literal")));
}

export function trailOf(vertex: Vertex): Trail {
  const known = vertex.expand().known;
  if (known?.facts === vertex.facts.length) return known.trail;
  const own = join(...factsOf(vertex).map((fact) => fact.trail));
  const trail = vertex.input ? inputTrail(vertex, vertex.input, own) : own;
  vertex.known = { facts: vertex.facts.length, trail };
  return trail;
}

function inputTrail(vertex: Vertex, { name, path }: NonNullable<Vertex["input"]>, trail: Trail): Trail {
  const declared = join(...vertex.conjuncts.map((conjunct) => conjunct.trail));
  const given = vertex.facts
    .flatMap((fact) => fact.trail.roots)
    .filter(isInput)
    .find((root) => root.kind === inputKinds[name] && isDeepStrictEqual(root.path, path));
  if (given) return { roots: [{ ...given, declared: declared.place }], deciders: [], spans: declared.spans };
  const span = trail.place ?? declared.place;
  // What has no value yet is a property that a workflow input or Helm will supply.
  if (name === "context" || span === undefined || vertex.shape() === "opaque")
    return { ...noTrail, roots: [{ kind: inputKinds[name], path }], spans: declared.spans };
  return join({ roots: [{ kind: "default", path, span }], spans: declared.spans }, asOperand(trail));
}

const inputKinds = { parameter: "property", context: "context" } as const;

/** Of a value and all that is in it. */
export function deepTrail(vertex: Vertex): Trail {
  if (vertex.shape() === "scalar") return trailOf(vertex);
  const parts = vertex.keys().flatMap((key) => vertex.get(key) ?? []);
  const own = trailOf(vertex);
  // A struct or list that has parts is made of those.
  const isWhole = parts.length === 0 || vertex.isOpaque;
  return join(isWhole ? own : { ...own, roots: [] }, ...parts.map((part) => asOperand(deepTrail(part))));
}
