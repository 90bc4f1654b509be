/** A definition's own word on live objects: its `healthPolicy`, `customStatus` and `details`. */
import { type Json, type JsonObject, stringAt, valueAt } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { Code } from "../../cue/engine/code";
import { EngineFailure } from "../../cue/engine/engine";
import type { Evaluator } from "../../cue/engine/evaluator";
import { hideSecrets } from "../../features/hide-secrets";
import { type Resource, type StatusBlock, statusBlocks } from "../../vela/model";
import { readableBy } from "../../vela/reads";
import type { Status } from "../../vela/status/evaluate";
import { statusOf } from "../../vela/status/status";

export interface Judgement extends Status {
  /** The errors that the controller would swallow. */
  readonly faults: readonly string[];
}

const codes = new WeakMap<object, Partial<Record<StatusBlock, Code>>>();

/** There is none if the blocks run away. They can repeat any secret that they are given, which is then hidden. */
export async function judge(
  evaluator: Evaluator,
  definition: Json,
  context: JsonObject,
  properties: JsonObject | undefined,
): Promise<Judgement | undefined> {
  const judgement = await evaluate(evaluator, definition, context, properties);
  if (judgement === undefined) return undefined;
  const { message, details, faults } = judgement;
  const texts = { message, details: { ...details }, faults: [...faults] };
  if (message === "" && faults.length === 0 && Object.keys(details).length === 0) return judgement;
  return { ...judgement, ...(hideSecrets(texts, [context, properties ?? null]).value as typeof texts) };
}

async function evaluate(
  evaluator: Evaluator,
  definition: Json,
  context: JsonObject,
  properties: JsonObject | undefined,
): Promise<Judgement | undefined> {
  if (valueAt(definition, "spec", "schematic", "terraform"))
    return judgeTerraform(context.output as Resource);
  const status = blocksOf(definition);
  if (Object.keys(status).length === 0) return { healthy: true, message: "", details: {}, faults: [] };
  const code = Object.values(status)
    .map(({ text }) => text)
    .join("\n");
  try {
    // Most changes to an object lie outside what is read, so one evaluation serves them all.
    const result = await statusOf(
      evaluator,
      { status },
      readableBy(code, "context", { ...context, parameter: properties ?? null }),
      readableBy(code, "parameter", properties ?? {}),
    );
    return { ...result.status, faults: result.faults.map(({ message }) => message) };
  } catch (error) {
    if (!(error instanceof EngineFailure)) throw error;
    return undefined;
  }
}

/** What we cannot give the status blocks: fields of the objects, and properties. */
export interface Unseen {
  readonly fields: readonly string[];
  readonly properties: readonly string[];
}

/** The gravest part of a judgement that would hang on it. */
export function spoiltBy({ fields, properties }: Unseen, definition: Json): "health" | "message" | undefined {
  const { healthPolicy, details, customStatus } = blocksOf(definition);
  const reads = (code: Code | undefined): boolean =>
    [...(code?.text ?? "").matchAll(/(?<=(\bparameter)?)(?:\.([\w$]+)|\["([^"]*)"\])/g)].some(
      ([, parameter, plain, quoted]) => (parameter ? properties : fields).includes(plain ?? quoted ?? ""),
    );
  if (reads(healthPolicy) || (reads(details) && healthPolicy?.text.includes("details"))) return "health";
  return reads(details) || reads(customStatus) ? "message" : undefined;
}

/** Without a check, KubeVela calls a component healthy whatever its objects do. */
export function checksHealth(definition: Json): boolean {
  return Boolean(
    valueAt(definition, "spec", "schematic", "terraform") ??
    stringAt(definition, "spec", "status", "healthPolicy"),
  );
}

function blocksOf(definition: Json): Partial<Record<StatusBlock, Code>> {
  const written = valueAt(definition, "spec", "status");
  if (typeof written !== "object" || written === null) return {};
  const known = codes.get(written) ?? {};
  for (const block of statusBlocks) {
    const text = stringAt(written, block);
    if (text) known[block] ??= Code.of(MappedText.ofFile("", text));
  }
  codes.set(written, known);
  return known;
}

function judgeTerraform({ metadata, status }: Resource): Judgement {
  const seen = valueAt(status, "observedGeneration");
  const isCurrent = !seen || seen === valueAt(metadata, "generation");
  const healthy = isCurrent && stringAt(status, "apply", "state") === "Available";
  return { healthy, message: stringAt(status, "apply", "message") ?? "", details: {}, faults: [] };
}
