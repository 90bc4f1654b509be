/** Advice on a name that nothing answers to. */
import type { Problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import type { YamlNode } from "../../yaml/node";
import { requoted } from "../../yaml/write";

type Advised = Pick<Problem, "message" | "fixes">;

/** Adds "did you mean" and its fix, if one of `known` is near enough to the name that `node` holds. */
export function withMeant<T extends Advised>(
  problem: T,
  node: YamlNode | undefined,
  known: readonly string[],
): T {
  const meant = typeof node?.value === "string" ? nearestTo(node.value, known) : undefined;
  if (meant === undefined) return problem;
  return withRenaming({ ...problem, message: `${problem.message} Did you mean ${meant}?` }, node, meant);
}

export function withRenaming<T extends Advised>(problem: T, node: YamlNode | undefined, name: string): T {
  if (node?.kind !== "scalar") return problem;
  const content = node.content();
  const whole = { start: 0, end: content.text.length };
  // Without quotes, a name such as 2024 would be no string.
  const isPlain = content.locate(whole).span.start === node.location.span.start;
  const edit = content.editInFile({ span: whole, text: isPlain ? requoted(name, "") : name });
  return edit ? { ...problem, fixes: [{ title: `Change to ${name}`, edits: [edit] }] } : problem;
}
