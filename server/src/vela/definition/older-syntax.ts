import type { Code } from "../../cue/engine/code";
import type { Cue } from "../../cue/engine/engine";
import type { Evaluator } from "../../cue/engine/evaluator";
import type { Node } from "../../cue/syntax/ast";
import { children, labelName } from "../../cue/syntax/tree";

/** Rewrites list arithmetic and `error` labels, as the controller does before it evaluates. */
export async function upgraded(evaluator: Evaluator, code: Code): Promise<Code> {
  // The rewrite costs as much as two renders, and most code has nothing that it could touch.
  if (code.syntax.errors.length === 0 && !mayNeedUpgrade(code.syntax)) return code;
  return code.rewritten((await evaluator.run(upgrade, code.text)).text);
}

function upgrade(cue: Cue, text: string): Promise<{ text?: string }> {
  return cue("upgrade", { text });
}

function mayNeedUpgrade(node: Node): boolean {
  if (node.kind === "binary" && (node.operator === "+" || node.operator === "*")) return true;
  if (node.kind === "field" && labelName(node.label) === "error") return true;
  return children(node).some(mayNeedUpgrade);
}
