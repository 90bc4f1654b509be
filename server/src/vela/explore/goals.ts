/** What is worth trying: each choice that `parameter` offers, each side of each condition, and each risky read. */
import { isDeepStrictEqual } from "node:util";
import type { Location } from "../../base/span";
import type { Expr } from "../../cue/syntax/ast";
import { walk } from "../../cue/syntax/tree";
import { isTested, referencesIn } from "../analysis/references";
import type { Unit } from "../analysis/unit";
import { allOf, Conditions, type Goal, type Ways, waysAt } from "./conditions";
import { absent, equalTo, madeUp, packed, type Plan } from "./plan";
import { isFixed, isOmissible, isOptional, type Slot } from "./slots";
import type { Values } from "./values";

export async function choiceGoals(slots: readonly Slot[], values: Values): Promise<Goal[]> {
  const goals: Goal[] = [];
  for (const slot of slots.filter((each) => !isFixed(each))) {
    const plans: Plan[] = [];
    for (const form of slot.forms) {
      const { kind, literal } = form.variant;
      const fixed =
        kind === "bool" && literal === undefined ? [true, false] : await values.boundsOf(form.variant);
      plans.push(
        ...fixed.map((value) => (typeof value === "boolean" && equalTo(slot, value)) || { form, value }),
      );
      if (form.entry) plans.push({ form, entries: [{}, {}] }, { form, entries: [] });
      else if (kind !== "bool" || literal !== undefined) plans.push({ form });
    }
    goals.push(...waysAt(slot, ...plans, isOmissible(slot) ? absent : undefined));
  }
  return goals;
}

export interface BranchGoals {
  /** Of the whole `if` or `for`. */
  readonly location: Location;
  readonly taking: Ways;
  readonly skipping: Ways;
}

export function branchGoals(unit: Unit, slots: readonly Slot[]): BranchGoals[] {
  const conditions = new Conditions(unit, slots);
  const found: BranchGoals[] = [];
  walk(unit.syntax, (node) => {
    if (node.kind !== "comprehension") return;
    const skipping = node.clauses.flatMap((clause) =>
      clause.kind === "if"
        ? allOf(conditions.reaching(clause), conditions.making(clause.condition, false)).slice(0, 1)
        : [],
    );
    found.push({ location: unit.locate(node), taking: conditions.reaching(node.body), skipping });
  });
  return found;
}

/** A read that may find nothing, and an input that passes all the guards around it. */
export interface Risk extends Goal {
  /** Set if the input leaves out an optional field. */
  readonly unset?: { readonly slot: Slot; readonly text: string; readonly location: Location };
}

export function risksIn(unit: Unit, slots: readonly Slot[]): Risk[] {
  const conditions = new Conditions(unit, slots);
  const { scopes } = unit.shapes;
  const risking = (node: Expr, slot: Slot, ...plans: (Plan | undefined)[]): Ways =>
    allOf(waysAt(slot, ...plans), conditions.reaching(node));

  return referencesIn(unit).flatMap((node) => {
    if (isTested(scopes, node)) return [];
    const parent = scopes.parentOf(node);
    const isIndexed = parent?.kind === "index" && parent.target === node;
    const isDivisor =
      (parent?.kind === "binary" && parent.operator === "/" && parent.right === node) ||
      (parent?.kind === "call" &&
        parent.args[1] === node &&
        /^(div|mod|quo|rem)$/.test(unit.textOf(parent.target)));
    const isSplit =
      parent?.kind === "call" &&
      parent.args[0] === node &&
      unit.textOf(parent.target).startsWith("strings.Split") &&
      scopes.parentOf(parent)?.kind === "index";
    return conditions.slotsOf(node).flatMap((slot): Risk[] => {
      const unset = { slot, text: unit.textOf(node), location: unit.locate(node) };
      const lists = slot.forms.filter(({ entry }) => isIndexed && entry);
      return [
        ...risking(node, slot, isOptional(slot) ? absent : undefined).map((goal) => ({ ...goal, unset })),
        ...risking(node, slot, ...lists.map((form) => ({ form, entries: [] }))),
        ...risking(node, slot, isDivisor ? madeUp(equalTo(slot, 0)) : undefined),
        ...risking(node, slot, isSplit ? madeUp(equalTo(slot, "example")) : undefined),
      ];
    });
  });
}

/** Several goals that one input can meet. */
export interface Pack extends Goal {
  readonly goals: readonly Goal[];
}

/** Rendering is what takes time, so each goal joins the first pack that has room for it. */
export function packsOf(goals: readonly Goal[]): Pack[] {
  const packs: Pack[] = [];
  const join = (goal: Goal, pack: Pack, index: number): boolean => {
    const plan = isDeepStrictEqual(pack.context, goal.context) ? packed(pack.plan, goal.plan) : undefined;
    if (plan) packs[index] = { ...pack, plan, goals: [...pack.goals, goal] };
    return plan !== undefined;
  };
  for (const goal of goals)
    if (!packs.some((pack, index) => join(goal, pack, index))) packs.push({ ...goal, goals: [goal] });
  return packs;
}
