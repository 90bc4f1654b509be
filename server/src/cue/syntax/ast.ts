import type { Span } from "../../base/span";

/** The syntax tree of CUE. Offsets count in the parsed text. Broken input still gives a whole tree. */
export interface SourceFile extends Span {
  readonly kind: "file";
  readonly decls: readonly Decl[];
  readonly comments: readonly Comment[];
  readonly errors: readonly ParseError[];
  /** The limit that the text is past. It is then the only error, and the tree is partial. */
  readonly excess?: ParseError;
}

export interface ParseError extends Span {
  readonly message: string;
}

export interface Comment extends Span {
  /** Without the leading slashes. */
  readonly text: string;
}

export type Decl =
  PackageClause | ImportDecl | Field | LetClause | Embedding | Comprehension | Ellipsis | Attribute;

export interface PackageClause extends Span {
  readonly kind: "package";
  readonly name: Identifier;
}

export interface ImportDecl extends Span {
  readonly kind: "import";
  readonly specs: readonly ImportSpec[];
}

export interface ImportSpec extends Span {
  readonly kind: "importSpec";
  readonly alias?: Identifier;
  readonly path: StringLiteral;
}

export interface Field extends Span {
  readonly kind: "field";
  /** `X` in `X=label: value`. */
  readonly alias?: Identifier;
  readonly label: Label;
  readonly marker?: "?" | "!";
  /** In a chain `a: b: 1`, the value of `a` is a struct without braces. */
  readonly value: Expr;
  readonly attributes: readonly Attribute[];
  /** The comment lines directly above. On a chain they are on the first field of their line. */
  readonly doc: readonly Comment[];
}

/** A list label is a pattern, `[string]`; a parenthesised one is dynamic. */
export type Label = Identifier | StringLiteral | Interpolation | ListLiteral | Parenthesised;

export interface LetClause extends Span {
  readonly kind: "let";
  readonly name: Identifier;
  readonly value: Expr;
}

export interface Embedding extends Span {
  readonly kind: "embedding";
  readonly value: Expr;
}

export interface Comprehension extends Span {
  readonly kind: "comprehension";
  readonly clauses: readonly (ForClause | IfClause | LetClause)[];
  readonly body: StructLiteral;
}

export interface ForClause extends Span {
  readonly kind: "for";
  readonly key?: Identifier;
  readonly value: Identifier;
  readonly source: Expr;
}

export interface IfClause extends Span {
  readonly kind: "if";
  readonly condition: Expr;
}

export interface Ellipsis extends Span {
  readonly kind: "ellipsis";
  readonly type?: Expr;
}

export interface Attribute extends Span {
  readonly kind: "attribute";
  /** Whole, as in `@step(1)`. */
  readonly text: string;
}

export type Expr =
  | Identifier
  | StringLiteral
  | Literal
  | Interpolation
  | StructLiteral
  | ListLiteral
  | Parenthesised
  | Selector
  | Index
  | Slice
  | Call
  | Unary
  | Binary
  | Alias
  | Missing;

export interface Identifier extends Span {
  readonly kind: "identifier";
  /** Empty where a name was expected, as after the dot of `parameter.`. */
  readonly name: string;
}

/** A string or bytes literal without interpolations. */
export interface StringLiteral extends Span {
  readonly kind: "string";
  readonly value: string;
  readonly bytes: boolean;
}

export interface Literal extends Span {
  readonly kind: "int" | "float" | "bool" | "null" | "bottom";
  readonly text: string;
}

export interface Interpolation extends Span {
  readonly kind: "interpolation";
  readonly expressions: readonly Expr[];
}

export interface StructLiteral extends Span {
  readonly kind: "struct";
  readonly decls: readonly Decl[];
  /** Between the braces; to where parsing resumed if the closing one is missing. A chain's link has none. */
  readonly inside?: Span;
}

export interface ListLiteral extends Span {
  readonly kind: "list";
  readonly elements: readonly (Expr | Comprehension | Ellipsis)[];
}

export interface Parenthesised extends Span {
  readonly kind: "parenthesised";
  readonly value: Expr;
}

export interface Selector extends Span {
  readonly kind: "selector";
  readonly target: Expr;
  readonly member: Identifier | StringLiteral;
}

export interface Index extends Span {
  readonly kind: "index";
  readonly target: Expr;
  readonly index: Expr;
}

export interface Slice extends Span {
  readonly kind: "slice";
  readonly target: Expr;
  readonly low?: Expr;
  readonly high?: Expr;
}

export interface Call extends Span {
  readonly kind: "call";
  readonly target: Expr;
  readonly args: readonly Expr[];
}

export interface Unary extends Span {
  readonly kind: "unary";
  readonly operator: string;
  readonly operand: Expr;
}

export interface Binary extends Span {
  readonly kind: "binary";
  readonly operator: string;
  readonly left: Expr;
  readonly right: Expr;
}

/** `X=value`, also inside a pattern label. */
export interface Alias extends Span {
  readonly kind: "alias";
  readonly name: Identifier;
  readonly value: Expr;
}

/** Stands where an expression was expected and none could be read. */
export interface Missing extends Span {
  readonly kind: "missing";
}

export type Node = SourceFile | Decl | Expr | ImportSpec | ForClause | IfClause;
