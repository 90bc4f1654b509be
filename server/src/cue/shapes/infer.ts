import type { MappedText } from "../../base/mapped-text";
import type { Span } from "../../base/span";
import { isHiddenLabel } from "../names";
import { type Binding, Scopes } from "../scopes";
import type * as ast from "../syntax/ast";
import { parseCue } from "../syntax/parser";
import { labelName } from "../syntax/tree";
import { onlyIf, unify, union } from "./combine";
import { contentOf, declaredShape, elementOf, memberOf } from "./members";
import {
  type Condition,
  type Declaration,
  isUnknown,
  type Member,
  type Scalar,
  type Shape,
  unknown,
  type Variant,
} from "./shape";

/** References are followed this far, which keeps a long chain of them off the stack. */
const maxDepth = 150;

const comparing = new Set(["==", "!=", "<", "<=", ">", ">=", "=~", "!~", "&&", "||"]);

/** What a piece of CUE uses without declaring it. */
export interface Outside {
  /** Where the text stands. */
  readonly source?: MappedText;
  field?(name: string): Member | undefined;
  package?(path: string): Shape | undefined;
  /** Adds to `a & b` what neither says, such as what a provider fills in. */
  refine?(conjunction: Shape): Shape;
}

export function shapeOfText(text: string): Shape {
  const shapes = new Shapes(text, parseCue(text));
  return shapes.of(shapes.file);
}

/** The shapes of the expressions in one piece of CUE. A cycle gives `unknown` where it closes. */
export class Shapes {
  readonly scopes: Scopes;
  private readonly known = new Map<ast.Node, Shape>();
  private readonly declarations = new Map<ast.Field, Declaration>();
  private readonly merged = new WeakMap<readonly ast.Field[], Declaration[]>();
  private depth = 0;

  constructor(
    private readonly text: string,
    readonly file: ast.SourceFile,
    private readonly outside: Outside = {},
  ) {
    this.scopes = new Scopes(file);
  }

  of(node: ast.Expr | ast.SourceFile): Shape {
    return this.remembered(node, () => this.infer(node));
  }

  /** The field that an expression refers to, if it is a reference, selector or index that names one. */
  referredTo(expression: ast.Expr): Member | undefined {
    switch (expression.kind) {
      case "identifier": {
        const binding = this.scopes.resolve(expression);
        if (!binding) return this.outside.field?.(expression.name);
        return binding.kind === "field" ? this.declaredBy(binding.field) : undefined;
      }
      case "selector":
        return memberOf(this.of(expression.target), labelName(expression.member) ?? "");
      case "index":
        return expression.index.kind === "string"
          ? memberOf(this.of(expression.target), expression.index.value)
          : undefined;
      default:
        return undefined;
    }
  }

  /** The field that this declares, with its other declarations. */
  declaredBy(field: ast.Field): Member {
    const fields = this.scopes.declarationsOf(field);
    const declarations =
      this.merged.get(fields) ??
      fields.map((each) => ({ ...this.declaration(each), conditions: this.conditionsOn(each) }));
    this.merged.set(fields, declarations);
    const shape = this.remembered(fields[0] ?? field, () => declaredShape(declarations));
    return { name: labelName(field.label) ?? this.source(field.label), declarations, shape };
  }

  ofBinding(binding: Binding): Shape {
    switch (binding.kind) {
      case "field":
        return this.declaredBy(binding.field).shape;
      case "let":
        return this.of(binding.clause.value);
      case "valueAlias":
        return this.of(binding.alias.value);
      case "labelAlias":
        return [{ kind: "string" }];
      case "loopValue":
        return contentOf(this.of(binding.clause.source));
      case "loopKey": {
        const kinds = new Set(this.of(binding.clause.source).map((variant) => variant.kind));
        return union([
          kinds.has("list") ? [{ kind: "int" }] : [],
          kinds.has("struct") ? [{ kind: "string" }] : [],
        ]);
      }
      case "import":
        return this.outside.package?.(binding.spec.path.value) ?? unknown;
    }
  }

