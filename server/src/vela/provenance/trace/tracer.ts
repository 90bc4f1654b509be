/** Walks a template as CUE evaluates it, to learn how each value came about. It judges nothing. */
import type { Json } from "../../../base/json";
import type * as ast from "../../../cue/syntax/ast";
import { alternativesOf, choose } from "./choice";
import type { Computer } from "./computer";
import { literalValue, typeTest } from "./operations";
import { fieldCalled, keyOf, Scope, spellsOut } from "./scope";
import { asDecider, asKey, asOperand, join, noTrail, type Trail } from "./trail";
import { addChild, data, deepTrail, opaque, plainly, refer, select, trailOf } from "./values";
import { type Conjunct, type Key, type Manner, Vertex } from "./vertex";

export class TooComplex extends Error {}

/** It ends a recursion that CUE would have cut short, and nested loops that would hold up the main thread. */
const mostSteps = 100_000;

const replacingTag = /^\s*\+patchStrategy=(retainKeys|replace)\s*$/;

/** What an expression stands for, and what was read to find it. */
interface Found {
  readonly vertex?: Vertex;
  readonly trail: Trail;
}

export class Tracer {
  private steps = 0;

  constructor(private readonly computer: Computer) {}

  /** Unifies a whole file into `root`, which has `parameter` and `context` already. */
  file({ decls }: ast.SourceFile, root: Vertex): void {
    const scope = new Scope((name) =>
      name === "parameter" || name === "context" ? root.get(name) : undefined,
    );
    root.conjuncts.push({ ...plainly, apply: (into, manner) => this.struct(into, decls, scope, manner) });
  }

  private conjunct(expression: ast.Expr, scope: Scope, manner: Manner): Conjunct {
    return { ...manner, apply: (into, how) => this.unify(into, expression, scope, how) };
  }

  private unify(into: Vertex, node: ast.Expr, scope: Scope, manner: Manner): void {
    if (++this.steps > mostSteps) throw new TooComplex();
    switch (node.kind) {
      case "struct":
        return this.struct(into, node.decls, scope, manner);
      case "list":
        return this.list(into, node, scope, manner);
      case "parenthesised":
        return this.unify(into, node.value, scope, manner);
      case "alias":
        return this.unify(into, node.value, scope.with(node.name.name, into), manner);
      case "bottom":
      case "missing":
        into.failed = true;
        return;
      case "string":
      case "int":
      case "float":
      case "bool":
      case "null": {
        const value = node.kind === "string" ? node.value : literalValue(node);
        const trail = join(manner.trail, { roots: [{ kind: "literal", span: node }], spans: [node] });
        into.facts.push({
          shape: value === undefined ? "opaque" : "scalar",
          value,
          trail,
          weak: manner.weak,
        });
        return;
      }
      case "identifier":
      case "selector":
      case "index":
        return this.reference(into, node, scope, manner);
      case "binary":
        if (node.operator === "|") return this.disjunction(into, node, scope, manner);
        if (node.operator !== "&") break;
        this.unify(into, node.left, scope, manner);
        return this.unify(into, node.right, scope, manner);
    }
    const trail = join(manner.trail, { spans: [node] });
    this.computer.compute(into, node, (operand) => this.evaluate(operand, scope), { ...manner, trail });
  }

  private reference(into: Vertex, node: ast.Expr, scope: Scope, { trail, weak }: Manner): void {
    const test = node.kind === "identifier" && !scope.find(node.name) && typeTest(node.name);
    if (test) return void into.tests.push(test);
    const found = this.find(node, scope);
    if (found.vertex) refer(into, found.vertex, { trail: join(trail, { spans: [node] }, found.trail), weak });
    else into.failed = true;
  }

  private find(node: ast.Expr, scope: Scope): Found {
    if (node.kind === "parenthesised") return this.find(node.value, scope);
    if (node.kind === "identifier") {
      // An unbound name is a package, of which nothing is known here.
      const vertex = scope.find(node.name) ?? Vertex.of(opaque(plainly));
      return { vertex: vertex === "absent" ? undefined : vertex, trail: noTrail };
    }
    if (node.kind !== "selector" && node.kind !== "index")
      return { vertex: this.evaluate(node, scope), trail: noTrail };
    const { vertex: parent, trail } = this.find(node.target, scope);
    if (parent === undefined) return { trail };
    if (node.kind === "selector") return { vertex: select(parent, keyOf(node.member) ?? ""), trail };
    const index = this.evaluate(node.index, scope);
    const key = index.json();
    const both = join(trail, asOperand(trailOf(index)));
    if (isKey(key)) return { vertex: select(parent, key), trail: both };
    return { vertex: index.isOpaque ? Vertex.of(opaque(plainly)) : undefined, trail: both };
  }

