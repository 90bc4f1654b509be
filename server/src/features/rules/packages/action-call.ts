/** A call of a provider's action, as far as its text tells. */
import { memberOf } from "../../../cue/shapes/members";
import type { Shape } from "../../../cue/shapes/shape";
import type { Expr, Field, Node } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import type { Unit } from "../../../vela/analysis/unit";
import { declarationOf } from "../../../vela/packages";
import { packageSetOf } from "../../../vela/packages/availability";
import { isAtLeast } from "../../../vela/version";
import type { Finding } from "../rule";
import type { MemberUse } from "./uses";

export interface ActionCall extends MemberUse {
  /** What the package declares. */
  readonly declared: Shape;
  readonly given: Given;
  /** It is unified with `&`, so that the action refuses what it does not declare. Embedding opens it. */
  readonly isClosed: boolean;
}

/** The fields that are written for one struct. */
export interface Given {
  readonly fields: readonly Field[];
  /** Nothing else can add to them. */
  readonly isComplete: boolean;
}

/** There is none for an external package, or in a release that the declarations do not describe. */
export function builtInAction(
  { path, name }: MemberUse,
  { place, environment }: Unit,
): ReturnType<typeof declarationOf> {
  const set = place && packageSetOf(place);
  return set && isAtLeast(environment.version, "1.10") ? declarationOf(set, path, name) : undefined;
}

export function actionCall(use: MemberUse, unit: Unit): ActionCall | undefined {
  const { scopes } = unit.shapes;
  const declared = unit.shapes.of(use.node);
  if (declared.length !== 1 || !memberOf(declared, "#do")) return undefined;

  let whole: Node = use.node;
  let isClosed = true;
  for (let parent = scopes.parentOf(whole); parent; parent = scopes.parentOf(whole)) {
    const struct: Node | undefined = parent.kind === "embedding" ? scopes.parentOf(parent) : undefined;
    if (struct?.kind === "struct") [whole, isClosed] = [struct, false];
    else if (parent.kind === "parenthesised" || (parent.kind === "binary" && parent.operator === "&"))
      whole = parent;
    else break;
  }
  const holder = scopes.parentOf(whole);
  // Repeats that name an action of their own are alternatives under some condition.
  const repeats =
    holder?.kind === "field" ? scopes.declarationsOf(holder).filter((each) => each !== holder) : [];
  const added = repeats.filter(
    (each) => each.value.kind === "struct" && scopes.parentOf(each) === (holder && scopes.parentOf(holder)),
  );
  const { fields, isComplete } = givenBy([whole, ...added.map(({ value }) => value)], use.node);
  const isFinal = holder?.kind === "field" && added.length === repeats.length && runsAsWritten(holder, unit);
  return { ...use, declared, isClosed, given: { fields, isComplete: isComplete && isFinal } };
}

/** The engine reports a call that fails on the label of its field. */
export function linkToCall({ node, name }: MemberUse, unit: Unit): Finding["related"] {
  let holder = unit.shapes.scopes.parentOf(node);
  while (holder?.kind === "binary") holder = unit.shapes.scopes.parentOf(holder);
  return holder?.kind === "field" && name.startsWith("#")
    ? [{ span: holder.label, message: "The call" }]
    : [];
}

/** Whether a field is evaluated where it stands, and is no model that something else fills in. */
function runsAsWritten(node: Node, unit: Unit): boolean {
  const parent = unit.shapes.scopes.parentOf(node);
  if (node.kind === "field" && (labelName(node.label)?.startsWith("#") ?? node.label.kind === "list"))
    return false;
  if (node.kind === "binary") {
    const isPlain = (operand: Expr): boolean =>
      operand.kind === "struct" || unit.textOf(operand).endsWith(".#Steps");
    if (node.operator !== "&" || ![node.left, node.right].every(isPlain)) return false;
  }
  const passes = ["field", "struct", "comprehension", "binary", "file"].includes(node.kind);
  return passes && (parent === undefined || runsAsWritten(parent, unit));
}

function givenBy(values: readonly Node[], action?: Node): Given {
  const fields: Field[] = [];
  let isComplete = true;
  const collect = (node: Node): void => {
    if (node.kind === "struct") node.decls.forEach(collect);
    else if (node.kind === "embedding" || node.kind === "parenthesised") collect(node.value);
    else if (node.kind === "comprehension") collect(node.body);
    else if (node.kind === "binary" && node.operator === "&") [node.left, node.right].forEach(collect);
    else if (node.kind === "field" && labelName(node.label) !== undefined) fields.push(node);
    else if (node !== action && !["let", "attribute", "ellipsis"].includes(node.kind)) isComplete = false;
  };
  values.forEach(collect);
  return { fields, isComplete };
}

export function named({ fields }: Given, name: string): Field[] {
  return fields.filter(({ label }) => labelName(label) === name);
}

export function givenFor(given: Given, name: string): Given {
  const inner = givenBy(named(given, name).map(({ value }) => value));
  return { fields: inner.fields, isComplete: given.isComplete && inner.isComplete };
}