  private remembered(node: ast.Node, infer: () => Shape): Shape {
    const known = this.known.get(node);
    if (known || this.depth >= maxDepth) return known ?? unknown;
    this.known.set(node, unknown);
    this.depth++;
    const shape = infer();
    this.depth--;
    this.known.set(node, shape);
    return shape;
  }

  private infer(node: ast.Expr | ast.SourceFile): Shape {
    switch (node.kind) {
      case "file":
      case "struct":
        return this.struct(node);
      case "list":
        return this.list(node);
      case "identifier":
        return this.reference(node);
      case "selector":
        return this.referredTo(node)?.shape ?? unknown;
      case "index":
        if (node.index.kind === "string") return this.referredTo(node)?.shape ?? unknown;
        return contentOf(this.of(node.target));
      case "slice":
        return this.of(node.target);
      case "parenthesised":
      case "alias":
        return this.of(node.value);
      case "call":
        return this.call(node);
      case "unary":
        return this.unary(node);
      case "binary":
        return this.binary(node);
      case "interpolation":
        return [{ kind: "string" }];
      case "string":
        return [node.bytes ? { kind: "bytes" } : { kind: "string", literal: node.value }];
      case "int":
      case "float":
      case "bool":
      case "null":
        return [{ kind: node.kind, literal: literalValue(node) }];
      case "bottom":
      case "missing":
        return unknown;
    }
  }

  private reference(reference: ast.Identifier): Shape {
    const { name } = reference;
    const binding = this.scopes.resolve(reference);
    if (!binding) return this.outside.field?.(name)?.shape ?? predeclared(name);
    const shape = this.ofBinding(binding);
    const [only] = shape;
    return name.startsWith("#") && shape.length === 1 && only?.kind === "struct"
      ? [{ ...only, name }]
      : shape;
  }

  private struct({ decls }: ast.SourceFile | ast.StructLiteral): Shape {
    const fields = new Map<string, Declaration[]>();
    const patterns: Declaration[] = [];
    const merged: Shape[] = [];
    for (const decl of decls) {
      if (decl.kind === "embedding") merged.push(this.of(decl.value));
      if (decl.kind === "comprehension") merged.push(onlyIf(this.conditionsOf(decl), this.of(decl.body)));
      if (decl.kind !== "field") continue;
      const name = labelName(decl.label);
      if (name === undefined) patterns.push(this.declaration(decl));
      else if (fields.has(name)) fields.get(name)?.push(this.declaration(decl));
      else fields.set(name, [this.declaration(decl)]);
    }
    const open = decls.some((decl) => decl.kind === "ellipsis");
    // Braces around nothing but an embedded value are that value, which need not be a struct.
    const isWrapper = fields.size + patterns.length === 0 && decls.some((decl) => decl.kind === "embedding");
    return unify(isWrapper ? merged : [[{ kind: "struct", fields, patterns, open }], ...merged]);
  }

  private declaration(field: ast.Field): Declaration {
    const { label } = field;
    const declaration = this.declarations.get(field) ?? {
      value: () => this.of(field.value),
      optional: field.marker === "?" || labelName(label) === undefined,
      doc: field.doc.map((comment) => comment.text.trim()),
      conditions: [],
      hidden: isHiddenLabel(label),
      matchesAll: label.kind === "list" && /^\[(\w+ ?= ?)?(string|_)\]$/.test(this.source(label)),
      syntax: field,
      source: this.outside.source,
    };
    this.declarations.set(field, declaration);
    return declaration;
  }

  /** The conditions between a field and the struct that it ends up in. */
  private conditionsOn(field: ast.Field): Condition[] {
    const conditions: Condition[] = [];
    let node = this.scopes.parentOf(field);
    for (; node && node.kind !== "field" && node.kind !== "list"; node = this.scopes.parentOf(node)) {
      if (node.kind === "comprehension") conditions.unshift(...this.conditionsOf(node));
    }
    return conditions;
  }

  private conditionsOf({ clauses }: ast.Comprehension): Condition[] {
    return clauses
      .filter((clause) => clause.kind === "if")
      .map(({ condition }) => ({ text: this.source(condition), equality: equalityIn(condition) }));
  }