  private evaluate(node: ast.Expr, scope: Scope): Vertex {
    // To look at a field in its place is much cheaper than to copy it.
    const { vertex, trail } = node.kind === "selector" ? this.find(node, scope) : {};
    if (vertex && trail === noTrail && !vertex.isHole) return vertex;
    return Vertex.of(this.conjunct(node, scope, plainly));
  }

  private disjunction(into: Vertex, node: ast.Binary, scope: Scope, { trail }: Manner): void {
    into.choices.push(() => {
      const chosen = choose(into, alternativesOf(node), (each) => this.conjunct(each, scope, plainly));
      if (chosen) this.unify(into, chosen, scope, { trail, weak: true });
    });
  }

  private struct(into: Vertex, decls: readonly ast.Decl[], outer: Scope, manner: Manner): void {
    const scope = this.scopeOf(into, decls, outer);
    // Braces around an embedded value, such as `{v}`, make no struct.
    const isStruct =
      decls.some(({ kind }) => kind === "field") || decls.every(({ kind }) => kind === "ellipsis");
    into.facts.push({ shape: "struct", trail: manner.trail, weak: manner.weak || !isStruct });
    for (const decl of decls) {
      const later = (run: () => void): number =>
        into.tasks.push({ declares: (key) => spellsOut(decl, key), run });
      if (decl.kind === "embedding")
        later(() => this.unify(into, decl.value, scope, placed(manner, decl.value)));
      if (decl.kind === "comprehension") {
        const body = (inner: Scope, how: Manner): void => this.struct(into, decl.body.decls, inner, how);
        later(() => this.clauses(into, decl.clauses, scope, manner, body));
      }
      if (decl.kind !== "field") continue;
      const key = keyOf(decl.label);
      if (key !== undefined) this.field(into, key, decl, scope, manner);
      else if (decl.label.kind === "list") this.pattern(into, decl, decl.label, scope, manner);
      else later(() => this.computedField(into, decl, scope, manner));
    }
  }

  private scopeOf(vertex: Vertex, decls: readonly ast.Decl[], outer: Scope): Scope {
    const lets = new Map<string, Vertex>();
    const scope: Scope = new Scope((name) => {
      const field = fieldCalled(decls, name);
      const key = field && keyOf(field.label);
      return key === undefined ? lets.get(name) : (vertex.get(key) ?? "absent");
    }, outer);
    for (const decl of decls) if (decl.kind === "let") lets.set(decl.name.name, this.let(decl, scope));
    return scope;
  }

  private let({ name, value }: ast.LetClause, scope: Scope): Vertex {
    return Vertex.of(this.conjunct(value, scope, placed(plainly, value, name)));
  }

  private field(into: Vertex, key: Key, field: ast.Field, scope: Scope, manner: Manner): void {
    const child = into.declare(key);
    child.present ||= field.marker !== "?";
    child.conjuncts.push(this.conjunct(field.value, scope, placed(manner, field.value, field.label)));
    if (field.doc.some(({ text }) => replacingTag.test(text))) markReplacing(child, field.value);
  }

  private computedField(into: Vertex, field: ast.Field, scope: Scope, { trail, weak }: Manner): void {
    const label = this.evaluate(field.label, scope);
    const key = label.json();
    const manner = { trail: join(trail, asDecider(trailOf(label))), weak };
    if (typeof key === "string") this.field(into, key, field, scope, manner);
    else if (label.isOpaque) into.facts.push({ shape: "opaque", trail: join(trail, trailOf(label)), weak });
  }

