/** Takes from an input all that a failure does not need. */
import { completed } from "./complete";
import type { Plan } from "./plan";
import { isOmissible, type Slot } from "./slots";

type Test = (plan: Plan) => Promise<boolean>;

/** `plan` is completed and fails. The last one for which `fails` holds has no field or entry to spare. */
export async function shrink(root: Slot, plan: Plan, fails: Test): Promise<void> {
  // Taking a field away can bring forth those that are declared under its default.
  await shrunk(plan, (each) => fails(completed(root, each)));
}

async function shrunk(start: Plan, fails: Test): Promise<Plan> {
  let plan = start;
  const withFields = (fields: Iterable<readonly [Slot, Plan]>): Plan => ({
    ...plan,
    fields: new Map(fields),
  });
  const withEntries = (entries: readonly Plan[]): Plan => ({ ...plan, entries });

  const fields = [...(plan.fields ?? [])];
  const required = fields.filter(([slot]) => !isOmissible(slot));
  const optional = fields.filter(([slot]) => isOmissible(slot));
  const kept = await fewest(optional, (some) => fails(withFields([...required, ...some])));
  plan = withFields([...required, ...kept]);
  if (plan.entries) plan = withEntries(await fewest(plan.entries, (some) => fails(withEntries(some))));

  for (const [slot, inner] of plan.fields ?? []) {
    const replacing = (each: Plan): Plan => withFields([...(plan.fields ?? []), [slot, each]]);
    plan = replacing(await shrunk(inner, (each) => fails(replacing(each))));
  }
  for (const [index, inner] of (plan.entries ?? []).entries()) {
    const replacing = (each: Plan): Plan => withEntries((plan.entries ?? []).with(index, each));
    plan = replacing(await shrunk(inner, (each) => fails(replacing(each))));
  }
  return plan;
}

/** Drops all items at once, then halves, and so on down to single ones. */
async function fewest<T>(items: readonly T[], fails: (some: T[]) => Promise<boolean>): Promise<T[]> {
  let kept = [...items];
  const drop = async (part: readonly T[]): Promise<void> => {
    const rest = kept.filter((item) => !part.includes(item));
    if (await fails(rest)) kept = rest;
    else if (part.length > 1) {
      await drop(part.slice(0, part.length >> 1));
      await drop(part.slice(part.length >> 1));
    }
  };
  if (items.length > 0) await drop(items);
  return kept;
}
