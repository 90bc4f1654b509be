/** What some properties are to be like. A plan says only what matters to it, so that many fit in one input. */
import type { Json } from "../../base/json";
import type { Scalar } from "../../cue/shapes/shape";
import { defaultForm, type Form, isOptional, nameOf, type Slot } from "./slots";

export interface Plan {
  readonly isAbsent?: boolean;
  readonly form?: Form;
  /** Without one, a scalar gets a made-up value. */
  readonly value?: Json;
  /** The definition does not name `value`, and any other like it would do. */
  readonly isMadeUp?: boolean;
  readonly fields?: ReadonlyMap<Slot, Plan>;
  /** Of a list or a map. None at all means that it is empty. */
  readonly entries?: readonly Plan[];
}

export const absent: Plan = { isAbsent: true };

/** A list takes up to this many entries, one for each plan that the others contradict. */
const longestList = 4;

/** The plan for all properties in which `slot` follows `plan`. There is none if the slot cannot exist. */
export function planAt(slot: Slot, plan: Plan | undefined): Plan | undefined {
  if (slot.parent === undefined || plan === undefined) return plan;
  const { form } = slot.parent;
  if (form.entry === slot) return planAt(slot.parent.slot, { form, entries: [plan] });
  const fields = new Map([[slot, plan]]);
  for (const { equality } of slot.conditions) {
    const sibling = form.fields.find((each) => nameOf(each) === equality?.field);
    const wanted = equality && sibling && equalTo(sibling, equality.value);
    if (sibling && wanted === undefined) return undefined;
    if (sibling && wanted) fields.set(sibling, wanted);
  }
  return planAt(slot.parent.slot, { form, fields });
}

/** The plan that gives a slot this value, if its type allows it. */
export function equalTo({ forms }: Slot, value: Scalar): Plan | undefined {
  const literal = forms.find(({ variant }) => variant.literal === value);
  if (literal) return { form: literal, value };
  const kinds = value === null ? ["null"] : typeof value === "boolean" ? ["bool"] : [typeof value];
  if (typeof value === "number") kinds.push(Number.isInteger(value) ? "int" : "float");
  const form = forms.find(
    ({ variant: { kind, literal } }) => literal === undefined && (kind === "any" || kinds.includes(kind)),
  );
  return form && { form, value };
}

export function madeUp(plan: Plan | undefined): Plan | undefined {
  return plan && { ...plan, isMadeUp: plan.form?.variant.literal === undefined };
}

/** What a template reads in a slot that follows this plan, if that is a known scalar. */
export function scalarOf(slot: Slot, plan: Plan | undefined): Json | undefined {
  if (plan && !plan.isAbsent) return plan.value === undefined ? plan.form?.variant.literal : plan.value;
  return isOptional(slot) ? undefined : defaultForm(slot)?.variant.literal;
}

/** Both plans, about the same entry of each list. */
export function both(a: Plan, b: Plan): Plan | undefined {
  return merged(a, b, false);
}

/** Both plans, with more entries in a list where they disagree about one. */
export function packed(a: Plan, b: Plan): Plan | undefined {
  return merged(a, b, true);
}

function merged(a: Plan, b: Plan, mayGrow: boolean): Plan | undefined {
  if (a.isAbsent || b.isAbsent) return a.isAbsent && b.isAbsent ? a : undefined;
  if (differ(a.form, b.form) || differ(a.value, b.value)) return undefined;
  const fields = new Map(a.fields);
  for (const [slot, plan] of b.fields ?? []) {
    const other = fields.get(slot);
    const joined = other ? merged(other, plan, mayGrow) : plan;
    if (joined === undefined) return undefined;
    fields.set(slot, joined);
  }
  const entries =
    a.entries && b.entries ? mergedEntries(a.entries, b.entries, mayGrow) : (a.entries ?? b.entries);
  if (a.entries && entries === undefined) return undefined;
  const { value, isMadeUp } = a.value === undefined ? b : a;
  return { form: a.form ?? b.form, value, isMadeUp, fields, entries };
}

function mergedEntries(a: readonly Plan[], b: readonly Plan[], mayGrow: boolean): Plan[] | undefined {
  if ((a.length === 0) !== (b.length === 0)) return undefined;
  const entries = [...a];
  let next = 0;
  for (const plan of b) {
    let joined: Plan | undefined;
    for (; joined === undefined && next < longestList; next++) {
      const other = entries[next];
      joined = other ? merged(other, plan, mayGrow) : plan;
      if (joined) entries[next] = joined;
      else if (!mayGrow) return undefined;
    }
    if (joined === undefined) return undefined;
  }
  return entries;
}

function differ<T>(a: T | undefined, b: T | undefined): boolean {
  return a !== undefined && b !== undefined && a !== b;
}