  private list({ elements }: ast.ListLiteral): Shape {
    const values = elements.flatMap((element) => {
      if (element.kind === "ellipsis") return element.type ?? [];
      return element.kind === "comprehension" ? element.body : element;
    });
    const element = (): Shape => union(values.map((value) => this.of(value)));
    return [{ kind: "list", elements: values.length > 0 ? [element] : undefined }];
  }

  private call({ target, args }: ast.Call): Shape {
    if (target.kind === "selector")
      return this.of(target)[0]?.result?.(args.map((each) => this.of(each))) ?? unknown;
    const [argument] = args;
    if (!argument || target.kind !== "identifier" || this.scopes.resolve(target)) return unknown;
    if (target.name === "close") return this.of(argument);
    if (target.name === "or") return elementOf(this.of(argument));
    return target.name === "len" ? [{ kind: "int" }] : unknown;
  }

  private unary(unary: ast.Unary): Shape {
    const { operator, operand } = unary;
    const shape = this.of(operand);
    if (operator === "*") return shape.map((variant) => ({ ...variant, default: this.source(operand) }));
    if (operator === "!") return [{ kind: "bool" }];
    if (operator === "+") return shape;
    if (operator === "-") {
      return shape.map(({ kind, literal }) => ({
        kind,
        literal: typeof literal === "number" ? -literal : undefined,
      }));
    }
    const bounded = operator === "!=" ? "any" : (shape[0]?.kind ?? "any");
    return [
      {
        kind: bounded === "int" || bounded === "float" ? "number" : bounded,
        constraints: [this.source(unary)],
      },
    ];
  }

  private binary(binary: ast.Binary): Shape {
    if (comparing.has(binary.operator)) return [{ kind: "bool" }];
    const operands = operandsOf(binary);
    if (binary.operator === "|") return union(operands.map((operand) => this.of(operand)));
    if (binary.operator === "&") {
      const conjunction = unify(operands.map((operand) => this.conjunct(operand)));
      return this.outside.refine?.(conjunction) ?? conjunction;
    }
    if (binary.operator === "/") return [{ kind: "number" }];
    const variants = union(operands.map((operand) => this.of(operand)));
    return variants.map(({ kind, elements }): Variant => ({ kind, elements }));
  }

  /** A call that is unified with something, like `strings.MinRunes(1)`, is taken for a validator. */
  private conjunct(operand: ast.Expr): Shape {
    const shape = this.of(operand);
    return operand.kind === "call" && isUnknown(shape)
      ? [{ kind: "any", constraints: [this.source(operand)] }]
      : shape;
  }

  /** On one line. */
  private source({ start, end }: Span): string {
    return this.text
      .slice(start, end)
      .split("\n")
      .map((line) => line.trim())
      .join(" ");
  }
}

/** `a`, `b` and `c` of `a | b | c`. */
function operandsOf(binary: ast.Binary): ast.Expr[] {
  const operands: ast.Expr[] = [];
  let rest: ast.Expr = binary;
  for (; rest.kind === "binary" && rest.operator === binary.operator; rest = rest.left)
    operands.push(rest.right);
  return [rest, ...operands.reverse()];
}

function predeclared(name: string): Shape {
  const kind = (["bool", "int", "float", "number", "string", "bytes"] as const).find((each) => each === name);
  if (kind) return [{ kind }];
  if (/^(uint|rune|u?int(8|16|32|64|128))$/.test(name)) return [{ kind: "int", name }];
  return /^float(32|64)$/.test(name) ? [{ kind: "number", name }] : unknown;
}

/** Nothing for a number that JavaScript would not read exactly, such as `1Gi`. */
function literalValue(node: ast.Expr): Scalar | undefined {
  if (node.kind === "string") return node.value;
  if (node.kind === "bool") return node.text === "true";
  if (node.kind === "null") return null;
  if (node.kind !== "int" && node.kind !== "float") return undefined;
  const value = Number(node.text.replaceAll("_", ""));
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

function equalityIn(condition: ast.Expr): Condition["equality"] {
  if (condition.kind === "identifier") return { field: condition.name, value: true };
  if (condition.kind !== "binary" || condition.operator !== "==") return undefined;
  const value = literalValue(condition.right);
  const { left } = condition;
  return left.kind === "identifier" && value !== undefined ? { field: left.name, value } : undefined;
}
