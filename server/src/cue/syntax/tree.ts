import { touches } from "../../base/span";
import type { Decl, Field, Label, Node, SourceFile } from "./ast";

/** The name that a label spells out. A pattern or a computed label has none. */
export function labelName(label: Label): string | undefined {
  if (label.kind === "identifier") return label.name;
  return label.kind === "string" ? label.value : undefined;
}

export function fieldsNamed(decls: readonly Decl[], name: string): Field[] {
  return decls.filter((decl): decl is Field => decl.kind === "field" && labelName(decl.label) === name);
}

/** In the order of the text. */
export function children(node: Node): readonly Node[] {
  switch (node.kind) {
    case "file":
    case "struct":
      return node.decls;
    case "package":
      return [node.name];
    case "import":
      return node.specs;
    case "importSpec":
      return present(node.alias, node.path);
    case "field":
      return [...present(node.alias, node.label, node.value), ...node.attributes];
    case "let":
    case "alias":
      return [node.name, node.value];
    case "embedding":
    case "parenthesised":
      return [node.value];
    case "comprehension":
      return [...node.clauses, node.body];
    case "for":
      return present(node.key, node.value, node.source);
    case "if":
      return [node.condition];
    case "ellipsis":
      return present(node.type);
    case "interpolation":
      return node.expressions;
    case "list":
      return node.elements;
    case "selector":
      return [node.target, node.member];
    case "index":
      return [node.target, node.index];
    case "slice":
      return present(node.target, node.low, node.high);
    case "call":
      return [node.target, ...node.args];
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "attribute":
    case "identifier":
    case "string":
    case "int":
    case "float":
    case "bool":
    case "null":
    case "bottom":
    case "missing":
      return [];
  }
}

/** The nodes that a cursor touches, outermost first. */
export function pathTo(file: SourceFile, offset: number): Node[] {
  const path: Node[] = [];
  let node: Node | undefined = file;
  while (node) {
    path.push(node);
    const touched: Node[] = children(node).filter((child) => touches(child, offset));
    // Where two meet, the second wins, unless it is absent or the body of a clause that is still being typed.
    node = touched.findLast((child) => child.start < child.end && child.kind !== "struct") ?? touched[0];
  }
  return path;
}

/** Visits a node and all below it, parents first. */
export function walk(node: Node, visit: (node: Node, parent?: Node) => void, parent?: Node): void {
  visit(node, parent);
  for (const child of children(node)) walk(child, visit, node);
}

function present(...nodes: (Node | undefined)[]): Node[] {
  return nodes.filter((node) => node !== undefined);
}
