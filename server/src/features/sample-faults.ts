/** Tells a template's own faults from those of the values that were invented to evaluate it. */
import type { Problem } from "../base/problem";
import type { Node } from "../cue/syntax/ast";
import { children, pathTo } from "../cue/syntax/tree";
import { isReference, trailOf } from "../vela/analysis/references";
import type { Unit } from "../vela/analysis/unit";
import { takesUnlistedFields } from "./shapes";

/** What CUE says where another value of the same type could have done. */
const aboutValue =
  /error in call to|index out of range|division by zero|undefined field|conflicting values (true|false) and (true|false)/;

/** `units` are those of the definition that was evaluated, the inner ones first. */
export function isOwedToSample(units: readonly Unit[], { code, message, location }: Problem): boolean {
  if (code !== "evaluation-error" && code !== "status-error") return false;
  for (const unit of units) {
    const offset = unit.code.fromFile(location.span.start);
    if (offset !== undefined) return isAboutInput(unit, pathTo(unit.syntax, offset), message);
  }
  return false;
}

function isAboutInput(unit: Unit, path: readonly Node[], message: string): boolean {
  // Two sampled strings are often the same word, and so make one key of two.
  const labels = path.flatMap((node) => (node.kind === "field" ? [node.label] : []));
  if (message.includes("conflicting values") && readsInput(unit, labels.filter(isComputed))) return true;
  // The sample cannot know what an open `parameter` should hold.
  if (message.includes("unresolved disjunction")) return takesUnlistedFields(unit.parameter?.shape ?? []);

  const picks = path.filter((node) => node.kind === "selector" || node.kind === "index");
  if (/ does not exist\b|want list or struct/.test(message)) {
    const pick = picks.at(-1);
    const suspects = message.includes(" does not exist") ? picks.filter((each) => each === pick) : picks;
    return suspects.some(
      ({ target }) => takesUnlistedFields(unit.shapes.of(target)) && readsInput(unit, [target]),
    );
  }
  const statement = path.findLast(
    ({ kind }) => kind === "field" || kind === "let" || kind === "comprehension",
  );
  return (
    aboutValue.test(message) &&
    statement !== undefined &&
    readsInput(unit, [statement.kind === "field" ? statement.value : statement])
  );
}

function isComputed({ kind }: Node): boolean {
  return kind !== "identifier" && kind !== "list";
}

/** Directly, or through helpers and loops. A status block's objects are as Kubernetes has them, so no input. */
function readsInput(unit: Unit, starts: readonly Node[]): boolean {
  const { scopes } = unit.shapes;
  // A set's iterator also visits what is added on the way.
  const nodes = new Set(starts);
  for (const node of nodes) {
    const root = isReference(node) ? trailOf(unit, node)?.root : undefined;
    if (root === "parameter" || (root === "context" && !unit.isStatus)) return true;
    const binding = node.kind === "identifier" ? scopes.resolve(node) : undefined;
    if (binding?.kind === "field")
      for (const { value } of scopes.declarationsOf(binding.field)) nodes.add(value);
    if (binding && "clause" in binding) nodes.add(binding.clause);
    for (const child of node.kind === "selector" ? [node.target] : children(node)) nodes.add(child);
  }
  return false;
}
