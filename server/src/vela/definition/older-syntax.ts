import type { Code } from "../../cue/engine/code";
import type { Cue } from "../../cue/engine/engine";
import type { Evaluator } from "../../cue/engine/evaluator";
import { withListCalls } from "./list-arithmetic";

/** The text that the controller evaluates: formatted, with list arithmetic and `error` labels rewritten. */
export async function upgraded(evaluator: Evaluator, code: Code): Promise<Code> {
  const text = code.syntax.errors.length > 0 ? code.text : withListCalls(code.syntax, code.text);
  // The library costs as much as two renders. Formatting matters only in that it can move a patch tag.
  const needsLibrary = /\berror\s*[?!]?\s*:|\/\/\s*\+patch/.test(text);
  return code.rewritten(needsLibrary ? ((await evaluator.run(upgrade, text)).text ?? text) : text);
}

function upgrade(cue: Cue, text: string): Promise<{ text?: string }> {
  return cue("upgrade", { text });
}
