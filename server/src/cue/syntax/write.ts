/** Writes strings and labels as CUE that means exactly them. */
import { isPlainLabel, isPlainName } from "../names";

/** On one line, with escapes for all that is invisible. CUE refuses some of that, such as a byte-order mark. */
export function writeString(text: string): string {
  return JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    const digits = (character.codePointAt(0) ?? 0).toString(16);
    return digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
  });
}

/** On several lines if it has them, with at least these `hashes`, and as many as make escapes needless. */
export function writeText(text: string, hashes = ""): string {
  if (!text.includes("\n") || /[^\P{Cc}\n\t]|\ufeff/u.test(text)) return writeString(text);
  while (text.includes(`\\${hashes}`) || text.includes(`"""${hashes}`)) hashes += "#";
  return `${hashes}"""\n${text}\n"""${hashes}`;
}

/** A quoted label declares no name, so those that would hide one of the names `inUse` are quoted too. */
export function writeLabel(key: string, inUse: readonly string[] = []): string {
  // CUE composes the accents of a label that is written out, and not those of one that is computed.
  if (key !== key.normalize()) return `(${writeString(key)})`;
  const isPlain = /^[\w$]+$/.test(key) && isPlainLabel(key) && isPlainName(key) && !inUse.includes(key);
  return isPlain ? key : writeString(key);
}
