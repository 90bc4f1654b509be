/**
 * Watches an evaluation from inside: which branches it takes, and what its expressions come to.
 * The probed text is evaluated beside the real one, and is believed only if both give the same result.
 */
import type { JsonObject } from "../../base/json";
import type { MappedText } from "../../base/mapped-text";
import { Code } from "../../cue/engine/code";
import type { Evaluator } from "../../cue/engine/evaluator";
import { withListCalls } from "../definition/list-arithmetic";
import { upgraded } from "../definition/older-syntax";
import type { Stored } from "../definition/stored";
import { statusBlocks } from "../model";
import type { Evaluation } from "../render/template";
import type { StatusInput } from "../status/evaluate";
import { instrument } from "./instrument";
import { readStatusIfSame, readTemplateIfSame } from "./jobs";
import { type Observations, observationsOf } from "./readings";

/** Picks the expressions to watch. Without one, only branches are watched. */
export type Choice = Parameters<typeof instrument>[2];

export async function probeTemplate(
  evaluator: Evaluator,
  { definition }: Stored,
  evaluation: Evaluation,
  choice?: Choice,
): Promise<Observations | undefined> {
  if (definition.template === undefined) return undefined;
  const code = asWritten(definition.template);
  const { text, probes } = instrument(code.text, code.syntax, choice);
  const fields = await evaluator.run(readTemplateIfSame, { evaluation, text });
  return fields && observationsOf(code, probes, fields);
}

/** Gives the observations of each block that compiles. */
export async function probeStatus(
  evaluator: Evaluator,
  { definition, status }: Stored,
  given: { context: JsonObject; properties?: JsonObject },
  choice?: Choice,
): Promise<Observations[]> {
  const blocks: StatusInput["blocks"] = {};
  const probed = [];
  for (const block of statusBlocks) {
    const [stored, source] = [status[block], definition.status[block]];
    if (!stored?.text.trim() || source === undefined) continue;
    blocks[block] = (await upgraded(evaluator, stored)).text;
    const code = asWritten(source);
    if (code.syntax.errors.length === 0)
      probed.push({ block, code, ...instrument(code.text, code.syntax, choice) });
  }
  if (probed.length === 0) return [];
  const texts = Object.fromEntries(probed.map(({ block, text }) => [block, text]));
  const found = await evaluator.run(readStatusIfSame, { input: { ...given, blocks }, texts });
  return probed.flatMap(({ block, code, probes }) =>
    found[block] ? [observationsOf(code, probes, found[block])] : [],
  );
}

/** Not the stored text, which has lost braces that a branch must be traced back to. */
export function asWritten(source: MappedText): Code {
  const code = Code.of(source);
  return code.syntax.errors.length > 0 ? code : code.rewritten(withListCalls(code.syntax, code.text));
}
