import type { Comment, ParseError } from "./ast";
import { isBlank, isDigit, isLetter, lineFeed, mayContinueName, slash, space, tab } from "./characters";
import { maxCharacters, maxTokens } from "./limits";
import { escapeAt, type Quote, quoteAt } from "./strings";
import { isCloser, isOpener, punctuationAt, type Token, type TokenKind } from "./token";

export type { Token, TokenKind } from "./token";

export interface Scanned {
  readonly tokens: readonly Token[];
  /** The empty token that follows the others. */
  readonly end: Token;
  readonly comments: readonly Comment[];
  readonly errors: readonly ParseError[];
  /** The limit at which scanning stopped. */
  readonly excess?: ParseError;
}

export function scan(text: string): Scanned {
  if (text.length <= maxCharacters) return new Scanner(text).scan();
  const message = `This CUE is longer than ${maxCharacters} characters.`;
  return { ...new Scanner("").scan(), excess: { start: 0, end: 0, message } };
}

/** The tokens of a text, without its comments. */
export function tokenize(text: string): Token[] {
  return [...scan(text).tokens];
}

const identifier = /_?#(?!\d)[\p{L}\p{Nd}_$]*|[\p{L}_$][\p{L}\p{Nd}_$]*/uy;
const number =
  /0[xX][\da-fA-F_]+|0b[01_]+|0o[0-7_]+|(?:\d[\d_]*(?:\.(?!\.)[\d_]*)?|\.\d[\d_]*)(?:[KMGTP]i?|[eE][+-]?\d+)?/y;
