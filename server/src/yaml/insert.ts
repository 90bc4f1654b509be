import { type Edit, lineBreakOf } from "../base/edit";
import { type Json, stringifyJson } from "../base/json";
import { touches } from "../base/span";
import type { YamlMap } from "./node";
import { writeYaml } from "./write";

/** Adds an entry to a map in the map's own style, or gives the value to a key that has none. `text` is the file's. */
export function insertEntry(text: string, map: YamlMap, key: string, value: Json): Edit | undefined {
  const { start, end } = map.location.span;
  // Those that a merge key brings stand elsewhere.
  const own = map.entries.filter(({ keyLocation }) => touches(map.location.span, keyLocation.span.start));
  const existing = map.entries.find((entry) => entry.key === key);
  if (existing && (existing.node.value !== null || !own.includes(existing))) return undefined;

  if (text[start] === "{") {
    const addition = `${own.length > 0 ? ", " : ""}${stringifyJson(key)}: ${stringifyJson(value)}`;
    const last = start + text.slice(start, end - 1).replace(/[\s,]*$/, "").length;
    return existing || text.slice(start, end).includes("#")
      ? undefined
      : { span: { start: last, end: last }, text: addition };
  }
  const first = own[0]?.keyLocation.span.start;
  if (first === undefined) return undefined;
  const margin = lineBreakOf(text) + " ".repeat(first - text.lastIndexOf("\n", first) - 1);
  const entry = writeYaml({ [key]: value })
    .trimEnd()
    .replaceAll("\n", margin);
  if (existing) {
    const { span } = existing.keyLocation;
    const rest = /^[ \t]*:[ \t]*(null|~)?/.exec(text.slice(span.end))?.[0] ?? "";
    return { span: { start: span.start, end: span.end + rest.length }, text: entry };
  }
  const last = start + text.slice(start, end).trimEnd().length;
  const lineEnd = last + (/^[^\r\n]*/.exec(text.slice(last))?.[0].length ?? 0);
  return { span: { start: lineEnd, end: lineEnd }, text: margin + entry };
}
