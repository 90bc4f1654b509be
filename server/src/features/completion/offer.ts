import type { Completion } from "../completion";

/** A completion in terms of a unit's code, before it is put in terms of the file. */
export interface Offer extends Omit<Completion, "importEdit"> {
  /** The path of the package that the text needs. */
  readonly needs?: string;
}

/** Whether a field of this name needs no quotes. With `_` or `#` in front, it would be another field. */
export function isPlainName(name: string): boolean {
  return /^[\p{L}$][\p{L}\p{Nd}_$]*$/u.test(name);
}