const restOfLine = /[^\r\n]*/y;
const plainCharacters = /[^"'\\\r\n]*/y;
const attributeName = /@[\p{L}\p{Nd}_$]*[ \t]*\(/uy;
const attributePiece = /"(?:[^"\\\n]|\\.)*"|[^]/y;
const continuedSelector = /\s*[\w$#]+[.()[]/y;
const tabWidth = 4;
const noComments: readonly Comment[] = [];

/** A line break after one of these is a comma. */
// prettier-ignore
const endsItem = new Set<TokenKind | undefined>([
  "identifier", "int", "float", "bottom", "string", "stringTail", "attribute", ")", "]", "}", "?", "...",
]);

interface OpenString {
  readonly start: number;
  readonly quote: Quote;
  /** Set for a multi-line string that is never closed: it ends before a line indented no deeper than this. */
  readonly endsAtIndent?: number;
  /** The brackets open in its current interpolation. */
  brackets: number;
}

class Scanner {
  private readonly tokens: Token[] = [];
  private readonly comments: Comment[] = [];
  private readonly errors: ParseError[] = [];
  /** The strings in whose interpolations we are, innermost last. */
  private readonly strings: OpenString[] = [];
  private offset = 0;
  private startsLine = true;
  private indent = 0;
  private doc: Comment[] | undefined;

  constructor(private readonly text: string) {}

  scan(): Scanned {
    const { text } = this;
    this.startLine(text.startsWith("\uFEFF") ? 1 : 0);
    while (this.skipBlanks() < text.length && !this.isFull) {
      const code = text.charCodeAt(this.offset);
      if (code === lineFeed) this.lineBreak();
      else if (code === slash && text.charCodeAt(this.offset + 1) === slash) this.comment();
      else if (isLetter(code)) this.word();
      else this.token(text.charAt(this.offset));
    }
    const message = `This CUE has more than ${maxTokens} tokens.`;
    const excess = this.isFull ? { start: 0, end: 0, message } : undefined;
    while (!excess && this.strings.length > 0) this.abandonInterpolation();
    const end = this.make("end", text.length, text.length);
    return { tokens: this.tokens, end, comments: this.comments, errors: this.errors, excess };
  }

  private skipBlanks(): number {
    const { text } = this;
    let { offset } = this;
    while (offset < text.length && isBlank(text.charCodeAt(offset))) offset++;
    return (this.offset = offset);
  }

  /** A character that starts no token counts as one. */
  private get isFull(): boolean {
    return this.tokens.length + this.comments.length + this.errors.length > maxTokens;
  }

  private lineBreak(): void {
    if (this.interpolationIsCutShort()) {
      this.abandonInterpolation();
      return;
    }
    const wasBlank = this.startsLine && !this.commentEndsHere();
    if (wasBlank) this.doc = undefined;
    this.startLine(this.offset + 1);
  }

  private commentEndsHere(): boolean {
    const end = this.comments.at(-1)?.end;
    return end === this.offset || (end === this.offset - 1 && this.text[end] === "\r");
  }

  private startLine(start: number): void {
    this.offset = start;
    this.startsLine = true;
    this.indent = this.indentAt(start);
  }

  private indentAt(lineStart: number): number {
    let width = 0;
    for (let offset = lineStart; offset < this.text.length; offset++) {
      const code = this.text.charCodeAt(offset);
      if (code !== space && code !== tab) break;
      width += code === tab ? tabWidth : 1;
    }
    return width;
  }

  private comment(): void {
    const start = this.offset;
    this.offset = this.match(restOfLine, start) ?? start + 2;
    const comment = { start, end: this.offset, text: this.text.slice(start + 2, this.offset) };
    this.comments.push(comment);
    if (this.startsLine) (this.doc ??= []).push(comment);
  }

  private token(char: string): void {
    const { text, offset: start } = this;
    const mark = punctuationAt(text, start);
    if (mark && !(char === "." && isDigit(text.charAt(start + 1)))) {
      this.punctuation(mark);
      return;
    }
    const quote = char === '"' || char === "'" || char === "#" ? quoteAt(text, start) : undefined;
    if (quote) this.openString(quote);
    else if (char === "@") this.attribute();
    else if (char === "." || isDigit(char)) this.number();
    else if (char === "_" && text.startsWith("_|_", start)) this.push("bottom", start, start + 3);
    else {
      if (text.startsWith("_|", start))
        this.error(start, start + 2, "Write _|_ for an error, or _ | with a space.");
      this.identifier();
    }
  }

  private punctuation(kind: TokenKind): void {
    const start = this.offset;
    const string = this.strings.at(-1);
    if (string && kind === ")" && string.brackets === 0) {
      this.strings.pop();
      this.stringPiece(string, start, start + 1);
      return;
    }
    if (kind === "<" && this.text[start + 1] === "-")
      this.error(start, start + 2, "CUE reads <- as an arrow. Put a space before the minus.");
    if (string && isOpener(kind)) string.brackets++;
    if (string && isCloser(kind) && string.brackets > 0) string.brackets--;
    this.push(kind, start, start + kind.length);
  }

  /** Nearly every name is ASCII, and those are much quicker read without the pattern. */
  private word(): void {
    const { text, offset: start } = this;
    let end = start + 1;
    while (end < text.length && isLetter(text.charCodeAt(end))) end++;
    if (end < text.length && mayContinueName(text.charCodeAt(end))) this.identifier();
    else this.push("identifier", start, end);
  }

  private identifier(): void {
    const start = this.offset;
    const end = this.match(identifier, start);
    if (end !== undefined) {
      this.push("identifier", start, end);
      return;
    }
    const char = String.fromCodePoint(this.text.codePointAt(start) ?? 0);
    this.offset += char.length;
    this.error(start, this.offset, `Unexpected character ${char === "\\" ? '"\\"' : JSON.stringify(char)}.`);
  }

  private number(): void {
    const start = this.offset;
    const end = this.match(number, start) ?? start + 1;
    const digits = this.text.slice(start, end);
    if (/^0\d+$/.test(digits)) this.error(start, end, "An integer cannot start with 0; write octal as 0o….");
    this.push(/^0[xX]|[KMGTP]|^[^.eE]*$/.test(digits) ? "int" : "float", start, end);
  }

  private attribute(): void {
    const start = this.offset;
    const body = this.match(attributeName, start);
    let offset = body ?? start;
    let depth = 1;
    while (body !== undefined && depth > 0 && offset < this.text.length && this.text[offset] !== "@") {
      if (this.text[offset] === "(") depth++;
      if (this.text[offset] === ")") depth--;
      offset = this.match(attributePiece, offset) ?? offset + 1;
    }
    if (depth > 0) {
      offset = this.match(restOfLine, start) ?? start + 1;
      this.error(start, offset, "An attribute is written as @name(…).");
    }
    this.push("attribute", start, offset);
  }

  private openString(quote: Quote): void {
    const start = this.offset;
    const body = start + quote.open.length;
    if (quote.multiline && this.match(restOfLine, body) !== body) {
      this.error(start, body, `A line break must follow ${quote.open}.`);
    }
    const endsAtIndent = quote.multiline && !this.hasClosingQuotes(quote, body) ? this.indent : undefined;
    this.stringPiece({ start, quote, endsAtIndent, brackets: 0 }, start, body);
  }

  /** Quotes that stand between a label and the end of the line open another string; they close none. */
  private hasClosingQuotes(quote: Quote, body: number): boolean {
    const start = this.text.indexOf(quote.close, body);
    if (start < 0) return false;
    const end = start + quote.close.length;
    return !(this.text.endsWith(": ", start) && this.match(restOfLine, end) === end);
  }

  /** Scans up to the next interpolation, or to the end of the string. */
  private stringPiece(string: OpenString, start: number, body: number): void {
    const { text } = this;
    const { quote } = string;
    const isFirst = start === string.start;
    let offset = body;
    while (!text.startsWith(quote.close, (offset = this.match(plainCharacters, offset) ?? offset))) {
      if (this.stringIsCutShort(string, offset)) {
        this.error(
          string.start,
          string.start + quote.open.length,
          `This string has no closing ${quote.close}.`,
        );
        this.push(isFirst ? "string" : "stringTail", start, offset);
        return;
      }
      if (text[offset] !== "\\" || !text.startsWith(quote.escape, offset)) {
        offset++;
        continue;
      }
      const after = offset + quote.escape.length;
      if (text[after] === "(") {
        this.push(isFirst ? "stringHead" : "stringMiddle", start, after + 1);
        this.strings.push(string);
        return;
      }
      const escape = escapeAt(text, after, quote);
      if (!escape) this.error(offset, after, "Unknown escape sequence.");
      offset = escape?.end ?? after;
    }
    this.push(isFirst ? "string" : "stringTail", start, offset + quote.close.length);
  }

  private stringIsCutShort({ quote, endsAtIndent }: OpenString, offset: number): boolean {
    const char = this.text[offset];
    if (char === undefined) return true;
    if (!quote.multiline) return char === "\n" || (char === "\r" && this.text[offset + 1] === "\n");
    if (char !== "\n" || endsAtIndent === undefined || this.indentAt(offset + 1) > endsAtIndent) return false;
    return this.text.slice(offset + 1, this.match(restOfLine, offset + 1)).trim() !== "";
  }

  /** An interpolation may span lines, but not where the break would be a comma or follows a bare dot. */
  private interpolationIsCutShort(): boolean {
    const string = this.strings.at(-1);
    if (!string) return false;
    const last = this.tokens.at(-1)?.kind;
    if (last === ".") return this.match(continuedSelector, this.offset) === undefined;
    return string.brackets === 0 && endsItem.has(last);
  }

  private abandonInterpolation(): void {
    const string = this.strings.pop();
    if (!string) return;
    this.error(this.offset, this.offset, "This interpolation has no closing ')'.");
    if (string.quote.multiline) this.stringPiece({ ...string, brackets: 0 }, this.offset, this.offset);
    else this.push("stringTail", this.offset, this.offset);
  }

  private push(kind: TokenKind, start: number, end: number): void {
    this.tokens.push(this.make(kind, start, end));
    this.offset = end;
    this.startsLine = false;
    this.doc = undefined;
  }

  private make(kind: TokenKind, start: number, end: number): Token {
    const { startsLine, indent, doc = noComments } = this;
    const afterImplicitComma =
      startsLine && kind !== "," && kind !== ":" && endsItem.has(this.tokens.at(-1)?.kind);
    return {
      kind,
      start,
      end,
      text: this.text.slice(start, end),
      startsLine,
      afterImplicitComma,
      indent,
      doc,
    };
  }

  /** Where a sticky pattern's match at `start` ends. */
  private match(pattern: RegExp, start: number): number | undefined {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : undefined;
  }

  private error(start: number, end: number, message: string): void {
    this.errors.push({ start, end, message });
  }
}
