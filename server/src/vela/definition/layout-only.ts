/** Formatting costs as much as a render, and of most templates it changes only the layout. */
import { encloses } from "../../base/span";
import type { Node } from "../../cue/syntax/ast";
import { labelName, walk } from "../../cue/syntax/tree";
import type { CueForm } from "../model";
import { templateFields } from "../read/cue-form";
import { hasPatchTags, sharesImportLine } from "./reformatting";

/** Whether `template` is sure to evaluate as its formatted text does. In doubt it is not. */
export function formatsOnlyLayout({ syntax, source }: CueForm, template: string): boolean {
  if (syntax.errors.length > 0 || hasPatchTags(template) || sharesImportLine.test(template)) return false;
  // `< -1` loses its space.
  if (/<\s*-/.test(template)) return false;
  const nodes: Node[] = [];
  const parts = [...syntax.decls.filter(({ kind }) => kind === "import"), ...templateFields(syntax)];
  for (const part of parts) walk(part, (node) => nodes.push(node));
  // Only a comment above a field is sure to break nothing.
  const docs = new Set(nodes.flatMap((node) => (node.kind === "field" ? node.doc : [])));
  const comments = syntax.comments.filter((comment) => parts.some((part) => encloses(part, comment)));
  return (
    comments.every((comment) => docs.has(comment)) &&
    !nodes.some((node) => mayBeRewritten(node, source.text)) &&
    !mayHaveRefusedName(nodes)
  );
}

/** Only CUE's own parser knows these faults, and it would run with the formatter. */
function mayHaveRefusedName(nodes: readonly Node[]): boolean {
  const lets = nodes.flatMap((node) => (node.kind === "let" ? node.name.name : []));
  const names = new Set(lets);
  return (
    names.size < lets.length ||
    nodes.some((node) =>
      node.kind === "field"
        ? names.has(labelName(node.label) ?? "")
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
    case "alias":
      return true;
    case "string":
    case "interpolation":
      return text.slice(node.start, node.end).includes("\n");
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
