/** Finds a field that a cluster names in the YAML that was sent. */
import { type JsonPath, stringAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import { entryAt, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";

/** `spoils` is the text whose editing answers the objection. */
export type Place = Pick<Problem, "location" | "spoils">;

export function at(node: YamlNode, path: JsonPath): Place {
  const written = path.slice(
    0,
    path.findLastIndex((_, index) => nodeAt(node, ...path.slice(0, index + 1))) + 1,
  );
  const location = locateValue(node, written);
  const { span } = (nodeAt(node, ...written) ?? node).location;
  const start = Math.min(span.start, (entryAt(node, ...written)?.keyLocation ?? location).span.start);
  return { location, spoils: { ...location, span: { start, end: Math.max(span.end, location.span.end) } } };
}

/** As much of a field's path as is written. A key may hold dots, and a list item may go by its name. */
export function pathOf(node: YamlNode | undefined, field: string): JsonPath {
  const text = field.replace(/^\./, "");
  const [bracket = "", inside = ""] = /^\[(.*?)\]/.exec(text) ?? [];
  const step = (key: string | number, rest: string): JsonPath => [key, ...pathOf(nodeAt(node, key), rest)];
  if (node?.kind === "list") {
    const name = /\bname="(.*?)"/.exec(inside)?.[1];
    const index = node.items.findIndex(({ value }, each) =>
      name === undefined ? String(each) === inside : stringAt(value, "name") === name,
    );
    return index < 0 ? [] : step(index, text.slice(bracket.length));
  }
  if (node?.kind !== "map") return [];
  const plain = bracket ? inside + text.slice(bracket.length) : text;
  const [key] = node.entries
    .map((entry) => entry.key)
    .filter((each) => plain.startsWith(each) && /^($|[.[])/.test(plain.slice(each.length)))
    .sort((a, b) => b.length - a.length);
  return key === undefined ? [] : step(key, plain.slice(key.length));
}
