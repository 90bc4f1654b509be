import { Attached } from "../../base/attached";
import type { Problem } from "../../base/problem";
import type { Code } from "../../cue/engine/code";
import type { Cue } from "../../cue/engine/engine";
import type { Evaluator } from "../../cue/engine/evaluator";
import { isAtLeast, type Version } from "../version";
import { mayHaveListArithmetic, withListCalls } from "./list-arithmetic";
import { errorLabel, hasPatchTags, isBrokenCopy } from "./reformatting";

const upgrades = new Attached<Code, Code>();

/** The text that the controller evaluates: formatted, with list arithmetic and `error` labels rewritten. */
export async function upgraded(evaluator: Evaluator, code: Code): Promise<Code> {
  const known = upgrades.get(code) ?? (await upgradeOf(evaluator, code));
  upgrades.set(code, known);
  return known;
}

async function upgradeOf(evaluator: Evaluator, code: Code): Promise<Code> {
  const isConcerned = mayHaveListArithmetic(code.text) && code.syntax.errors.length === 0;
  const text = isConcerned ? withListCalls(code.syntax, code.text) : code.text;
  // The library costs as much as two renders. Formatting matters only in that it can move a tag in a patch.
  const needsLibrary = hasPatchTags(text) || errorLabel.test(text);
  if (!needsLibrary) return code.rewritten(text);
  const formatted = (await evaluator.run(upgrade, text)).text ?? text;
  return (await isBrokenCopy(evaluator, text, formatted)) ? code : code.rewritten(formatted);
}

/** What the engine, which always has CUE 0.14, refuses though older releases take it. */
const newRefusals =
  /list-arithmetic|no longer adds or multiplies|imported and not used|import ".*" is not used/;

export function isOwedToNewerCue({ message }: Problem, version: Version): boolean {
  return !isAtLeast(version, "1.11") && newRefusals.test(message);
}

function upgrade(cue: Cue, text: string): Promise<{ text?: string }> {
  return cue("upgrade", { text });
}
