/** The scanner runs at each keystroke, so its inner loops compare codes and not strings. */

export const tab = 0x09;
export const lineFeed = 0x0a;
export const space = 0x20;
export const slash = 0x2f;
const carriageReturn = 0x0d;
const dollar = 0x24;
const underscore = 0x5f;

export function isBlank(code: number): boolean {
  return code === tab || code === space || code === carriageReturn;
}

/** Of ASCII. */
export function isLetter(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0x41 && code <= 0x5a);
}

/** Besides a letter: a digit, `_`, `$`, or anything beyond ASCII. */
export function mayContinueName(code: number): boolean {
  return (code >= 0x30 && code <= 0x39) || code === underscore || code === dollar || code >= 0x80;
}

export function isDigit(char: string): boolean {
  return char >= "0" && char <= "9";
}
