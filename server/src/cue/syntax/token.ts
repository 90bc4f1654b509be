import type { Span } from "../../base/span";
import type { Comment } from "./ast";

/** Longest first, so that the first match is the right one. */
// prettier-ignore
const punctuation = [
  "...", "==", "!=", "=~", "!~", "<=", ">=", "&&", "||",
  "{", "}", "[", "]", "(", ")", ":", ",", ".", "?", "!", "=", "<", ">", "&", "|", "+", "-", "*", "/",
] as const;

/** By the code of their first character. */
const marks = Array.from({ length: 0x80 }, (_, code) =>
  punctuation.filter((mark) => mark.charCodeAt(0) === code),
);

export function punctuationAt(text: string, offset: number): TokenKind | undefined {
  for (const mark of marks[text.charCodeAt(offset)] ?? [])
    if (mark.length === 1 || text.startsWith(mark, offset)) return mark;
  return undefined;
}

/**
 * Keywords are identifiers, since CUE allows each as a label. The string `"a\(x)b\(y)c"` is the head `"a\(`,
 * `x`, the middle `)b\(`, `y` and the tail `)c"`. Every head has a tail, which is empty in a string cut short.
 */
export type TokenKind =
  | (typeof punctuation)[number]
  | "identifier"
  | "int"
  | "float"
  | "bottom"
  | "string"
  | "stringHead"
  | "stringMiddle"
  | "stringTail"
  | "attribute"
  | "end";

export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
  readonly startsLine: boolean;
  /** The line break before this token counts as a comma. */
  readonly afterImplicitComma: boolean;
  /** The width of the white space that starts its line. */
  readonly indent: number;
  /** The comment lines directly above. */
  readonly doc: readonly Comment[];
}

export type Opener = "{" | "[" | "(";
export const closerOf = { "{": "}", "[": "]", "(": ")" } as const;

export function isOpener(kind: TokenKind): kind is Opener {
  return kind === "{" || kind === "[" || kind === "(";
}

export function isCloser(kind: TokenKind): boolean {
  return kind === "}" || kind === "]" || kind === ")";
}
