/** Operators, interpolations and calls, for the tracer. */
import { type Json, stringifyJson } from "../../../base/json";
import type { Code } from "../../../cue/engine/code";
import { importsIn } from "../../../cue/names";
import { importedName } from "../../../cue/scopes";
import type * as ast from "../../../cue/syntax/ast";
import { interpolate, operate } from "./operations";
import { asOperand, join } from "./trail";
import { addChild, data, deepTrail, opaque, refer, reference, trailOf } from "./values";
import type { Manner, Vertex } from "./vertex";

/** The engine's results, by the text of a file that has the question as its field `answer`. */
export type Answers = ReadonlyMap<string, Json | undefined>;

type Evaluate = (operand: ast.Expr) => Vertex;

/**
 * What is not plain to compute, such as `strings.Split("a,b", ",")`, becomes a question for the engine, and is
 * opaque until a later tracing has the answer.
 */
export class Computer {
  readonly questions = new Set<string>();
  private readonly imports: Map<string, string>;

  constructor(
    private readonly code: Code,
    private readonly answers: Answers,
  ) {
    this.imports = new Map(importsIn(code.syntax).map((spec) => [importedName(spec), spec.path.value]));
  }

  compute(into: Vertex, node: ast.Expr, evaluate: Evaluate, manner: Manner): void {
    const from = (operands: readonly ast.Expr[], result: (...values: Json[]) => Json | undefined): void =>
      derive(into, operands.map(evaluate), manner, result);
    switch (node.kind) {
      case "interpolation":
        return from(node.expressions, (...values) => interpolate(this.code.text, node, values));
      case "call":
        return this.call(into, node, node.args.map(evaluate), manner);
      case "slice": {
        const list = evaluate(node.target);
        const [low, high] = [node.low, node.high].map((bound) => bound && Number(evaluate(bound).json()));
        return fill(into, elementsOf(list).slice(low, high), [list], manner);
      }
      case "unary":
        if (node.operator === "!") return from([node.operand], (value) => !value);
        if (/^[-+]$/.test(node.operator))
          return from([node.operand], (value) => this.apply(node.operator, 0, value));
        return void into.tests.push((value) => {
          const bound = evaluate(node.operand).json();
          return bound === undefined || this.apply(node.operator, value, bound) !== false;
        });
      case "binary": {
        const tested = node.right.kind === "bottom" ? node.left : node.left.kind === "bottom" && node.right;
        if (tested) return testBottom(into, evaluate(tested), node.operator === "!=", manner);
        const compared = node.right.kind === "null" && /^[!=]=$/.test(node.operator) && evaluate(node.left);
        // What a list or a struct holds has no say in that it is not null.
        if (compared && ["list", "struct"].includes(compared.shape() ?? ""))
          return data(node.operator === "!=", manner).apply(into, after(manner, compared));
        return from([node.left, node.right], (left, right) => this.apply(node.operator, left, right));
      }
      default:
        return opaque(manner).apply(into, manner);
    }
  }

  private apply(operator: string, left: Json, right: Json): Json | undefined {
    const plain = operate(operator, left, right);
    return plain ?? this.ask(`answer: ${stringifyJson(left)} ${operator} ${stringifyJson(right)}`);
  }

  private call(into: Vertex, { target }: ast.Call, args: readonly Vertex[], manner: Manner): void {
    const qualifier = target.kind === "selector" && target.target.kind === "identifier" && target.target.name;
    const path = qualifier ? this.imports.get(qualifier) : undefined;
    const name = this.code.text.slice(
      (target.kind === "selector" ? target.member : target).start,
      target.end,
    );
    const [first, second] = args;
    // These move values without changing them, so each keeps its own origin.
    switch (first?.shape() !== "opaque" && (path ? `${path}.${name}` : name)) {
      case "close":
        return first && refer(into, first, manner);
      case "and":
        return elementsOf(first).forEach((element) => refer(into, element, manner));
      case "list.Concat":
        return fill(into, elementsOf(first).flatMap(elementsOf), elementsOf(first), manner);
      case "list.FlattenN":
        return fill(into, flatten(elementsOf(first), Number(second?.json())), elementsOf(first), manner);
      case "len":
        if (first === undefined || first.shape() === "scalar" || first.shape() === undefined) break;
        return data(first.keys().length, manner).apply(into, after(manner, first));
    }
    const callee = path ? `import p ${JSON.stringify(path)}\nanswer: p.${name}` : `answer: ${name}`;
    derive(into, args, manner, (...values) => this.ask(`${callee}(${stringifyJson(values).slice(1, -1)})`));
  }

  private ask(question: string): Json | undefined {
    if (!this.answers.has(question)) this.questions.add(question);
    return this.answers.get(question);
  }
}

/** A value that is made of all its operands. */
function derive(
  into: Vertex,
  operands: readonly Vertex[],
  { trail, weak }: Manner,
  result: (...values: Json[]) => Json | undefined,
): void {
  if (operands.some(isBottom)) return void (into.failed = true);
  const values = operands.map((operand) => operand.json());
  const value = values.every((each) => each !== undefined) ? result(...values) : undefined;
  const manner = { trail: join(trail, ...operands.map((operand) => asOperand(deepTrail(operand)))), weak };
  (value === undefined ? opaque(manner) : data(value, manner)).apply(into, manner);
}

function isBottom(vertex: Vertex): boolean {
  return vertex.actual === undefined && (vertex.shape() === undefined || vertex.conflicts(0));
}

function testBottom(into: Vertex, tested: Vertex, wantsValue: boolean, manner: Manner): void {
  const exists = !isBottom(tested);
  const how = exists ? after(manner, tested) : manner;
  (tested.shape() === "opaque" ? opaque(how) : data(exists === wantsValue, how)).apply(into, how);
}

function after({ trail, weak }: Manner, operand: Vertex): Manner {
  return { trail: join(trail, asOperand(trailOf(operand))), weak };
}

function elementsOf(list: Vertex | undefined): Vertex[] {
  return list?.keys().flatMap((key) => list.get(key) ?? []) ?? [];
}

function flatten(elements: readonly Vertex[], depth: number): Vertex[] {
  return elements.flatMap((element) =>
    depth !== 0 && element.shape() === "list" ? flatten(elementsOf(element), depth - 1) : [element],
  );
}

/** A list of `elements`, which were taken from `sources`. */
function fill(into: Vertex, elements: readonly Vertex[], sources: readonly Vertex[], manner: Manner): void {
  if (sources.some((source) => source.shape() === "opaque"))
    return derive(into, sources, manner, () => undefined);
  into.facts.push({ shape: "list", ...manner });
  for (const [index, element] of elements.entries()) addChild(into, index, reference(element, manner));
}
