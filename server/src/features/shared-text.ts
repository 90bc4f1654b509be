/** The text that YAML aliases put to different uses. A fix that mends one of them may spoil another. */
import type { MappedText } from "../base/mapped-text";
import type { Problem } from "../base/problem";
import { encloses, type Span } from "../base/span";
import type { VelaFile } from "../vela/model";
import type { YamlNode } from "../yaml/node";
import { readYaml } from "../yaml/read";

export function withoutSharedFixes({ language, source }: VelaFile, problem: Problem): Problem {
  if (language !== "yaml" || problem.fixes === undefined) return problem;
  const fixes = problem.fixes.filter(({ edits }) => !edits.some(({ span }) => isShared(source, span)));
  return { ...problem, fixes };
}

const known = new WeakMap<MappedText, Span[]>();

export function isShared(source: MappedText, span: Span): boolean {
  const shared = known.get(source) ?? sharedIn(source);
  known.set(source, shared);
  // What is inserted at the end of a value is no part of it.
  return shared.some((each) => encloses(each, span) && span.start < each.end);
}

function sharedIn(source: MappedText): Span[] {
  if (!/[\s,[{]&[^\s&]/.test(source.text)) return [];
  const firstUses = new Map<Span, string>();
  const shared = new Set<Span>();

  // A use is a path without its indices, and with the `type` of its `properties`. One fault is in all places of a use.
  function note(span: Span, use: string): void {
    if (!firstUses.has(span)) firstUses.set(span, use);
    else if (firstUses.get(span) !== use) shared.add(span);
  }
  function visit(node: YamlNode, use: string): void {
    note(node.location.span, use);
    if (node.kind === "list") for (const item of node.items) visit(item, `${use}.*`);
    if (node.kind !== "map") return;
    const { type } = node.value;
    for (const { key, keyLocation, node: value } of node.entries) {
      // Such a key only holds anchors.
      if (use === "" && key.startsWith("x-")) continue;
      const inner = `${use}.${key}${key === "properties" && typeof type === "string" ? `(${type})` : ""}`;
      note(keyLocation.span, inner);
      visit(value, inner);
    }
  }
  for (const { root } of readYaml(source)) if (root) visit(root, "");
  return [...shared];
}
