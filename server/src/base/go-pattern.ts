import { RE2JS } from "re2js";

/** Whether a regular expression in Go's dialect is found in `text`. Undefined if it is not valid. */
export function matchesGoPattern(pattern: string, text: string): boolean | undefined {
  try {
    return RE2JS.compile(pattern).matcher(text).find();
  } catch {
    return undefined;
  }
}
