/** References such as `parameter.a["b"]`, followed through `let`, helper fields and loop variables. */
import { Attached } from "../../base/attached";
import type { Binding, Scopes } from "../../cue/scopes";
import type { Declaration } from "../../cue/shapes/shape";
import type { Expr, Field, Identifier, Index, LetClause, Node, Selector } from "../../cue/syntax/ast";
import { labelName, walk } from "../../cue/syntax/tree";
import type { Unit } from "./unit";

export type Reference = Identifier | Selector | Index;

/** What a reference comes down to. Two with the same `key` name the same value. */
export interface Trail {
  /** Set if it starts at one of KubeVela's two inputs. `context.parameter` in a status block is `parameter`. */
  readonly root?: "parameter" | "context";
  /** Field names. An index or a loop gives a step in brackets. */
  readonly steps: readonly string[];
  readonly key: string;
}

const longestChain = 30;

export function isReference(node: Node): node is Reference {
  return node.kind === "identifier" || node.kind === "selector" || node.kind === "index";
}

/** The name that a selector or index picks, if it is written out. */
export function pickedName(node: Selector | Index): string | undefined {
  if (node.kind === "selector") return labelName(node.member) || undefined;
  return node.index.kind === "string" ? node.index.value : undefined;
}

export function pickedNode(node: Reference): Node {
  return node.kind === "identifier" ? node : node.kind === "selector" ? node.member : node.index;
}

const referencesOfTree = new Attached<Node, Reference[]>();

/** Every reference in the unit, with its prefixes: `a`, `a.b` and `a.b.c`. Names being declared are none. */
export function referencesIn({ syntax }: Pick<Unit, "syntax">): Reference[] {
  let found = referencesOfTree.get(syntax);
  if (found === undefined) {
    const all: Reference[] = [];
    walk(syntax, (node, parent) => {
      if (isReference(node) && !(parent && node.kind === "identifier" && isNameOf(parent, node)))
        all.push(node);
    });
    referencesOfTree.set(syntax, (found = all));
  }
  return found;
}

export function identifiersIn(unit: Unit): Identifier[] {
  return referencesIn(unit).filter((reference) => reference.kind === "identifier");
}

const usesInTree = new Attached<Node, Map<Node, Identifier[]>>();

/** The bare names that mean this `let`, or this field or any other declaration of it. */
export function usesOf(unit: Unit, declaration: Field | LetClause): readonly Identifier[] {
  const { scopes } = unit.shapes;
  const keyOf = (node: Field | LetClause): Node =>
    (node.kind === "field" && scopes.declarationsOf(node)[0]) || node;
  let uses = usesInTree.get(unit.syntax);
  if (uses === undefined) {
    usesInTree.set(unit.syntax, (uses = new Map<Node, Identifier[]>()));
    for (const name of identifiersIn(unit)) {
      const binding = scopes.resolve(name);
      if (binding?.kind !== "field" && binding?.kind !== "let") continue;
      const key = keyOf(binding.kind === "field" ? binding.field : binding.clause);
      if (uses.get(key)?.push(name) === undefined) uses.set(key, [name]);
    }
  }
  return uses.get(keyOf(declaration)) ?? [];
}

const referredFields = new Attached<Unit, Set<Field | undefined>>();

/** By a bare name, or through a selector or index. */
export function isReferredTo(unit: Unit, field: Field): boolean {
  const declarations = (node: Reference): readonly Declaration[] =>
    unit.shapes.referredTo(node)?.declarations ?? [];
  const known =
    referredFields.get(unit) ??
    new Set(
      referencesIn(unit)
        .flatMap(declarations)
        .map(({ syntax }) => syntax),
    );
  referredFields.set(unit, known);
  return known.has(field);
}

function isNameOf(parent: Node, name: Identifier): boolean {
  switch (parent.kind) {
    case "field":
      return parent.value !== name;
    case "selector":
      return parent.member === name;
    case "for":
      return parent.source !== name;
    case "let":
    case "alias":
      return parent.name === name;
    default:
      return parent.kind === "importSpec" || parent.kind === "package";
  }
}

/** The whole reference of which this one may be a prefix. */
export function outermost(unit: Unit, node: Reference): Reference {
  const parent = unit.shapes.scopes.parentOf(node);
  const continues = (parent?.kind === "selector" || parent?.kind === "index") && parent.target === node;
  return continues ? outermost(unit, parent) : node;
}

