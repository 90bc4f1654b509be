/** Holds what is read from a call against what its action gives. */
import { nearestTo } from "../../../base/spelling";
import { dataMembersOf, memberOf } from "../../../cue/shapes/members";
import { literalsOf, type Shape } from "../../../cue/shapes/shape";
import type { Node, Selector } from "../../../cue/syntax/ast";
import { pickedName, referencesIn } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { listsField } from "../../shapes";
import { type Finding, relabelling, replacing } from "../rule";
import { isClosed } from "./call-inputs";
import { isProbed } from "./uses";

export function* resultFaults(unit: Unit): Iterable<Finding> {
  for (const node of referencesIn(unit)) {
    if (node.kind !== "selector") continue;
    const name = pickedName(node);
    if (name === undefined) continue;
    const fault = readOfCall(node, name, unit) ?? readOfReturns(node, name, unit);
    // To CUE a missing result is only not there yet. A test for it is false, and a branch fails only if it is taken.
    if (fault)
      yield { ...fault, severity: isProbed(node, unit) || isInBranch(node, unit) ? "warning" : "error" };
  }
}

function isInBranch(node: Node, unit: Unit): boolean {
  const parent = unit.shapes.scopes.parentOf(node);
  if (parent === undefined) return false;
  return (parent.kind === "comprehension" && parent.body === node) || isInBranch(parent, unit);
}

function isCall(shape: Shape): boolean {
  return shape.length === 1 && shape[0]?.fields?.has("#do") === true;
}

function readOfCall(node: Selector, name: string, unit: Unit): Finding | undefined {
  const call = unit.shapes.of(node.target);
  if (!isCall(call) || memberOf(call, name)) return undefined;
  const subject = unit.textOf(node.target);
  const [provider] = literalsOf(memberOf(call, "#provider")?.shape ?? []);
  if (name === "$returns" && (provider === "op" || provider === "ql")) {
    const fix = {
      title: "Remove $returns",
      edits: [{ span: { start: node.target.end, end: node.end }, text: "" }],
    };
    const message = `The actions of vela/${provider} have no $returns. Their results are fields of ${subject} itself.`;
    return { span: node.member, message, fixes: [fix] };
  }
  const returns = memberOf(call, "$returns");
  if (returns === undefined) return undefined;
  const isResult = listsField(returns.shape, name);
  const meant = isResult ? `$returns.${name}` : nearestTo(name, ["$returns"]);
  if (meant === undefined) return undefined;
  return {
    span: node.member,
    message: `${subject} has no ${name}. Did you mean ${meant}?`,
    fixes: [replacing(node.member, meant)],
  };
}

function readOfReturns({ target, member }: Selector, name: string, unit: Unit): Finding | undefined {
  if (
    target.kind !== "selector" ||
    pickedName(target) !== "$returns" ||
    !isCall(unit.shapes.of(target.target))
  )
    return undefined;
  const returns = unit.shapes.of(target);
  // Several handlers give an err that their action does not declare.
  if (!isClosed(returns) || memberOf(returns, name) || name === "err") return undefined;
  const names = dataMembersOf(returns).map((each) => each.name);
  const meant = nearestTo(name, names);
  const advice = meant ? `Did you mean ${meant}?` : `It has ${names.join(", ") || "nothing"}.`;
  return {
    span: member,
    message: `${unit.textOf(target)} has no ${name}. ${advice}`,
    fixes: meant ? [relabelling(member, meant)] : [],
  };
}
