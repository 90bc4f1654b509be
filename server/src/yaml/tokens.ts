import { CST, Lexer } from "yaml";
import type { Span } from "../base/span";

export interface Token extends Span {
  readonly type: ReturnType<typeof CST.tokenType> | "block-scalar";
}

/** The lexer's output with types and offsets, for the passes that run before the parser. */
export function* tokensOf(text: string): Generator<Token> {
  let start = 0;
  let scalarType: "scalar" | "block-scalar" = "scalar";
  let atScalar = false;
  for (const lexeme of new Lexer().lex(text)) {
    const type: Token["type"] = atScalar ? scalarType : CST.tokenType(lexeme);
    atScalar = lexeme === CST.SCALAR;
    if (atScalar || lexeme === CST.DOCUMENT) continue;
    if (type === "block-scalar-header") scalarType = "block-scalar";
    if (type === "block-scalar") scalarType = "scalar";
    const end = lexeme === CST.FLOW_END ? start : start + lexeme.length;
    yield { type, start, end };
    start = end;
  }
}

export function hasMoreTokens(text: string, limit: number): boolean {
  // A token has a character, but for the empty one that may follow it.
  if (2 * text.length < limit) return false;
  const tokens = tokensOf(text);
  for (let count = 0; count <= limit; count++) if (tokens.next().done) return false;
  return true;
}