/** What uses the whole reference of which this one may be a prefix. */
export function userOf(scopes: Scopes, node: Node): Node | undefined {
  const parent = scopes.parentOf(node);
  const continues =
    parent?.kind === "parenthesised" || (parent && "target" in parent && parent.target === node);
  return parent && continues ? userOf(scopes, parent) : parent;
}

/** It is compared with `_|_`, and so need not exist. */
export function isTested(scopes: Scopes, node: Node): boolean {
  const user = userOf(scopes, node);
  return user?.kind === "binary" && (user.left.kind === "bottom" || user.right.kind === "bottom");
}

/** Stored code, which has no unit, can be followed too. */
type Readable = Pick<Unit, "shapes" | "syntax" | "isStatus" | "textOf">;

const trails = new WeakMap<Node, Trail | undefined>();

export function trailOf(unit: Readable, node: Expr, depth = 0): Trail | undefined {
  if (depth > longestChain) return undefined;
  if (!trails.has(node)) trails.set(node, follow(unit, node, depth));
  return trails.get(node);
}

function follow(unit: Readable, node: Expr, depth: number): Trail | undefined {
  if (node.kind === "parenthesised") return trailOf(unit, node.value, depth + 1);
  if (node.kind === "identifier") return trailOfName(unit, node, depth);
  if (node.kind !== "selector" && node.kind !== "index") return undefined;
  const target = trailOf(unit, node.target, depth + 1);
  const step = pickedName(node) ?? `[${unit.textOf(pickedNode(node))}]`;
  if (unit.isStatus && target?.key === "context" && step === "parameter") return rootTrail("parameter");
  return target && extended(target, step);
}

function trailOfName(unit: Readable, name: Identifier, depth: number): Trail {
  const binding = unit.shapes.scopes.resolve(name);
  if (isInput(unit, name, binding)) return rootTrail(name.name as "parameter" | "context");
  const own = { steps: [], key: `${name.name}@${binding ? declarationStart(unit, binding) : ""}` };
  if (binding?.kind === "loopValue") {
    const source = trailOf(unit, binding.clause.source, depth + 1);
    return source ? extended(source, `[${own.key}]`) : own;
  }
  const value = binding && aliasedBy(unit, binding);
  return (value && trailOf(unit, value, depth + 1)) ?? own;
}

function isInput({ shapes, syntax }: Readable, { name }: Identifier, binding: Binding | undefined): boolean {
  if (name !== "parameter" && name !== "context") return false;
  return (
    binding === undefined || (binding.kind === "field" && shapes.scopes.parentOf(binding.field) === syntax)
  );
}

function declarationStart({ shapes }: Readable, binding: Binding): number | undefined {
  if (binding.kind === "field") return shapes.scopes.declarationsOf(binding.field)[0]?.start;
  return "clause" in binding ? binding.clause.start : undefined;
}

/** The one expression that a `let` or a field stands for. */
export function aliasedBy({ shapes }: Readable, binding: Binding): Expr | undefined {
  if (binding.kind === "let") return binding.clause.value;
  if (binding.kind !== "field" || shapes.scopes.declarationsOf(binding.field).length > 1) return undefined;
  return binding.field.value;
}

function rootTrail(root: "parameter" | "context"): Trail {
  return { root, steps: [], key: root };
}

function extended({ root, steps, key }: Trail, step: string): Trail {
  return { root, steps: [...steps, step], key: `${key}\n${step}` };
}

/** The trail of a prefix with this many steps. */
export function shortened({ root, steps }: Trail, length: number): Trail | undefined {
  return root && steps.slice(0, length).reduce(extended, rootTrail(root));
}

/** Whether `inner` is `outer` or lies inside it. */
export function isInside(inner: Trail, outer: Trail): boolean {
  return inner.key === outer.key || inner.key.startsWith(`${outer.key}\n`);
}

/** What the unit reads of `parameter` and `context`, each up to its first index or loop. */
export function inputsReadBy(unit: Unit): Required<Omit<Trail, "key">>[] {
  return referencesIn(unit).flatMap((node) => {
    const { root, steps = [] } = trailOf(unit, outermost(unit, node)) ?? {};
    const computed = steps.findIndex((step) => step.startsWith("["));
    return root ? { root, steps: computed < 0 ? steps : steps.slice(0, computed) } : [];
  });
}
