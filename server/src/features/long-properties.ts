/** Keeps a preview's result in sight, however many properties it was rendered with. */
import { comment } from "./text";

/** What `propertiesComment` writes, if it has five lines of properties or more: half of a stacked preview. */
const longList = /(?<=^# (?:.* )?properties:\n)(?:#(?: {3}.*)?\n){5,}/m;

/** Moves a long list of properties from above one definition's result to below it. */
export function withLongPropertiesLast(text: string): string {
  const list = longList.exec(text)?.[0];
  if (list === undefined) return text;
  return text.replace(longList, comment("  (listed at the end)")) + comment("The properties:") + list;
}
