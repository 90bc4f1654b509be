/** A document as it is written, with its aliases and merge keys still in place. */
import {
  type Document,
  isCollection,
  isPair,
  isScalar,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import type { JsonPath } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { hasErrors } from "../../base/problem";
import type { Span } from "../../base/span";
import type { YamlNode } from "../node";
import { parse } from "../parse";
import { readYaml } from "../read";
import { resolveKey } from "../resolve";

export interface Sheet {
  readonly text: string;
  readonly root: YamlNode;
  readonly syntax: Document.Parsed;
}

export type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

/** An entry of a map or an item of a list. */
export interface Member {
  readonly step: string | number;
  readonly key?: ParsedNode;
  readonly node?: ParsedNode;
  /** From its dash or key to the end of its value. */
  readonly span: Span;
}

export function sheetOf(text: string): Sheet | undefined {
  const [first] = readYaml(MappedText.ofFile("", text));
  return first?.root && !hasErrors(first.problems)
    ? { text, root: first.root, syntax: parse(text) }
    : undefined;
}

const leadingTokens = ["seq-item-ind", "explicit-key-ind", "anchor", "tag"];

export function membersOf(text: string, { items, srcToken }: Collection): Member[] {
  return items.map((item, index) => {
    const [key, node] = isPair(item) ? [item.key, item.value ?? undefined] : [undefined, item];
    const tokens = srcToken && "items" in srcToken ? srcToken.items[index]?.start : undefined;
    const lead = tokens?.find(({ type }) => leadingTokens.includes(type));
    const start = lead?.offset ?? (key ?? node)?.range[0] ?? 0;
    const name = isScalar(key)
      ? resolveKey(key.source, key.type === "PLAIN" ? undefined : "!!str").value
      : index;
    return { step: name ?? index, key, node, span: { start, end: endOf(text, node ?? key) } };
  });
}

/** Where the text of a node ends. The parser also counts the line breaks and comments after a block. */
export function endOf(text: string, node: ParsedNode | undefined): number {
  if (isCollection(node) && !node.flow) return membersOf(text, node).at(-1)?.span.end ?? node.range[1];
  return text.slice(0, node?.range[1]).trimEnd().length;
}

/** The last wins, as in reading. */
export function memberAt(
  text: string,
  node: ParsedNode | undefined,
  step: string | number,
): Member | undefined {
  return isCollection(node) ? membersOf(text, node).findLast((each) => each.step === step) : undefined;
}

/** The node that is written at a path, without following aliases. */
export function syntaxAt({ text, syntax }: Sheet, path: JsonPath): ParsedNode | undefined {
  return path.reduce<ParsedNode | undefined>(
    (node, step) => memberAt(text, node, step)?.node,
    syntax.contents ?? undefined,
  );
}
