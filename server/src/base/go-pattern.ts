import type * as Re2 from "re2js";

/** A regular expression in Go's dialect, which matches in linear time. Throws if it is not valid. */
export function compileGoPattern(pattern: string): Re2.RE2JS {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It is large, and seldom needed.
  return (require("re2js") as typeof Re2).RE2JS.compile(pattern);
}

/** Whether a pattern is found in `text`. Undefined if it is not valid. */
export function matchesGoPattern(pattern: string, text: string): boolean | undefined {
  try {
    return compileGoPattern(pattern).matcher(text).find();
  } catch {
    return undefined;
  }
}
