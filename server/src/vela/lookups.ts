/** The places where a template takes an entry from a map, as in `_sizes[parameter.size]`. */
import { Scopes } from "../cue/scopes";
import type { Expr, Index, Node, Selector, SourceFile, StructLiteral } from "../cue/syntax/ast";
import { fieldsNamed, labelName } from "../cue/syntax/tree";
import { isTested, pickedName, referencesIn, userOf } from "./analysis/references";

export interface Lookup {
  readonly map: Operand;
  readonly key: Operand;
  /** The template is prepared for it to find nothing. */
  readonly isGuarded: boolean;
  /** It stands under an `if` or a `for`. */
  readonly isConditional: boolean;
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
  /** It is some entry of a table of structs: the keys that all entries have, or else those of the first. */
  readonly likelyKeys?: readonly string[];
}

const longestChain = 30;

export function lookupsIn(syntax: SourceFile): Lookup[] {
  const scopes = new Scopes(syntax);
  return referencesIn({ syntax }).flatMap((node) =>
    node.kind === "identifier" ? [] : [lookupOf(node, syntax, scopes)],
  );
}

export function lookupOf(node: Selector | Index, syntax: SourceFile, scopes = new Scopes(syntax)): Lookup {
  const key = node.kind === "index" ? operandOf(node.index, syntax, scopes) : { text: pickedName(node) };
  return {
    map: operandOf(node.target, syntax, scopes),
    key,
    isGuarded: isGuarded(node, scopes),
    isConditional: isConditional(node, scopes),
  };
}

export function operandOf(start: Expr, syntax: SourceFile, scopes: Scopes): Operand {
  let steps = 0;

  /** Follows helpers, to an input or to what is written out. */
  function follow(expr: Expr): Expr | Entries | Pick<Operand, "property" | "context"> {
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
    if ("entries" in target) return { entries: target.entries.flatMap((each) => entriesOf(each, name)) };
    if (name === undefined) return "kind" in target ? { entries: entriesOf(target) } : {};
    if (!("kind" in target))
      return {
        property: target.property && [...target.property, name],
        context: target.context && [...target.context, name],
      };
    const [field, ...others] = target.kind === "struct" ? fieldsNamed(target.decls, name) : [];
    return field && others.length === 0 ? follow(field.value) : {};
  }

  const found = follow(start);
  if ("entries" in found) return { likelyKeys: likelyKeysOf(found) };
  if (!("kind" in found)) return found;
  if (found.kind === "string") return { text: found.value };
  return found.kind === "struct" ? { keys: keysOf(found) } : {};
}

/** What a computed key may pick from a table. */
interface Entries {
  readonly entries: readonly StructLiteral[];
}

function entriesOf(table: Expr, name?: string): StructLiteral[] {
  return (table.kind === "struct" ? table.decls : []).flatMap((decl) =>
    decl.kind === "field" &&
    decl.value.kind === "struct" &&
    (name === undefined || labelName(decl.label) === name)
      ? [decl.value]
      : [],
  );
}

function likelyKeysOf({ entries }: Entries): readonly string[] | undefined {
  const [first, ...others] = entries.map(keysOf);
  const shared = first?.filter((key) => others.every((keys) => keys?.includes(key)));
  return shared?.length ? shared : first;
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

function isConditional(node: Node, scopes: Scopes): boolean {
  const parent = scopes.parentOf(node);
  return parent !== undefined && (parent.kind === "comprehension" || isConditional(parent, scopes));
}
