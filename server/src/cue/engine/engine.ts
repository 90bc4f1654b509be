import type { Json, JsonPath } from "../../base/json";

/** The real CUE evaluator, somewhere that a runaway cannot harm. */
export interface Engine {
  /**
   * Runs `work` alone on the evaluator. Its values die with it. If it passes the deadline or the memory cap,
   * or crashes the evaluator, the promise rejects with an `EngineFailure` and later work gets a new one.
   * It rejects with `Abandoned` if it is not wanted when its turn comes, or turns out slow and unwanted.
   */
  run<T>(work: (cue: Cue) => Promise<T>, isWanted?: () => boolean): Promise<T>;
}

export class EngineFailure extends Error {}

/** The text has changed, and no one waits for the result any more. */
export class Abandoned extends Error {}

/** For one piece of work. */
export const engineLimits = { milliseconds: 6000, memoryBytes: 1024 * 1024 * 1024 };

/** Calls one operation of server/cue-wasm. */
export type Cue = <Name extends keyof Operations>(
  name: Name,
  args: Parameters<Operations[Name]>[0],
) => Promise<ReturnType<Operations[Name]>>;

/** A handle to a CUE value inside the evaluator. */
export type Value = number & { readonly brand: "cue value" };

export interface CueError {
  /** Without the path. */
  readonly message: string;
  /** Labels as CUE writes them, so `"a-b"` keeps its quotes; list indexes are digits. */
  readonly path: readonly string[];
  readonly positions: readonly CuePosition[];
}

export interface CuePosition {
  /** The `name` given to `compile`, or the import path of a package. */
  readonly file: string;
  /** In UTF-8 bytes. */
  readonly offset: number;
}

/** The files of each package, by import path. */
export type Packages = Readonly<Record<string, readonly string[]>>;

export interface Failable {
  readonly errors: readonly CueError[];
}

export interface Operations {
  /** Syntax errors alone. */
  parse(args: { name: string; text: string }): Failable;
  /** As `cue fmt`, or `cue fmt -s`. */
  format(args: { text: string; simplify?: boolean }): Failable & { text?: string };
  /** Formats parts of a file, each as if it stood alone. A part is named by the offsets of its nodes. */
  formatParts(args: { name: string; text: string; parts: readonly Part[] }): Failable & { texts?: string[] };
  /** KubeVela's rewrite of `error` labels, which also formats. */
  upgrade(args: { text: string }): { text?: string };
  /**
   * Gives no value if the text cannot be parsed. `errors` also has the value's own error. `inputs` are fields
   * of plain data. They count as appended to `text`, which ends in a newline, and is then parsed only once.
   */
  compile(args: { name: string; text: string; inputs?: string; packages?: Packages }): Failable & {
    value?: Value;
  };
  /** A label that starts with `#` names a definition. */
  lookup(args: { value: Value; path: JsonPath }): { value?: Value };
  /** The regular fields of a struct, in order. `lenient` lists them despite an undecided condition. */
  fields(args: { value: Value; lenient?: boolean }): Failable & { fields: readonly FieldOf[] };
  /** Every conflict; with `concrete`, also every incomplete value. */
  validate(args: { value: Value; concrete?: boolean }): Failable;
  marshal(args: { value: Value }): Failable & { json?: string };
  /** JSON even of an incomplete value: `null` stands at the path of each hole. */
  marshalPartly(args: { value: Value }): { json: string; holes: readonly Hole[] };
  /** The hidden fields whose names start with `prefix`, wherever they stand outside definitions. */
  hiddenLists(args: { value: Value; prefix: string }): { fields: readonly HiddenField[] };
  /** A value written as CUE. */
  print(args: { value: Value }): Failable & { text?: string };
  /** Unifies the CUE expression `text`, or the value `with`, into `value` at the place of its descendant `at`. */
  fill(args: { value: Value; at: Value; text?: string; with?: Value }): { value: Value };
  /** KubeVela's trait patch. `allowJson` heeds a JSON strategy tagged on `patch`. */
  patch(args: { base: Value; patch: Value; allowJson?: boolean }): Failable & { value?: Value };
  /** The provider calls in a value, in the order that KubeVela looks for them. */
  calls(args: { value: Value }): { calls: readonly CallSite[] };
  /**
   * A value's constraints as a tree, down to `depth` levels of fields and elements. `asDefinition` closes it
   * first, as `openApi` does.
   */
  inspect(args: { value: Value; depth?: number; asDefinition?: boolean }): Constraint;
  /** The document that CUE's OpenAPI generator gives for `#parameter: value`. */
  openApi(args: { value: Value }): Failable & { json?: string };
}

export interface Part {
  /** Top-level declarations, the declarations inside struct literals, or one struct literal with its braces. */
  readonly take: "decls" | "bodies" | "struct";
  /** In UTF-8 bytes: where each declaration or struct starts. */
  readonly offsets: readonly number[];
  readonly simplify?: boolean;
}

export interface FieldOf {
  readonly name: string;
  readonly value: Value;
  /** Their names, without `@`. */
  readonly attributes: readonly string[];
}

export interface HiddenField {
  readonly name: string;
  /** Of the struct that holds it, with labels as CUE writes them. */
  readonly path: readonly string[];
  /** The elements of each of its own fields, or `null` for a field that is no list. */
  readonly lists: readonly (readonly Element[] | null)[];
}

export interface Element {
  /** As in `Constraint`. */
  readonly kind: string;
  /** Absent unless it is concrete. */
  readonly json?: string;
}

export interface Hole extends Failable {
  readonly path: JsonPath;
}

export interface CallSite {
  readonly value: Value;
  /** As CUE writes it. */
  readonly path: string;
  readonly provider: string;
  readonly action: string;
  readonly position?: CuePosition;
}

export interface Constraint {
  readonly value: Value;
  /** CUE's name for the kinds that the value may take: `string`, `(null|int)`, `_`, `_|_`. */
  readonly kind: string;
  readonly doc?: string;
  /** The first. It may only say that the value is incomplete. */
  readonly error?: CueError;
  /** Despite its error it is a struct with fields, such as one that waits on a condition. */
  readonly undecided?: boolean;
  readonly position?: CuePosition;
  /** A concrete scalar. */
  readonly constant?: Json;
  /** The default, concrete or not. An open list has one: its fixed elements. */
  readonly preferred?: Value;
  /** The default, if it is concrete. */
  readonly default?: Json;
  /** The value may be a struct and is just a reference: to a struct literal, or to anything else. */
  readonly reference?: "literal" | "expression";
  /** The outermost operator of the evaluated value, such as `|`, `&`, `>=`, `=~` or `()`. */
  readonly operator?: string;
  /** Those of `|` lack a default that another covers, so `*1 | int` has one. */
  readonly operands?: readonly Constraint[];
  /** The function of a `()` operator. */
  readonly callee?: string;
  readonly fields?: readonly FieldConstraint[];
  /** The fixed elements of a list. */
  readonly items?: readonly Constraint[];
  /** What holds for any further field or element. */
  readonly rest?: Constraint;
  /** The value contains itself; its inside is left out. */
  readonly recursive?: boolean;
}

export interface FieldConstraint {
  readonly name: string;
  /** Optional, required, or a definition. */
  readonly marker?: "?" | "!" | "#";
  readonly constraint: Constraint;
}
