import type { Cue } from "../../server/src/cue/engine/engine";
import { Evaluator } from "../../server/src/cue/engine/evaluator";
import { engine } from "./engine";

const evaluator = new Evaluator(engine);
const batch = 200;

async function parseAll(cue: Cue, texts: readonly string[]) {
  const verdicts: boolean[] = [];
  for (const text of texts) verdicts.push((await cue("parse", { name: "source", text })).errors.length === 0);
  return verdicts;
}

/** For each text, whether CUE's own parser takes it. */
export async function cueAccepts(texts: readonly string[]) {
  const verdicts: boolean[] = [];
  for (let start = 0; start < texts.length; start += batch)
    verdicts.push(...(await evaluator.run(parseAll, texts.slice(start, start + batch))));
  return verdicts;
}
