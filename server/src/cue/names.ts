/** The names that are written in a piece of CUE, each with the part that it plays. */
import { importedName } from "./scopes";
import type { Identifier, ImportSpec, Label, Node, SourceFile, StringLiteral } from "./syntax/ast";
import { walk } from "./syntax/tree";

/** A `reference` is a bare name; a `member` follows a dot or stands in brackets. The others declare. */
export type NameRole = "reference" | "member" | "label" | "let" | "loop" | "alias" | "import";

export interface Name {
  readonly role: NameRole;
  /** Without quotes. For an import's path, the name that it brings into scope. */
  readonly text: string;
  readonly node: Identifier | StringLiteral;
  readonly parent: Node;
}

/** In the order of the text. */
export function namesIn(file: SourceFile): Name[] {
  const names: Name[] = [];
  walk(file, (node, parent) => {
    if (!parent || (node.kind !== "identifier" && node.kind !== "string")) return;
    const role = roleOf(node, parent);
    const written = node.kind === "identifier" ? node.name : node.value;
    const text = parent.kind === "importSpec" ? importedName(parent) : written;
    if (role && text !== "" && text !== "_") names.push({ role, text, node, parent });
  });
  return names;
}

function roleOf(node: Identifier | StringLiteral, parent: Node): NameRole | undefined {
  switch (parent.kind) {
    case "package":
      return undefined;
    case "importSpec":
      return node === (parent.alias ?? parent.path) ? "import" : undefined;
    case "field":
      if (node === parent.label) return "label";
      if (node === parent.alias) return "alias";
      break;
    case "let":
    case "alias":
      if (node === parent.name) return parent.kind;
      break;
    case "for":
      if (node !== parent.source) return "loop";
      break;
    case "selector":
      if (node === parent.member) return "member";
      break;
    case "index":
      if (node === parent.index && node.kind === "string") return "member";
      break;
  }
  return node.kind === "identifier" ? "reference" : undefined;
}

export function isDeclaration({ role }: Name): boolean {
  return role !== "reference" && role !== "member";
}

const keywords = new Set(["true", "false", "null", "for", "in", "if", "let", "import", "package"]);

/** Whether the text can stand without quotes wherever a name can. CUE reserves those that start with `__`. */
export function isPlainName(text: string): boolean {
  return /^(?!__|_$)(_?#)?[\p{L}_$][\p{L}\p{Nd}_$]*$/u.test(text) && !keywords.has(text);
}

/** Whether a regular field of this name needs no quotes. With `_` or `#` in front, it would be another field. */
export function isPlainLabel(name: string): boolean {
  return /^[\p{L}$][\p{L}\p{Nd}_$]*$/u.test(name);
}

/** `_a` and `#A` are not data. In quotes they are. */
export function isHiddenLabel(label: Label): boolean {
  return label.kind === "identifier" && /^[_#]/.test(label.name);
}

export function importsIn({ decls }: SourceFile): ImportSpec[] {
  return decls.flatMap((decl) => (decl.kind === "import" ? decl.specs : []));
}
