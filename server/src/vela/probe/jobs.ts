/** The engine's part: evaluates code that has probes in it, and collects what they recorded. */
import { isDeepStrictEqual } from "node:util";
import { type Json, parseJson } from "../../base/json";
import type { Cue, HiddenField, Value } from "../../cue/engine/engine";
import type { StatusBlock } from "../model";
import { evaluateTemplate, type Evaluation, Stop } from "../render/template";
import { evaluateStatus, type Status, type StatusInput } from "../status/evaluate";
import { probePrefix } from "./instrument";

type Records = readonly HiddenField[];
type RecordsByBlock = Partial<Record<StatusBlock, Records>>;

/** A template that fails has recorded nothing. */
export async function readTemplate(cue: Cue, { input, context, role }: Evaluation): Promise<Records> {
  try {
    return await recordsIn(cue, (await evaluateTemplate(cue, input, context, role)).value);
  } catch (error) {
    if (error instanceof Stop) return [];
    throw error;
  }
}

/** Evaluates the probed `text` beside the real template, and gives nothing unless both have the same result. */
export async function readTemplateIfSame(
  cue: Cue,
  { evaluation: { input, context, role }, text }: { evaluation: Evaluation; text: string },
): Promise<Records | undefined> {
  // Probes can change the order of fields. Where that matters, it shows in a list or a string.
  const resultOf = async (value: Value): Promise<Json> =>
    parseJson((await cue("marshalPartly", { value })).json);
  try {
    const real = await evaluateTemplate(cue, input, context, role);
    const { value } = await evaluateTemplate(cue, { ...input, text }, context, role);
    return isDeepStrictEqual(await resultOf(real.value), await resultOf(value))
      ? await recordsIn(cue, value)
      : undefined;
  } catch (error) {
    if (error instanceof Stop) return undefined;
    throw error;
  }
}

export async function readStatus(
  cue: Cue,
  input: StatusInput,
): Promise<{ status: Status; records: RecordsByBlock }> {
  const values = new Map<StatusBlock, Value>();
  const { status } = await evaluateStatus(cue, input, (block, value) => values.set(block, value));
  const records: RecordsByBlock = {};
  for (const [block, value] of values) records[block] = await recordsIn(cue, value);
  return { status, records };
}

/** Evaluates the probed `texts` beside the real blocks, and gives nothing unless both have the same result. */
export async function readStatusIfSame(
  cue: Cue,
  { input, texts }: { input: StatusInput; texts: StatusInput["blocks"] },
): Promise<RecordsByBlock> {
  const real = await evaluateStatus(cue, input);
  const probed = await readStatus(cue, { ...input, blocks: { ...input.blocks, ...texts } });
  return isDeepStrictEqual(real.status, probed.status) ? probed.records : {};
}

async function recordsIn(cue: Cue, value: Value): Promise<Records> {
  return (await cue("hiddenLists", { value, prefix: probePrefix })).fields;
}
