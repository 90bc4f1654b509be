import type { JsonPath } from "../base/json";
import { type Location, touches } from "../base/span";
import type { YamlEntry, YamlNode } from "./node";

export function nodeAt(node: YamlNode | undefined, ...path: JsonPath): YamlNode | undefined {
  for (const step of path) {
    if (typeof step === "string") node = entryAt(node, step)?.node;
    else node = node?.kind === "list" ? node.items[step] : undefined;
  }
  return node;
}

/** The entry that the last step of `path` names, if that is a key. */
export function entryAt(node: YamlNode | undefined, ...path: JsonPath): YamlEntry | undefined {
  const parent = nodeAt(node, ...path.slice(0, -1));
  return parent?.kind === "map" ? parent.entries.find(({ key }) => key === path.at(-1)) : undefined;
}

/** Where to report on a value: on a scalar itself, and on the key of anything larger, empty or missing. */
export function locateValue(node: YamlNode, path: JsonPath): Location {
  const found = nodeAt(node, ...path);
  const isWritten = found?.kind === "scalar" && found.location.span.end > found.location.span.start;
  return isWritten ? found.location : locateKey(node, path);
}

/** The key at `path`, or that of its deepest ancestor that exists. A list item's first line serves as its key. */
export function locateKey(node: YamlNode, path: JsonPath): Location {
  let location = firstLine(node);
  let parent = node;
  for (const step of path) {
    const child = nodeAt(parent, step);
    if (!child) break;
    location = entryAt(parent, step)?.keyLocation ?? firstLine(child);
    parent = child;
  }
  return location;
}

function firstLine(node: YamlNode): Location {
  if (node.kind === "scalar") return node.location;
  if (node.kind === "list") return node.items[0] ? firstLine(node.items[0]) : node.location;
  const entry = node.entries.find(({ keyLocation }) => touches(node.location.span, keyLocation.span.start));
  if (!entry) return node.location;
  const { keyLocation, node: value } = entry;
  const { start, end } = value.location.span;
  const isInline =
    value.kind === "scalar" && start >= keyLocation.span.end && !String(value.value).includes("\n");
  return isInline ? { ...keyLocation, span: { start: keyLocation.span.start, end } } : keyLocation;
}

/** The path of the innermost entry or item that is written at an offset. On a key, it ends with that key. */
export function pathAt(node: YamlNode, fileOffset: number): JsonPath {
  if (node.kind === "scalar" || !touches(node.location.span, fileOffset)) return [];
  if (node.kind === "list") {
    const index = node.items.findIndex((item) => touches(item.location.span, fileOffset));
    const item = node.items[index];
    return item ? [index, ...pathAt(item, fileOffset)] : [];
  }
  // An alias has the location of its anchor, which comes earlier and so is found first.
  const entry = node.entries.find(({ keyLocation: { span }, node: value }) =>
    touches({ start: span.start, end: Math.max(span.end, value.location.span.end) }, fileOffset),
  );
  return entry ? [entry.key, ...pathAt(entry.node, fileOffset)] : [];
}

export function itemsAt(node: YamlNode | undefined, ...path: readonly string[]): readonly YamlNode[] {
  const found = nodeAt(node, ...path);
  return found?.kind === "list" ? found.items : [];
}
