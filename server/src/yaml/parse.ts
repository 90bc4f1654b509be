import { Composer, type CST, type Document, Lexer, Parser } from "yaml";
import { maxDepth, tooDeep } from "./limits";

/**
 * The syntax tree of one document; like kubectl, it ignores what follows `...`. The library's typing of scalars
 * and its merging are not kubectl's, and stay off.
 */
export function parse(text: string): Document.Parsed {
  const composer = new Composer({
    schema: "failsafe",
    resolveKnownTags: false,
    merge: false,
    uniqueKeys: false,
    strict: false,
    keepSourceTokens: true,
  });
  const [document] = composer.compose(concreteSyntax(text), true, text.length);
  if (!document) throw new Error("The YAML parser gave no document, although one was demanded.");
  // kubectl knows one escape more than the specification.
  document.errors = document.errors.filter(
    ({ code, pos }) => code !== "BAD_DQ_ESCAPE" || text[pos[0] + 1] !== "'",
  );
  return document;
}

/** The parser is fed by hand, to stop it before nesting overflows the stack. */
function* concreteSyntax(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // Besides maps and lists, its stack holds the document and a scalar.
    if (parser.stack.length > maxDepth + 2) throw tooDeep(parser.offset - 1);
  }
  yield* parser.end();
}
