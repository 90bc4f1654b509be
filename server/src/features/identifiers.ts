/** Names for what is added to a template. */
import { isPlainName } from "../cue/names";
import { rewrittenLabel } from "../vela/definition/reformatting";

/** `["web-db", "image"]` gives `webDbImage`, and `["LOG_LEVEL"]` gives `logLevel`. */
export function camelCase(parts: readonly string[]): string {
  const words = parts
    .flatMap((part) => part.match(/[A-Za-z\d]+/g) ?? [])
    .map((word) => (/[a-z]/.test(word) ? word : word.toLowerCase()));
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  // An acronym in front goes down as a whole: HTTPRoute is httpRoute.
  return joined.replace(/^\d+/, "").replace(/^[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)/, (head) => head.toLowerCase());
}

/** The first of `wishes` that is free, or else the last with a number. */
export function freeName(wishes: readonly string[], isTaken: (name: string) => boolean): string {
  const names = wishes.filter(isPlainName);
  const stem = names.at(-1) ?? "value";
  let name = [...names, stem].find((each) => each !== rewrittenLabel && !isTaken(each));
  for (let count = 2; name === undefined; count++) if (!isTaken(stem + count)) name = stem + count;
  return name;
}
