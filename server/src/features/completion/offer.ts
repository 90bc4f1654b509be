import type { Completion } from "../completion";

/** A completion in terms of a unit's code, before it is put in terms of the file. */
export interface Offer extends Omit<Completion, "importEdit"> {
  /** The path of the package that the text needs. */
  readonly needs?: string;
}
