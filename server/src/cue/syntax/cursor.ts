import type { Span } from "../../base/span";
import type { ParseError } from "./ast";
import type { Scanned } from "./scanner";
import { closerOf, isCloser, isOpener, type Opener, type Token, type TokenKind } from "./token";

/** A pair of brackets that is being read. */
export interface Block {
  readonly opener: Span;
  readonly closer: TokenKind;
  /** The indentation of the item that it belongs to. */
  readonly indent: number;
}

/**
 * The parser's place among the tokens, and its judgement of where a block ends. Indentation means nothing in
 * CUE, so it is consulted only for as many brackets as the text lacks or has too many.
 */
export class Cursor {
  readonly errors: ParseError[] = [];
  token: Token;
  /** Where what has been read ends. */
  end = 0;
  /** The indentation of the line on which the current declaration or element starts. */
  itemIndent = 0;
  private index = 0;
  private lastErrorIndex = -1;
  private readonly blocks: Block[] = [];
  /** For each closing bracket, how many the text lacks; negative if it has too many. */
  private readonly lacking = new Map<TokenKind, number>();

  constructor(private readonly scanned: Scanned) {
    this.token = this.peek(0);
    for (const { kind } of scanned.tokens) {
      if (isOpener(kind)) this.count(closerOf[kind], 1);
      else if (isCloser(kind)) this.count(kind, -1);
    }
  }

  peek(distance: number): Token {
    return this.scanned.tokens[this.index + distance] ?? this.scanned.end;
  }

  next(): Token {
    const { token } = this;
    this.end = token.end;
    this.index++;
    this.token = this.peek(0);
    return token;
  }

  at(kind: TokenKind): boolean {
    return this.token.kind === kind;
  }

  /** Like `at`, but false where a line break has ended the item. */
  continuesWith(kind: TokenKind): boolean {
    return this.token.kind === kind && !this.token.afterImplicitComma;
  }

  eat(kind: TokenKind): boolean {
    if (!this.continuesWith(kind)) return false;
    this.next();
    return true;
  }

  /** Reports at most one error a token: the first is the cause. */
  error(span: Span, message: string): void {
    if (this.lastErrorIndex === this.index) return;
    this.lastErrorIndex = this.index;
    this.errors.push({ start: span.start, end: span.end, message });
  }

  expected(what: string): void {
    const { token } = this;
    if (token.startsLine || token.text === "") {
      this.error(this.index > 0 ? this.peek(-1) : token, `Expected ${what} after this.`);
    } else {
      this.error(token, `Expected ${what}, found ${describe(token)}.`);
    }
  }

  open(opener: Opener): Block {
    return this.enter(this.next(), closerOf[opener]);
  }

  /** Opens a struct whose `{` is missing, if the next lines are indented as its body and a `}` is to spare. */
  openWithoutBrace(): Block | undefined {
    if (!this.token.startsLine || this.token.indent <= this.itemIndent || this.lacks("}") >= 0)
      return undefined;
    this.count("}", 1);
    return this.enter({ start: this.end, end: this.end }, "}");
  }

  /** Opens the interpolations of a string, which keep the brackets inside from closing those outside. */
  openString(): Block {
    return this.enter(this.next(), "stringTail");
  }

  /** Whether the innermost block, or else the file, has another item. Skips brackets that close nothing. */
  hasItem(): boolean {
    const block = this.blocks.at(-1);
    while (isCloser(this.token.kind) && this.isStray(block)) {
      this.error(this.token, `This '${this.token.text}' closes nothing.`);
      this.count(this.next().kind, 1);
      this.eat(",");
    }
    return !this.atTerminator() && !(block && this.hasLeft(block));
  }

  /** Reads the closing bracket, or reports that it is missing. Returns where the block's content ends. */
  close(block: Block): number {
    this.blocks.pop();
    this.itemIndent = block.indent;
    if (this.at(block.closer) && !this.hasLeft(block)) return this.next().start;
    this.count(block.closer, -1);
    this.error(block.opener, `This bracket has no closing '${block.closer}'.`);
    this.end = this.token.start;
    return this.end;
  }

  /** Skips the rest of an item: up to a comma, a new line or a closing bracket, past brackets opened on the way. */
  skipItem(): void {
    let depth = 0;
    while (!this.at("end")) {
      const { kind, startsLine, indent } = this.token;
      if (depth === 0 && (kind === "," || startsLine || this.atTerminator())) return;
      if (startsLine && indent <= this.itemIndent && !isCloser(kind)) return;
      if (isOpener(kind) || kind === "stringHead") depth++;
      if (isCloser(kind) || kind === "stringTail") depth--;
      this.next();
    }
  }

  atTerminator(): boolean {
    const { kind } = this.token;
    if (kind === "stringMiddle" || kind === "stringTail") return this.isAwaited("stringTail");
    return kind === "end" || isCloser(kind);
  }

  private enter(opener: Span, closer: TokenKind): Block {
    const block = { opener, closer, indent: this.itemIndent };
    this.blocks.push(block);
    return block;
  }

  /** Whether the indentation shows that the block's closing bracket should have come by now. */
  private hasLeft(block: Block): boolean {
    const { kind, startsLine, indent } = this.token;
    if (!startsLine || this.lacks(block.closer) <= 0) return false;
    return kind === block.closer ? indent < block.indent : indent <= block.indent;
  }

  private isStray(block: Block | undefined): boolean {
    const { kind, startsLine, indent } = this.token;
    if (!block || !this.isAwaited(kind)) return true;
    if (this.lacks(kind) >= 0) return false;
    return kind !== block.closer || (indent > block.indent && (startsLine || this.goesOnBelow(block)));
  }

  /** Whether the next line is indented as more of the block, or as its closing bracket. */
  private goesOnBelow(block: Block): boolean {
    const { kind, startsLine, indent } = this.peek(1);
    return startsLine && (kind === block.closer ? indent >= block.indent : indent > block.indent);
  }

  private isAwaited(closer: TokenKind): boolean {
    const block = this.blocks.findLast((each) => each.closer === closer || each.closer === "stringTail");
    return block?.closer === closer;
  }

  private lacks(closer: TokenKind): number {
    return this.lacking.get(closer) ?? 0;
  }

  private count(closer: TokenKind, change: number): void {
    this.lacking.set(closer, this.lacks(closer) + change);
  }
}

function describe(token: Token): string {
  if (token.kind === "string" || token.kind === "stringHead") return "a string";
  if (token.kind === "stringMiddle" || token.kind === "stringTail") return "')'";
  return token.kind === "attribute" ? "an attribute" : `'${token.text}'`;
}
