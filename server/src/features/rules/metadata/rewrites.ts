/** What the two rules on syntax share: which code KubeVela 1.11 rewrites, and the fixes that make that needless. */
import { encloses } from "../../../base/span";
import type { Expr, Field, Identifier, Node } from "../../../cue/syntax/ast";
import { children, labelName } from "../../../cue/syntax/tree";
import { importsOf, isStatusStruct } from "../../../vela/analysis/imports";
import { identifiersIn, usesOf } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { listOperations, type ListOperation, terms } from "../../../vela/definition/list-arithmetic";
import { rewrittenLabel } from "../../../vela/definition/reformatting";
import { isAtLeast } from "../../../vela/version";
import { importEdit } from "../../imports";
import type { CodeFix } from "../rule";

export function isRewritten({ place, environment }: Unit): boolean {
  return isAtLeast(environment.version, "1.11") && ![undefined, "workflow-step", "addon"].includes(place);
}

export function rewrittenOperations(unit: Unit): ListOperation[] {
  return isRewritten(unit) ? listOperations(unit.syntax, unit.code.text) : [];
}

export function isList(value: Expr, { shapes }: Unit): boolean {
  return shapes.of(value).every(({ kind }) => kind === "list");
}

export function isNoList(value: Expr, { shapes }: Unit): boolean {
  return shapes.of(value).every(({ kind }) => kind !== "list" && kind !== "any");
}

/** The rewrite goes by names, and so takes a string for a list if a list elsewhere has the same name. */
export function isMistaken({ node }: ListOperation, unit: Unit): boolean {
  const areNoLists = (values: readonly Expr[]): boolean => values.every((each) => isNoList(each, unit));
  return areNoLists(node.operator === "+" ? terms(node) : [node.left, node.right]);
}

export function listCallAdvice(operation: ListOperation, unit: Unit): string {
  const need = isStatusStruct(unit) ? ", which only a block written as a string can import" : "";
  const isHidden = declarersAround(operation.node, "list", unit).length > 0;
  return `Use ${functionOf(operation.call)}${need}.${isHidden ? " The name list must not hide that package: quote it, or rename it." : ""}`;
}

function functionOf(call: string): string {
  return call.slice(0, call.indexOf("("));
}

/** There is none where `list` cannot be made to mean the package, or where a comment between the operands would be lost. */
export function listCallFixes({ node, call }: ListOperation, unit: Unit): CodeFix[] {
  const spec = importsOf(unit).find(({ path }) => path.value === "list");
  const name = spec?.alias?.name ?? "list";
  const imported = importEdit(unit, "list");
  const hiding = declarersAround(node, name, unit);
  const quotable = hiding
    .filter((each) => each.kind === "field")
    .filter((each) => !each.alias && usesOf(unit, each).length === 0);
  if ((!spec && !imported) || quotable.length < hiding.length) return [];
  // KubeVela's formatter keeps the quotes of only the innermost.
  if (nodesAround(node, unit).filter((scope) => hasLabel(scope, name)).length > 1) return [];
  if (unit.textOf(node).split("//").length > call.split("//").length) return [];
  const quotes = quotable.map(({ label }) => ({ span: label, text: `"${name}"` }));
  return [
    {
      title: `Use ${functionOf(call)}`,
      edits: [...quotes, { span: node, text: name + call.slice("list".length) }],
      fileEdits: imported && [imported],
    },
  ];
}

/** The rewrite writes `list.Concat` whatever `list` means there. A CUE file has lost its needless quotes by then. */
export function isShadowed({ node }: ListOperation, unit: Unit): boolean {
  const losesQuotes = (scope: Node): boolean =>
    unit.role === "template" &&
    unit.definition?.form.language === "cue" &&
    hasLabel(scope, "list") &&
    !identifiersIn(unit).some((each) => each.name === "list" && encloses(scope, each));
  return declarersAround(node, "list", unit).length > 0 || nodesAround(node, unit).some(losesQuotes);
}

function hasLabel(scope: Node, name: string): boolean {
  return children(scope).some(
    (each) => each.kind === "field" && !each.alias && labelName(each.label) === name,
  );
}

function nodesAround(node: Node, unit: Unit): Node[] {
  const parent = unit.shapes.scopes.parentOf(node);
  return parent ? [parent, ...nodesAround(parent, unit)] : [];
}

function declarersAround(node: Node, name: string, unit: Unit): Node[] {
  const declares = (each: Node): boolean => {
    const names =
      each.kind === "field"
        ? [each.alias, each.label]
        : each.kind === "let"
          ? [each.name]
          : each.kind === "for"
            ? [each.key, each.value]
            : [];
    return names.some((declared) => declared?.kind === "identifier" && declared.name === name);
  };
  return nodesAround(node, unit).flatMap((each) => children(each).filter(declares));
}

export function isErrorField(node: Node): node is Field {
  return node.kind === "field" && node.label.kind === "identifier" && node.label.name === rewrittenLabel;
}

/** The references that quoting a field's label `error` would cut off from it. */
export function errorReferences(field: Field, unit: Unit): Identifier[] {
  const { scopes } = unit.shapes;
  return identifiersIn(unit).filter((reference) => {
    const binding = reference.name === rewrittenLabel ? scopes.resolve(reference) : undefined;
    return (
      binding?.kind === "field" &&
      isErrorField(binding.field) &&
      scopes.declarationsOf(field).includes(binding.field)
    );
  });
}
