/** Decides all that a plan leaves open. */
import { type Plan, scalarOf } from "./plan";
import { defaultForm, type Form, isFixed, isOmissible, nameOf, type Slot } from "./slots";

/** Gives a whole number from 0 up to, but without, `limit`. */
export type Random = (limit: number) => number;

export interface Taste {
  /** Slots to give wherever they can stand, even against the plan. */
  readonly needed?: ReadonlySet<Slot>;
  /** Without it, as little as possible is given. */
  readonly random?: Random;
}

/** In the result, each value that is given has a form, and nothing else is mentioned. */
export function completed(slot: Slot, plan: Plan, taste: Taste = {}): Plan {
  const { random, needed } = taste;
  const form = plan.form ?? (random ? slot.forms[random(slot.forms.length)] : plainForm(slot));
  if (form === undefined || plan.value !== undefined) return { ...plan, form };
  if (form.variant.kind === "bool")
    return { form, value: form.variant.literal ?? (!random || random(2) === 0) };

  const fields = new Map<Slot, Plan>();
  const holds = ({ conditions }: Slot): boolean =>
    conditions.every(({ equality }) => {
      const sibling = form.fields.find((each) => nameOf(each) === equality?.field);
      return sibling === undefined || scalarOf(sibling, fields.get(sibling)) === equality?.value;
    });
  // A condition is about a sibling, which has to be decided first.
  for (const field of form.fields.toSorted((a, b) => a.conditions.length - b.conditions.length)) {
    const wish = plan.fields?.get(field);
    const isWished = wish ? !wish.isAbsent : !isFixed(field) && random?.(2) === 0;
    // A constant tells the alternatives of a struct apart.
    const isTag = slot.forms.length > 1 && isFixed(field) && field.forms[0]?.variant.literal !== undefined;
    if (holds(field) && (isWished || isTag || needed?.has(field) || !isOmissible(field)))
      fields.set(field, completed(field, wish?.isAbsent ? {} : (wish ?? {}), taste));
  }
  const { entry } = form;
  const usual = random ? random(3) : Number(form.fields.length === 0);
  const wished = plan.entries ?? Array.from({ length: usual }, (): Plan => ({}));
  return { form, fields, entries: entry && wished.map((each) => completed(entry, each, taste)) };
}

/** To give a slot its default, or `null`, would be like leaving it out. */
function plainForm(slot: Slot): Form | undefined {
  const { forms } = slot;
  const preferred = defaultForm(slot);
  if (preferred?.variant.kind === "struct") return preferred;
  return forms.find((form) => form !== preferred && form.variant.kind !== "null") ?? forms[0];
}

/** Mulberry32, which is all that a reproducible choice needs. */
export function randomFrom(seed: number): Random {
  let state = seed;
  return (limit) => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) % limit;
  };
}
