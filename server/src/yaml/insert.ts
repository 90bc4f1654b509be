import type { Edit } from "../base/edit";
import { type Json, stringifyJson } from "../base/json";
import { touches } from "../base/span";
import { lineEnd, marginAt } from "./lines";
import type { YamlMap } from "./node";
import { writeYaml } from "./write";

/** What follows a key whose value is null, with the comment on its line. */
const withoutValue = /^[ \t]*:(?:[ \t]+(?:null|Null|NULL|~))?(?:([ \t]+#[^\r\n]*)|[ \t]*)/;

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
  // After the `?` of an explicit key, the margin is not that of the map.
  if (first === undefined || text[start] === "?") return undefined;
  const margin = marginAt(text, first);
  const [head = "", ...body] = writeYaml({ [key]: value })
    .trimEnd()
    .split("\n");
  if (existing) {
    const { span } = existing.keyLocation;
    const [rest = "", comment = ""] = withoutValue.exec(text.slice(span.end)) ?? [];
    return {
      span: { start: span.start, end: span.end + rest.length },
      text: [head + comment, ...body].join(margin),
    };
  }
  const below = lineEnd(text, start + text.slice(start, end).trimEnd().length);
  return { span: { start: below, end: below }, text: ["", head, ...body].join(margin) };
}
