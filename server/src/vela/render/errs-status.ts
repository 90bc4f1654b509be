/** Whether a template's `errs` may hang on the workload's status. It goes by words, so in doubt they do. */
import type { Node } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { labelName } from "../../cue/syntax/tree";

/** `context.output` and `parameter` do not lead to the template's fields of those names. */
const inputs = ["parameter", "context", "output", "outputs"];

export function errsReadStatus(text: string): boolean {
  const decls = parseCue(text).decls.map((decl) => ({
    names: namesDeclaredBy(decl).filter((name) => !inputs.includes(name)),
    words: new Set(text.slice(decl.start, decl.end).match(/[\w#$]+/g)),
  }));
  // A set's iterator also visits what is added on the way.
  const reached = new Set(decls.filter(({ names }) => names.includes("errs")));
  for (const { words } of reached) {
    if (words.has("status")) return true;
    for (const each of decls) if (each.names.some((name) => words.has(name))) reached.add(each);
  }
  return false;
}

function namesDeclaredBy(decl: Node): string[] {
  if (decl.kind === "comprehension") return decl.body.decls.flatMap(namesDeclaredBy);
  if (decl.kind === "let") return [decl.name.name];
  return decl.kind === "field" ? [labelName(decl.label) ?? ""] : [];
}
