import { RE2JS } from "re2js";

/** The first `length` characters, and an ellipsis if there are more. */
export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** As Go reads it: padded, and with no stray character but line breaks. Node's decoder refuses nothing. */
export function isBase64(text: string): boolean {
  const digits = text.replace(/[\r\n]/g, "");
  return digits.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(digits);
}

/** Whether a regular expression in Go's dialect is found in `text`. Undefined if it is not valid. */
export function matchesGoPattern(pattern: string, text: string): boolean | undefined {
  try {
    return RE2JS.compile(pattern).matcher(text).find();
  } catch {
    return undefined;
  }
}
