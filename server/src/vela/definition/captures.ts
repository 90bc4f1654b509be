/** KubeVela's formatter takes the quotes off a label even if a computed label beside it uses that name. */
import { type Problem, problem } from "../../base/problem";
import { namesIn } from "../../cue/names";
import { Scopes } from "../../cue/scopes";
import type { Identifier, Node, SourceFile } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import type { Stored } from "./stored";

/** The references that mean another field once the template is stored. */
export function capturedByStoring({ definition, template: stored }: Stored): Problem[] {
  const { form, template } = definition;
  if (form.language !== "cue" || !template || !stored || !/"[\w$]+"[?!]?\s*:/.test(template.text)) return [];
  const [before, after] = [referencesWithDepth(parseCue(template.text)), referencesWithDepth(stored.syntax)];
  if (before.length !== after.length) return [];
  return before
    .filter(({ depth }, index) => depth !== after[index]?.depth)
    .map(({ node }) => {
      const message =
        `KubeVela takes the quotes off the label "${node.name}" nearby, and this name then means that field. ` +
        "Reach the one that is meant through a let.";
      return problem("warning", "unsupported-syntax", template.locate(node), message);
    });
}

/** `depth` counts the fields around the one that is meant, which formatting otherwise keeps. */
function referencesWithDepth(file: SourceFile): { node: Identifier; depth: number }[] {
  const scopes = new Scopes(file);
  return namesIn(file).flatMap(({ role, node }) => {
    // The formatter writes `[string]: _` as `...`.
    if (role !== "reference" || node.kind !== "identifier" || node.name === "string") return [];
    const binding = scopes.resolve(node);
    let depth = 0;
    let around: Node | undefined = binding?.kind === "field" ? binding.field : undefined;
    for (; around; around = scopes.parentOf(around)) if (around.kind === "field") depth++;
    return { node, depth };
  });
}
