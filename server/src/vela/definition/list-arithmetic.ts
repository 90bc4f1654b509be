/**
 * Finds the `+` and `*` on lists that KubeVela 1.11 rewrites before it evaluates. It goes by names and
 * spelling, not by values, so it misses some and those fail; this misses the same ones.
 *
 * The pass of this name in github.com/kubevela/pkg is a later one that takes every `context.*` for a list,
 * and so breaks `context.appName + context.name`.
 */
import { applyEdits } from "../../base/edit";
import { importsIn } from "../../cue/names";
import type { Binary, Expr, Field, SourceFile } from "../../cue/syntax/ast";
import { walk } from "../../cue/syntax/tree";

export interface ListOperation {
  readonly node: Binary;
  /** The call of the package `list` that replaces it. */
  readonly call: string;
}

/** Whether a `+` or `*` stands between two things that are no strings. Most texts then need not be parsed. */
export function mayHaveListArithmetic(text: string): boolean {
  return /[^\s"|:/][ \t]*[+*](?!\s*")/.test(text);
}

export function listOperations(file: SourceFile, text: string): ListOperation[] {
  const operations: Binary[] = [];
  walk(file, (node) => {
    const isArithmetic = node.kind === "binary" && (node.operator === "+" || node.operator === "*");
    if (isArithmetic && node.left.kind !== "string" && node.right.kind !== "string") operations.push(node);
  });
  if (operations.length === 0) return [];
  const lists = listNames(file);
  const source = ({ start, end }: Expr): string => text.slice(start, end);
  const found: ListOperation[] = [];
  for (const node of operations) {
    if (node.start < (found.at(-1)?.node.end ?? 0)) continue;
    const joined = node.operator === "+" ? terms(node) : [];
    const repeated = repetition(node, lists);
    if (joined.length > 0 && joined.every((term) => isList(term, lists)))
      found.push({ node, call: `list.Concat([${joined.map(source).join(", ")}])` });
    else if (repeated) found.push({ node, call: `list.Repeat(${repeated.map(source).join(", ")})` });
  }
  return found;
}

export function withListCalls(file: SourceFile, text: string): string {
  const operations = listOperations(file, text);
  const rewritten = applyEdits(
    text,
    operations.map(({ node, call }) => ({ span: node, text: call })),
  );
  const isImported = importsIn(file).some(({ path }) => path.value === "list");
  return operations.length === 0 || isImported ? rewritten : `import "list"\n${rewritten}`;
}

/** `name` and `parent.name` for each field, anywhere, that is spelt as a list or computed from such. */
function listNames(file: SourceFile): Set<string> {
  const spellings: [string, Expr][] = [];
  walk(file, (node) => {
    if (node.kind !== "field" || node.label.kind !== "identifier") return;
    spellings.push([node.label.name, node.value]);
    const members =
      node.value.kind === "struct"
        ? node.value.decls.filter((decl): decl is Field => decl.kind === "field")
        : [];
    for (const { label, value } of members) {
      if (label.kind === "identifier") spellings.push([`${node.label.name}.${label.name}`, value]);
    }
  });
  const lists = new Set(spellings.filter(([, value]) => declaresList(value)).map(([name]) => name));
  const operations = spellings.filter(([, value]) => value.kind === "binary");
  for (let known = -1; known < lists.size;) {
    known = lists.size;
    for (const [name, value] of operations) if (givesList(value, lists)) lists.add(name);
  }
  return lists;
}

function declaresList(value: Expr): boolean {
  if (value.kind === "unary") return declaresList(value.operand);
  if (value.kind === "binary") return value.operator === "|" && [value.left, value.right].some(declaresList);
  return isList(value, new Set());
}

function givesList(value: Expr, lists: ReadonlySet<string>): boolean {
  if (value.kind !== "binary") return false;
  if (value.operator === "+") return isList(value.left, lists) && isList(value.right, lists);
  return repetition(value, lists) !== undefined;
}

/** `a`, `b` and `c` of `a + b + c`. */
export function terms(sum: Expr): Expr[] {
  return sum.kind === "binary" && sum.operator === "+" ? [...terms(sum.left), sum.right] : [sum];
}

/** The list, then the count. */
function repetition({ operator, left, right }: Binary, lists: ReadonlySet<string>): Expr[] | undefined {
  if (operator !== "*") return undefined;
  if (isList(left, lists) && isCount(right, lists)) return [left, right];
  return isCount(left, lists) && isList(right, lists) ? [right, left] : undefined;
}

function isList(value: Expr, lists: ReadonlySet<string>): boolean {
  if (value.kind === "call") return shortName(value.target)?.startsWith("list.") ?? false;
  return value.kind === "list" || lists.has(shortName(value) ?? "");
}

function isCount(value: Expr, lists: ReadonlySet<string>): boolean {
  if (value.kind === "unary") return isCount(value.operand, lists);
  return (
    value.kind === "int" || value.kind === "float" || (value.kind === "identifier" && !lists.has(value.name))
  );
}

/** `a` or `a.b`; nothing longer. */
function shortName(value: Expr): string | undefined {
  if (value.kind === "identifier") return value.name;
  if (value.kind !== "selector" || value.target.kind !== "identifier" || value.member.kind !== "identifier")
    return undefined;
  return `${value.target.name}.${value.member.name}`;
}
