/** The places where a template takes an entry from a map, as in `_sizes[parameter.size]`. */
import { Scopes } from "../cue/scopes";
import type { Expr, Index, Node, Selector, SourceFile, StructLiteral } from "../cue/syntax/ast";
import { fieldsNamed, labelName } from "../cue/syntax/tree";
import { isTested, pickedName, referencesIn, userOf } from "./analysis/references";

export interface Lookup {
  readonly node: Selector | Index;
  readonly map: Operand;
  readonly key: Operand;
  /** The template is prepared for it to find nothing. */
  readonly isGuarded: boolean;
}

/** What is known of it. At most one is set. */
export interface Operand {
  /** Its path below `parameter`. */
  readonly property?: readonly string[];
  /** Its path below `context`. */
  readonly context?: readonly string[];
  /** It is this string. */
  readonly text?: string;
  /** It is a struct that is written out, with just these fields. */
  readonly keys?: readonly string[];
}

const longestChain = 30;

export function lookupsIn(syntax: SourceFile): Lookup[] {
  const scopes = new Scopes(syntax);
  return referencesIn({ syntax }).flatMap((node) =>
    node.kind === "identifier" ? [] : [lookupOf(node, syntax, scopes)],
  );
}

export function lookupOf(node: Selector | Index, syntax: SourceFile, scopes = new Scopes(syntax)): Lookup {
  let steps = 0;

  /** Follows helpers, to an input or to what is written out. */
  function follow(expr: Expr): Expr | Pick<Operand, "property" | "context"> {
    if (++steps > longestChain) return {};
    if (expr.kind === "parenthesised") return follow(expr.value);
    if (expr.kind === "identifier") {
      const binding = scopes.resolve(expr);
      if (!binding || (binding.kind === "field" && scopes.parentOf(binding.field) === syntax)) {
        if (expr.name === "parameter") return { property: [] };
        if (expr.name === "context") return { context: [] };
      }
      if (binding?.kind === "let") return follow(binding.clause.value);
      const isOnly = binding?.kind === "field" && scopes.declarationsOf(binding.field).length === 1;
      return isOnly ? follow(binding.field.value) : {};
    }
    if (expr.kind !== "selector" && expr.kind !== "index") return expr;
    const [name, target] = [pickedName(expr), follow(expr.target)];
    if (name === undefined) return {};
    if (!("kind" in target))
      return {
        property: target.property && [...target.property, name],
        context: target.context && [...target.context, name],
      };
    const [field, ...others] = target.kind === "struct" ? fieldsNamed(target.decls, name) : [];
    return field && others.length === 0 ? follow(field.value) : {};
  }

  function operandOf(expr: Expr): Operand {
    const found = follow(expr);
    if (!("kind" in found)) return found;
    if (found.kind === "string") return { text: found.value };
    return found.kind === "struct" ? { keys: keysOf(found) } : {};
  }

  const key = node.kind === "index" ? operandOf(node.index) : { text: pickedName(node) };
  return { node, map: operandOf(node.target), key, isGuarded: isGuarded(node, scopes) };
}

const knownKeys = new WeakMap<StructLiteral, string[] | undefined>();

function keysOf(struct: StructLiteral): string[] | undefined {
  if (!knownKeys.has(struct)) {
    const names = struct.decls.map((decl) => (decl.kind === "field" ? labelName(decl.label) : undefined));
    const isListed = names.every((name) => name !== undefined);
    knownKeys.set(struct, isListed ? [...new Set(names.filter((name) => !/^[_#]/.test(name)))] : undefined);
  }
  return knownKeys.get(struct);
}

function isGuarded(node: Node, scopes: Scopes): boolean {
  const user = userOf(scopes, node);
  const isAlternative =
    (user?.kind === "binary" && user.operator === "|") || (user?.kind === "unary" && user.operator === "*");
  return isAlternative || isTested(scopes, node);
}
