/** The checks of syntax that KubeVela makes on the status blocks of a definition's CUE form. */
import type { Span } from "../../base/span";
import { nearestTo } from "../../base/spelling";
import type { Decl, Expr, Field } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { fieldsNamed, labelName } from "../../cue/syntax/tree";
import type { StatusBlock } from "../model";

export const disableValidation = "@disableValidation()";

export interface Refusal {
  /** There is none when something is missing. */
  readonly span?: Span;
  readonly message: string;
}

const computed: readonly Expr["kind"][] = ["identifier", "selector", "call", "binary"];

const results = {
  healthPolicy: {
    field: "isHealth",
    type: "a boolean",
    forms: [...computed, "bool", "unary", "parenthesised"],
  },
  customStatus: {
    field: "message",
    type: "a string",
    forms: [...computed, "string", "interpolation", "parenthesised", "list", "index", "slice"],
  },
};

const detailForms = [
  ...computed,
  "string",
  "int",
  "float",
  "bool",
  "null",
  "unary",
  "interpolation",
  "index",
];

export function statusRefusals(block: StatusBlock, decls: readonly Decl[]): Refusal[] {
  if (block === "details") return decls.flatMap((decl) => detailRefusals(decl, decls));
  const { field, type, forms } = results[block];
  const value = findResult(decls, field)?.value;
  if (value === undefined)
    return [{ span: missingResult(block, decls).span, message: `${block} must set ${field}.` }];
  if (forms.includes(value.kind)) return [];
  return [{ span: value, message: `KubeVela refuses this form of ${field}; write ${type} expression.` }];
}

/**
 * Whether KubeVela refuses the `literal`, whose value is `text`, for the code that it makes of it. It decodes no
 * escape of a multi-line string, but then `\t` and `\\` in any string, even a second time.
 */
export function isMisread(block: StatusBlock, literal: string, text: string): boolean {
  const [, , code = text] = /^(#?)"""(.*)"""\1$/s.exec(literal) ?? [];
  const { decls, errors } = parseCue(code.replaceAll("\\t", "  ").replaceAll("\\\\", "\\"));
  return errors.length > 0 || statusRefusals(block, decls).length > 0;
}

/** Where to report that a block lacks its result: on a slip for its name, else on the first field. */
export function missingResult(
  block: keyof typeof results,
  decls: readonly Decl[],
): { field: string; span?: Span; slip: boolean } {
  const { field } = results[block];
  const labels = decls.flatMap((decl) => (decl.kind === "field" ? [decl.label] : []));
  const slip = labels.find(
    (label) => nearestTo(labelName(label) ?? "", [field]) ?? labelName(label) === "healthy",
  );
  const [first] = decls;
  return {
    field,
    span: slip ?? labels[0] ?? (first && { start: first.start, end: first.start + 1 }),
    slip: slip !== undefined,
  };
}

function findResult(decls: readonly Decl[], name: string): Field | undefined {
  const conditional = decls.flatMap((decl) =>
    decl.kind === "comprehension" && decl.clauses.some((clause) => clause.kind === "if")
      ? [decl.body.decls]
      : [],
  );
  return fieldsNamed(decls, name)[0] ?? conditional.map((body) => findResult(body, name)).find(Boolean);
}

function detailRefusals(decl: Decl, siblings: readonly Decl[]): Refusal[] {
  switch (decl.kind) {
    case "import":
    case "package":
      return [];
    case "field":
      return labelName(decl.label)?.startsWith("$") ? [] : valueRefusals(decl);
    case "comprehension":
      return decl.body.decls.flatMap((inner) =>
        inner.kind === "field" ? valueRefusals(inner) : misplaced(inner),
      );
    case "embedding":
      return embeddingRefusals(decl.value, siblings);
    default:
      return misplaced(decl);
  }
}

function embeddingRefusals(value: Expr, siblings: readonly Decl[]): Refusal[] {
  if (value.kind === "struct") {
    return value.decls.flatMap((decl) =>
      decl.kind === "comprehension" ? detailRefusals(decl, []) : misplaced(decl),
    );
  }
  if (value.kind !== "identifier" || !value.name.startsWith("$")) return misplaced(value);
  const embedded = fieldsNamed(siblings, value.name).findLast(
    (field) => field.value.kind === "struct",
  )?.value;
  const decls = embedded?.kind === "struct" ? embedded.decls : [];
  return decls.flatMap((decl) => (decl.kind === "field" ? valueRefusals(decl) : []));
}

function valueRefusals({ label, value }: Field): Refusal[] {
  if (detailForms.includes(value.kind)) return [];
  const message =
    "A detail must be a literal, a reference, a call, an operation or an interpolation. " +
    "Move this value into a field whose name starts with $.";
  return [{ span: label, message }];
}

function misplaced(span: Span): Refusal[] {
  const message =
    "details takes only fields, comprehensions of fields, and embedded fields that start with $.";
  return [{ span, message }];
}
