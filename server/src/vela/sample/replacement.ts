/** Asks the template's own `parameter` for one value, where a guess from the syntax was refused. */
import { type Json, type JsonObject, type JsonPath, without } from "../../base/json";
import type { Cue, Value } from "../../cue/engine/engine";
import { Sampler } from "./sampler";
import { conjunctsOf } from "./scalars";
import { compileWith, type Subject } from "./trial";

export async function replacementFor(
  cue: Cue,
  { subject, properties, path }: { subject: Subject; properties: JsonObject; path: JsonPath },
): Promise<Json | undefined> {
  // The other properties stay, since a bound may refer to them. A list can only go whole.
  const entry = path.findIndex((step) => typeof step === "number");
  const root = await compileWith(
    cue,
    subject,
    without(properties, [entry < 0 ? path : path.slice(0, entry)]),
  );
  const { value: parameter } =
    root === undefined ? {} : await cue("lookup", { value: root, path: ["parameter"] });
  const value = parameter === undefined ? undefined : await constraintAt(cue, parameter, path);
  const sampler = new Sampler(cue, subject);
  return value === undefined ? undefined : sampler.sample({ value, path, showing: true });
}

async function constraintAt(cue: Cue, value: Value, [step, ...rest]: JsonPath): Promise<Value | undefined> {
  if (step === undefined) return value;
  const shape = await cue("inspect", { value, depth: 1 });
  const parts = shape.operator === "|" ? (shape.operands ?? []) : [shape, ...conjunctsOf(shape)];
  for (const { fields, items, rest: others } of parts) {
    const own =
      typeof step === "number" ? items?.[step] : fields?.find(({ name }) => name === step)?.constraint;
    const inner = own ?? others;
    if (inner) return constraintAt(cue, inner.value, rest);
  }
  return undefined;
}