  private pattern(
    into: Vertex,
    field: ast.Field,
    label: ast.ListLiteral,
    scope: Scope,
    manner: Manner,
  ): void {
    const [element] = label.elements;
    if (element === undefined || element.kind === "comprehension" || element.kind === "ellipsis") return;
    const [name, test] = element.kind === "alias" ? [element.name.name, element.value] : [undefined, element];
    into.constrain((key, child) => {
      if (typeof key !== "string") return;
      if (Vertex.of(data(key, plainly), this.conjunct(test, scope, plainly)).conflicts(0)) return;
      const inner = scope.with(name, Vertex.of(data(key, plainly)));
      child.conjuncts.push(this.conjunct(field.value, inner, placed(manner, field.value, label)));
    });
  }

  private list(into: Vertex, { elements }: ast.ListLiteral, scope: Scope, manner: Manner): void {
    into.facts.push({ shape: "list", ...manner });
    let length = 0;
    const append = (node: ast.Expr, inner: Scope, how: Manner): void =>
      addChild(
        into,
        length++,
        this.conjunct(node, inner, placed(how, node, { ...node, end: node.start + 1 })),
      );
    for (const element of elements) {
      if (element.kind === "comprehension")
        this.clauses(into, element.clauses, scope, manner, (inner, how) => append(element.body, inner, how));
      else if (element.kind !== "ellipsis") append(element, scope, manner);
    }
    const last = elements.at(-1);
    if (last?.kind !== "ellipsis")
      into.tests.push((value) => Array.isArray(value) && value.length === length);
    const rest = last?.kind === "ellipsis" ? last.type : undefined;
    if (rest === undefined) return;
    into.constrain((key, child) => {
      if (typeof key === "number" && key >= length)
        child.conjuncts.push(this.conjunct(rest, scope, placed(manner, rest)));
    });
  }

  /** Calls `body` for each round of a comprehension. */
  private clauses(
    into: Vertex,
    [clause, ...others]: ast.Comprehension["clauses"],
    scope: Scope,
    manner: Manner,
    body: (scope: Scope, manner: Manner) => void,
  ): void {
    if (clause === undefined) return body(scope, manner);
    const next = (inner: Scope, trail: Trail, weak = manner.weak): void =>
      this.clauses(
        into,
        others,
        inner,
        { trail: join(manner.trail, { spans: [clause] }, trail), weak },
        body,
      );
    if (clause.kind === "let") return next(scope.with(clause.name.name, this.let(clause, scope)), noTrail);
    if (clause.kind === "if") {
      const condition = this.evaluate(clause.condition, scope);
      // What hangs on an unknown condition is a guess, which counts only if CUE's result has it.
      if (condition.json() === true) next(scope, asDecider(trailOf(condition)));
      else if (condition.isOpaque) next(scope, asDecider(trailOf(condition)), true);
      return;
    }
    // The source is looked at in its place: a copy for each round of an outer loop would be slow.
    const { vertex: source, trail: way } = this.find(clause.source, scope);
    if (source?.shape() === undefined) return void (into.failed = true);
    if (source.shape() === "opaque")
      into.facts.push({ ...manner, shape: "opaque", trail: join(manner.trail, deepTrail(source)) });
    for (const key of source.keys()) {
      const element = source.get(key);
      if (element === undefined) continue;
      const trail = typeof key === "string" ? asKey(trailOf(element), key) : noTrail;
      const inner = scope.with(clause.value.name, element);
      next(inner.with(clause.key?.name, Vertex.of(data(key, { trail, weak: false }))), asDecider(way));
    }
  }
}

/** The manner of what is written as `value`, under `label`. */
function placed({ trail, weak }: Manner, value: ast.Expr, label?: Trail["place"]): Manner {
  const isBlock = value.kind === "struct" || value.kind === "list";
  return { trail: join({ place: (isBlock && label) || value, spans: label ? [label] : [] }, trail), weak };
}

/** A tag above a chain `a: b: c: 1` belongs to its innermost field. */
function markReplacing(vertex: Vertex, value: ast.Expr): void {
  const [link] = value.kind === "struct" && value.inside === undefined ? value.decls : [];
  const key = link?.kind === "field" ? keyOf(link.label) : undefined;
  if (link?.kind === "field" && key !== undefined) markReplacing(vertex.declare(key), link.value);
  else vertex.replaces = true;
}

function isKey(value: Json | undefined): value is Key {
  return typeof value === "string" || typeof value === "number";
}
