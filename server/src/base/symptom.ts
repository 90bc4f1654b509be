/** The kind of an evaluation's fault. Code decides by this, so that a message can be reworded freely. */
export type Symptom =
  /** A name that is written out, as in `a.b`, picks nothing. */
  | "absent-field"
  /** A computed key picks nothing. */
  | "absent-key"
  /** What is picked from is neither a struct nor a list. */
  | "not-indexable"
  /** An index past the end, or a divisor of zero. */
  | "bad-operand"
  | "failed-call"
  /** The call that fails reads a text in some format. */
  | "failed-parse"
  /** Two values differ, and neither is plainly the expected one. */
  | "conflict"
  /** The two values are `true` and `false`. */
  | "false-assertion"
  /** A value is not of its type, or none of its alternatives. */
  | "mismatch"
  /** A bound or a validator refuses a value. */
  | "out-of-bounds"
  /** Several alternatives remain. */
  | "undecided"
  /** There is only a type where a value is needed. */
  | "only-type"
  /** The same, but the type has a bound or a validator. */
  | "only-bound"
  /** A field that is marked with `!` is not set. */
  | "unset-required";
