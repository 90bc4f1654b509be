/** Formatting costs as much as a render, and of most templates it changes only the layout. */
import { applyEdits } from "../../base/edit";
import { encloses } from "../../base/span";
import { importedName } from "../../cue/scopes";
import type { Node } from "../../cue/syntax/ast";
import { labelName, walk } from "../../cue/syntax/tree";
import type { CueForm } from "../model";
import { templateFields } from "../read/cue-form";
import { hasPatchTags } from "./reformatting";

/** Whether `template` evaluates as its formatted text does. This lists all else that the formatter is known to do. */
export function formatsOnlyLayout({ syntax, source }: CueForm, template: string): boolean {
  if (syntax.errors.length > 0 || hasPatchTags(template)) return false;
  const parts = [...syntax.decls.filter(({ kind }) => kind === "import"), ...templateFields(syntax)];
  const nodes: Node[] = [];
  for (const part of parts) walk(part, (node) => nodes.push(node));
  // Only a comment above a field in braces is sure to break nothing.
  const decls = nodes.flatMap((node) => (node.kind === "struct" && node.inside ? node.decls : []));
  const docs = new Set([...parts, ...decls].flatMap((node) => (node.kind === "field" ? node.doc : [])));
  const comments = syntax.comments.filter((comment) => parts.some((part) => encloses(part, comment)));
  return (
    comments.every((comment) => docs.has(comment)) &&
    !nodes.some((node) => mayBeRewritten(node, source.text)) &&
    !mayHaveRefusedName(nodes)
  );
}

/** The file with its templates emptied. It stays the same while they are edited. */
export function frameOf({ syntax, source }: CueForm): string {
  const edits = templateFields(syntax).map(({ value }) => ({ span: value, text: "{}" }));
  return applyEdits(source.text, edits);
}

/** Only CUE's own parser knows these faults, and it would run with the formatter. */
function mayHaveRefusedName(nodes: readonly Node[]): boolean {
  const bound = nodes.flatMap((node) =>
    node.kind === "let" ? node.name.name : node.kind === "importSpec" ? importedName(node) : [],
  );
  const lets = new Set(nodes.flatMap((node) => (node.kind === "let" ? node.name.name : [])));
  return (
    new Set(bound).size < bound.length ||
    nodes.some((node) =>
      node.kind === "field"
        ? lets.has(labelName(node.label) ?? "")
        : node.kind === "identifier" && node.name.startsWith("__"),
    )
  );
}

function mayBeRewritten(node: Node, text: string): boolean {
  switch (node.kind) {
    case "field": {
      const { alias, label, value } = node;
      // A label that is a name loses its quotes, and `[string]: _` becomes `...`.
      if (label.kind === "string") return alias !== undefined || !/[-./]/.test(label.value);
      return (
        alias !== undefined || (label.kind === "list" && value.kind === "identifier" && value.name === "_")
      );
    }
    case "ellipsis":
      return node.type?.kind === "identifier" && node.type.name === "_";
    case "alias":
      return true;
    case "parenthesised":
      return node.value.kind === "parenthesised";
    case "import":
      return text.slice(node.start, node.end).includes(",");
    case "struct":
      // It moves `...` to the end, and may leave its comma behind.
      return node.decls.slice(0, -1).some(({ kind }) => kind === "ellipsis");
    case "binary":
      // `a < -1` may lose its space.
      return node.operator === "<" && node.right.kind === "unary";
    case "string":
    case "interpolation":
      return /[\n\uFEFF]/.test(text.slice(node.start, node.end));
    case "int":
    case "float":
      return !/^(0|[1-9]\d*)(\.\d+)?$/.test(node.text);
    case "unary":
      // Two signs may grow into one.
      return node.operator !== "*" && node.operand.kind === "unary";
    default:
      return false;
  }
}
