/** The names in a file's code, and what each one directly stands for. */
import { Attached } from "../../base/attached";
import type { MappedText } from "../../base/mapped-text";
import { type Location, type Span, touches } from "../../base/span";
import { type Name, namesIn } from "../../cue/names";
import { type Binding, declaringName } from "../../cue/scopes";
import type { Declaration, Member } from "../../cue/shapes/shape";
import type { Expr } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import type { Unit } from "../../vela/analysis/unit";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { codeIn } from "./units";

export interface Occurrence extends Name {
  readonly unit: Unit;
}

/** Where a name is declared. */
export interface Origin {
  readonly source: MappedText;
  readonly span: Span;
}

const known = new Attached<Unit, Occurrence[]>();

/** The metadata's tree has the whole file, but the names in its template and status blocks are theirs. */
export function occurrencesIn(unit: Unit): readonly Occurrence[] {
  let found = known.get(unit);
  if (found === undefined) {
    const inner = unit.role === "metadata" ? [...unit.siblings.values()].filter((each) => each !== unit) : [];
    found = namesIn(unit.syntax)
      .filter(({ node }) => inner.every(({ code }) => code.fromFile(node.start) === undefined))
      .map((name) => ({ ...name, unit }));
    known.set(unit, found);
  }
  return found;
}

export function occurrenceAt(
  file: VelaFile,
  fileOffset: number,
  environment: Environment,
): Occurrence | undefined {
  for (const unit of codeIn(file, environment)) {
    const offset = unit.code.fromFile(fileOffset);
    if (offset === undefined) continue;
    const found = occurrencesIn(unit).findLast(({ node }) => touches(node, offset));
    if (found) return found;
  }
  return undefined;
}

export function locate({ unit, node }: Occurrence): Location {
  return unit.locate(node);
}

export function bindingOf({ unit, role, node }: Occurrence): Binding | undefined {
  return role === "reference" && node.kind === "identifier" ? unit.shapes.scopes.resolve(node) : undefined;
}

/** The field that the name declares or refers to. A variable or an alias is none. */
export function fieldOf(occurrence: Occurrence): Member | undefined {
  const { unit, role, node, parent, text } = occurrence;
  if (role === "label" && parent.kind === "field") return unit.shapes.declaredBy(parent);
  if (role === "member" && (parent.kind === "selector" || parent.kind === "index"))
    return unit.shapes.referredTo(parent);
  const member = role === "reference" ? unit.shapes.referredTo(node) : undefined;
  return member?.name === text ? member : undefined;
}

// A field that is declared and used many times would otherwise cost their product.
const knownLabels = new WeakMap<readonly Declaration[], Origin[]>();

/** There are none for what KubeVela, Kubernetes or CUE supplies, nor for what is not declared at all. */
export function originsOf(occurrence: Occurrence): readonly Origin[] {
  const { unit, role, node, text } = occurrence;
  const field = fieldOf(occurrence);
  if (field) {
    const labels = knownLabels.get(field.declarations) ?? labelsOf(field.declarations, text);
    knownLabels.set(field.declarations, labels);
    return labels;
  }
  if (role === "member") return [];
  const binding = bindingOf(occurrence);
  if (binding) return [{ source: unit.code, span: declaringName(binding, text) }];
  return role === "reference" ? [] : [{ source: unit.code, span: node }];
}

/** The labels that spell out the name. A pattern that merely admits it is left out. */
export function labelsOf(declarations: readonly Declaration[], name: string): Origin[] {
  return declarations.flatMap(({ syntax, source }) =>
    syntax && source && labelName(syntax.label) === name ? [{ source, span: syntax.label }] : [],
  );
}

/** The same for one place in a file, whichever tree it was parsed into. */
export function keyOf({ source, span }: Origin): string {
  // Texts without a file would all share their offsets.
  return `${source.uri || source.text.length} ${source.toFile(span.start)}`;
}

/** The `a` of `a.b["c"]`, and the names after it. */
export function chainOf(expression: Expr): { root: Expr; names: string[] } {
  const names: string[] = [];
  let root = expression;
  while (root.kind === "selector" || root.kind === "index") {
    const step = root.kind === "selector" ? root.member : root.index;
    names.unshift(root.kind === "selector" || step.kind === "string" ? nameOf(step) : "[]");
    root = root.target;
  }
  return { root, names };
}

function nameOf(step: Expr): string {
  return step.kind === "identifier" ? step.name : step.kind === "string" ? step.value : "";
}

/** The expression that ends with a use of a name. */
export function expressionOf({ role, node, parent }: Occurrence): Expr {
  return role === "member" && (parent.kind === "selector" || parent.kind === "index") ? parent : node;
}
