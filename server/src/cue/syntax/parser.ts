import type * as ast from "./ast";
import { type Block, Cursor } from "./cursor";
import { maxLinks, maxNesting } from "./limits";
import { scan } from "./scanner";
import { quoteAt, stringValue } from "./strings";
import type { Token, TokenKind } from "./token";

/** Never throws. Broken text gives a whole tree, and at most one error a line. */
export function parseCue(text: string): ast.SourceFile {
  const scanned = scan(text);
  const cursor = new Cursor(scanned);
  const parser = new Parser(text, cursor);
  const decls = parser.declarations();
  const excess = parser.excess ?? scanned.excess;
  const errors = excess ? [excess] : oneOfEachLine(text, scanned.errors, cursor.errors);
  return { kind: "file", start: 0, end: text.length, decls, comments: scanned.comments, errors, excess };
}

const comparisons = ["==", "!=", "<", "<=", ">", ">=", "=~", "!~"];
const precedences = new Map(
  [["|"], ["&"], ["||"], ["&&"], comparisons, ["+", "-"], ["*", "/", "div", "mod", "quo", "rem"]].flatMap(
    (operators, level) => operators.map((operator) => [operator, level + 1]),
  ),
);
const unaryOperators = new Set(["+", "-", "!", "*", ...comparisons.filter((each) => each !== "==")]);

type Clause = ast.Comprehension["clauses"][number];
type Element = ast.ListLiteral["elements"][number];

class Parser {
  excess?: ast.ParseError;
  private nesting = 0;
  /** The most operators, selectors, indexes and calls stacked on each other in the current expression. */
  private links = 0;
  /** Nothing but a package clause, imports and attributes has been read. */
  private inPreamble = true;

  constructor(
    private readonly text: string,
    private readonly cursor: Cursor,
  ) {}

  declarations(): ast.Decl[] {
    return this.items(() => this.declaration());
  }

  /** The comma-separated content of a block. Every round reads at least one token. */
  private items<T extends ast.Node>(item: () => T, needsComma?: (item: T) => boolean): T[] {
    const { cursor } = this;
    const items: T[] = [];
    while (cursor.hasItem()) {
      const first = cursor.token;
      if (first.startsLine) cursor.itemIndent = first.indent;
      const parsed = item();
      if (cursor.token === first) {
        cursor.next();
        continue;
      }
      items.push(parsed);
      if (cursor.eat(",") || cursor.atTerminator()) continue;
      if (!cursor.token.startsLine) {
        cursor.expected("',' or a new line");
      } else if (needsComma?.(parsed) && cursor.hasItem()) {
        cursor.expected("','");
      }
    }
    // A copy has none of the spare room that `push` leaves, and trees stay in memory.
    return items.slice();
  }

  private declaration(): ast.Decl {
    const { cursor } = this;
    const { token } = cursor;
    if (token.kind === "attribute") return this.attribute();
    if (this.nesting === 0 && token.kind === "identifier") {
      const { kind, afterImplicitComma } = cursor.peek(1);
      const isNamed = kind === "identifier" && !afterImplicitComma;
      const mayStandHere = token.text === "import" ? this.inPreamble : cursor.end === 0;
      const isUnfinished = mayStandHere && (afterImplicitComma || kind === "end");
      if (token.text === "package" && (isNamed || isUnfinished)) return this.packageClause();
      const hasPath = kind === "string" || kind === "(";
      if (token.text === "import" && (isNamed || isUnfinished || (hasPath && !afterImplicitComma)))
        return this.importDecl();
    }
    this.inPreamble = false;
    if (token.kind === "...") return { kind: "ellipsis", start: token.start, end: cursor.next().end };
    if (this.atClause()) return token.text === "let" ? this.letClause() : this.comprehension();
    const parsed = this.fieldOrExpression(token.doc, true);
    if (parsed.kind === "field") return parsed;
    if (parsed.kind !== "alias")
      return { kind: "embedding", start: parsed.start, end: parsed.end, value: parsed };
    const { name } = parsed.name;
    cursor.error(parsed.name, `Write "${name}: …" for a field, or "let ${name} = …" to name a value.`);
    return { ...parsed, kind: "let" };
  }

  private packageClause(): ast.PackageClause {
    const { start } = this.cursor.next();
    const name = this.name();
    return { kind: "package", start, end: name.end, name };
  }

  private importDecl(): ast.ImportDecl {
    const { cursor } = this;
    const { start } = cursor.next();
    const block = cursor.at("(") ? cursor.open("(") : undefined;
    const specs = block ? this.items(() => this.importSpec()) : [this.importSpec()];
    if (block) cursor.close(block);
    return { kind: "import", start, end: cursor.end, specs: specs.filter((spec) => spec.kind !== "missing") };
  }

  private importSpec(): ast.ImportSpec | ast.Missing {
    const { cursor } = this;
    const { start } = cursor.token;
    if (this.atNextDeclaration()) return this.missing("an import path");
    const alias = cursor.at("identifier") ? identifier(cursor.next()) : undefined;
    if (!(alias ? cursor.continuesWith("string") : cursor.at("string")))
      return this.missing("an import path");
    const path = this.string();
    return { kind: "importSpec", start, end: path.end, alias, path };
  }

  /** A label reads like an expression, until a colon follows it. */
  private fieldOrExpression(doc: readonly ast.Comment[], mayEmbed = false): ast.Field | ast.Expr {
    const { cursor } = this;
    const expression = this.aliased();
    const label = asLabel(expression.kind === "alias" ? expression.value : expression);
    if (!label || !(cursor.at(":") || cursor.continuesWith("?") || cursor.continuesWith("!")))
      return expression;

    const marker = cursor.eat("?") ? "?" : cursor.eat("!") ? "!" : undefined;
    // CUE overlooks a marker that no colon follows, and the length of a pattern that has an alias.
    const endsHere = cursor.at(",") || cursor.at("}") || cursor.at("end") || cursor.token.afterImplicitComma;
    if (mayEmbed && endsHere) return expression;
    if (expression.kind === "list" && expression.elements.length !== 1) {
      cursor.error(label, "A pattern has exactly one element.");
    }
    const value = cursor.eat(":") ? this.fieldValue() : this.missing("':'");
    const attributes: ast.Attribute[] = [];
    while (cursor.continuesWith("attribute")) attributes.push(this.attribute());
    const alias = expression.kind === "alias" ? expression.name : undefined;
    return {
      kind: "field",
      start: expression.start,
      end: cursor.end,
      alias,
      label,
      marker,
      value,
      attributes,
      doc,
    };
  }

  private fieldValue(): ast.Expr {
    const { cursor } = this;
    const block = cursor.openWithoutBrace();
    if (block) {
      cursor.expected("'{'");
      return this.structBody(block);
    }
    if (cursor.token.startsLine && this.atClause()) return this.missing("a value");
    return this.nested(() => {
      const value = this.fieldOrExpression(cursor.token.doc);
      return value.kind === "field"
        ? { kind: "struct", start: value.start, end: value.end, decls: [value] }
        : value;
    });
  }

  private attribute(): ast.Attribute {
    const { start, end, text } = this.cursor.next();
    return { kind: "attribute", start, end, text };
  }

  /** Whether `for`, `if` or `let` stands here as a keyword, and not as a label or a reference. */
  private atClause(): boolean {
    const { text } = this.cursor.token;
    if (text !== "if" && text !== "for" && text !== "let") return false;
    const { kind, afterImplicitComma } = this.cursor.peek(1);
    if (afterImplicitComma) return false;
    if (text !== "if") return kind === "identifier";
    return !this.atLabel() && kind !== "=" && kind !== "," && kind !== "?" && kind !== "end";
  }

  private atLabel(): boolean {
    const { cursor } = this;
    if (!cursor.at("identifier") && !cursor.at("string")) return false;
    const { kind } = cursor.peek(1);
    return kind === ":" || ((kind === "?" || kind === "!") && cursor.peek(2).kind === ":");
  }

  /** Whether a new line starts here with a declaration, which an unfinished line above must leave alone. */
  private atNextDeclaration(): boolean {
    return this.cursor.token.startsLine && (this.atLabel() || this.atClause());
  }

  private comprehension(): ast.Comprehension {
    const { cursor } = this;
    const { start } = cursor.token;
    const clauses: Clause[] = [];
    do {
      clauses.push(this.clause());
      cursor.eat(",");
    } while (this.atClause() && !this.lostItsBody(clauses));
    const body = this.comprehensionBody();
    return { kind: "comprehension", start, end: body.end, clauses, body };
  }

  /** Clauses may continue on the next line, but after a broken one that line is more likely a new item. */
  private lostItsBody(clauses: readonly Clause[]): boolean {
    const error = this.cursor.errors.at(-1);
    return this.cursor.token.startsLine && error !== undefined && error.start >= (clauses.at(-1)?.start ?? 0);
  }

  private comprehensionBody(): ast.StructLiteral {
    const { cursor } = this;
    if (cursor.at("{")) return this.structBody(cursor.open("{"));
    cursor.expected("'{'");
    const block = cursor.openWithoutBrace();
    return block ? this.structBody(block) : { kind: "struct", start: cursor.end, end: cursor.end, decls: [] };
  }

  private clause(): Clause {
    const { cursor } = this;
    if (cursor.token.text === "let") return this.letClause();
    const { start, text } = cursor.next();
    if (text === "if") {
      const condition = this.expression();
      return { kind: "if", start, end: cursor.end, condition };
    }
    const first = this.name();
    const breaksLine = cursor.token.afterImplicitComma && cursor.peek(1).text === "in";
    const second = cursor.eat(",") || breaksLine ? this.name() : undefined;
    const hasIn = cursor.token.text === "in" && cursor.eat("identifier");
    const source = hasIn ? this.expression() : this.missing("'in'");
    return { kind: "for", start, end: cursor.end, key: second && first, value: second ?? first, source };
  }

  private letClause(): ast.LetClause {
    const { cursor } = this;
    const { start } = cursor.next();
    const name = this.name();
    const value = cursor.eat("=") ? this.expression() : this.missing("'='");
    return { kind: "let", start, end: cursor.end, name, value };
  }

  private name(): ast.Identifier {
    const { cursor } = this;
    if (cursor.at("identifier") && !this.atNextDeclaration()) return identifier(cursor.next());
    return { ...this.missing("a name"), kind: "identifier", name: "" };
  }

  /** An expression, or `X=expression`. */
  private aliased(): ast.Expr {
    const name = this.expression();
    if (name.kind !== "identifier" || !this.cursor.eat("=")) return name;
    const value = this.expression();
    return { kind: "alias", start: name.start, end: value.end, name, value };
  }

  private expression(minPrecedence = 1): ast.Expr {
    const { cursor } = this;
    const outerLinks = this.links;
    this.links = 0;
    let left = this.unary();
    for (;;) {
      const { text: operator, afterImplicitComma } = cursor.token;
      const precedence = afterImplicitComma ? undefined : precedences.get(operator);
      if (precedence === undefined || precedence < minPrecedence || this.atNextDeclaration()) break;
      cursor.next();
      const right = this.atNextDeclaration()
        ? this.missing("a value")
        : this.nested(() => this.expression(precedence + 1));
      left = this.link(left, { kind: "binary", start: left.start, end: cursor.end, operator, left, right });
    }
    this.links = Math.max(outerLinks, this.links);
    return left;
  }

  private unary(): ast.Expr {
    const { cursor } = this;
    if (!unaryOperators.has(cursor.token.kind)) return this.postfix();
    const { start, text: operator } = cursor.next();
    const operand = this.atNextDeclaration() ? this.missing("a value") : this.nested(() => this.unary());
    return { kind: "unary", start, end: cursor.end, operator, operand };
  }

  private postfix(): ast.Expr {
    const { cursor } = this;
    let target = this.operand();
    // A new line can only get here after an unfinished one, which it does not continue.
    while (!cursor.token.startsLine && target.kind !== "missing") {
      if (cursor.at(".")) target = this.link(target, this.selector(target));
      else if (cursor.at("[")) target = this.link(target, this.indexOrSlice(target));
      else if (cursor.at("(")) target = this.link(target, this.call(target));
      else break;
    }
    return target;
  }

  private selector(target: ast.Expr): ast.Selector {
    const { cursor } = this;
    cursor.next();
    const member = cursor.at("string") && !this.atNextDeclaration() ? this.string() : this.name();
    return { kind: "selector", start: target.start, end: member.end, target, member };
  }

  private indexOrSlice(target: ast.Expr): ast.Index | ast.Slice {
    const { cursor } = this;
    const block = cursor.open("[");
    const low = cursor.at(":") ? undefined : this.inner();
    const isSlice = cursor.eat(":");
    const high = isSlice && !cursor.at("]") ? this.inner() : undefined;
    this.closeAfterOne(block);
    const span = { start: target.start, end: cursor.end };
    if (low && !isSlice) return { kind: "index", ...span, target, index: low };
    return { kind: "slice", ...span, target, low, high };
  }

  private call(target: ast.Expr): ast.Call {
    const { cursor } = this;
    const block = cursor.open("(");
    const args = this.items(() => this.nested(() => this.expression()));
    cursor.close(block);
    return { kind: "call", start: target.start, end: cursor.end, target, args };
  }

  private operand(): ast.Expr {
    const { cursor } = this;
    const { kind, start, end, text } = cursor.token;
    switch (kind) {
      case "identifier":
        cursor.next();
        if (text === "true" || text === "false") return { kind: "bool", start, end, text };
        return text === "null" ? { kind: "null", start, end, text } : { kind, start, end, name: text };
      case "int":
      case "float":
      case "bottom":
        cursor.next();
        return { kind, start, end, text };
      case "string":
        return this.string();
      case "stringHead":
        return this.interpolation();
      case "{":
        return this.structBody(cursor.open("{"));
      case "[":
        return this.list();
      case "(": {
        const block = cursor.open("(");
        const value = this.inner();
        this.closeAfterOne(block);
        return { kind: "parenthesised", start, end: cursor.end, value };
      }
      default:
        return this.missing("a value");
    }
  }

  private string(): ast.StringLiteral {
    const token = this.cursor.next();
    const bytes = quoteAt(this.text, token.start)?.bytes ?? false;
    return {
      kind: "string",
      start: token.start,
      end: token.end,
      value: stringValue(this.text, token),
      bytes,
    };
  }

  private interpolation(): ast.Interpolation {
    const { cursor } = this;
    const block = cursor.openString();
    const expressions: ast.Expr[] = [];
    for (;;) {
      expressions.push(this.inner());
      if (!isStringPiece(cursor.token.kind)) cursor.expected("')'");
      this.skipToStringPiece();
      if (!cursor.at("stringMiddle")) break;
      cursor.next();
    }
    cursor.close(block);
    return { kind: "interpolation", start: block.opener.start, end: cursor.end, expressions };
  }

  private skipToStringPiece(): void {
    const { cursor } = this;
    let depth = 0;
    while (!cursor.at("end") && (depth > 0 || !isStringPiece(cursor.token.kind))) {
      const { kind } = cursor.next();
      if (kind === "stringHead") depth++;
      if (kind === "stringTail") depth--;
    }
  }

  private structBody(block: Block): ast.StructLiteral {
    const decls = this.nested(() => this.declarations());
    const inside = { start: block.opener.end, end: this.cursor.close(block) };
    const { start } = block.opener;
    return { kind: "struct", start, end: this.cursor.end, decls: Array.isArray(decls) ? decls : [], inside };
  }

  private list(): ast.ListLiteral {
    const { cursor } = this;
    const block = cursor.open("[");
    const elements = this.items(
      () => this.nested(() => this.element()),
      (element) => element.kind !== "comprehension",
    );
    cursor.close(block);
    const early = elements.slice(0, -1).find(({ kind }) => kind === "ellipsis");
    if (early) cursor.error(early, "Nothing may follow ... in a list.");
    return { kind: "list", start: block.opener.start, end: cursor.end, elements };
  }

  private element(): Element {
    const { cursor } = this;
    if (this.atClause() && cursor.token.text !== "let") return this.comprehension();
    if (!cursor.at("...")) return this.aliased();
    const { start } = cursor.next();
    const isBare = cursor.at(",") || cursor.token.afterImplicitComma || cursor.atTerminator();
    const type = isBare ? undefined : this.expression();
    return { kind: "ellipsis", start, end: cursor.end, type };
  }

  /** The one expression in a pair of brackets. */
  private inner(): ast.Expr {
    return this.atNextDeclaration() ? this.missing("a value") : this.nested(() => this.expression());
  }

  private closeAfterOne(block: Block): void {
    const { cursor } = this;
    if (!cursor.token.startsLine && !cursor.atTerminator()) {
      cursor.expected(`'${block.closer}'`);
      // The brace of `if (a {` is worth keeping.
      if (!cursor.at("{")) cursor.skipItem();
    }
    cursor.close(block);
  }

  private nested<T>(parse: () => T): T | ast.Missing {
    const { cursor } = this;
    if (this.nesting >= maxNesting) {
      const { end } = cursor;
      const message = `This is nested too deeply: more than ${maxNesting} levels.`;
      this.excess ??= { start: cursor.token.start, end: cursor.token.end, message };
      cursor.skipItem();
      return { kind: "missing", start: end, end: cursor.end };
    }
    this.nesting++;
    const parsed = parse();
    this.nesting--;
    return parsed;
  }

  /** Gives `outer`, which is built on `inner`, unless that makes the chain too long. */
  private link(inner: ast.Expr, outer: ast.Expr): ast.Expr {
    if (++this.links <= maxLinks) return outer;
    if (this.links === maxLinks + 1) this.cursor.error(this.cursor.peek(-1), "This expression is too long.");
    return { ...inner, end: outer.end };
  }

  private missing(what: string): ast.Missing {
    const { cursor } = this;
    cursor.expected(what);
    return { kind: "missing", start: cursor.end, end: cursor.end };
  }
}

function identifier({ start, end, text }: Pick<Token, "start" | "end" | "text">): ast.Identifier {
  return { kind: "identifier", start, end, name: text };
}

function asLabel(expression: ast.Expr): ast.Label | undefined {
  switch (expression.kind) {
    case "identifier":
    case "string":
    case "interpolation":
    case "list":
    case "parenthesised":
      return expression;
    case "bool":
    case "null":
      return identifier(expression);
    default:
      return undefined;
  }
}

function isStringPiece(kind: TokenKind): boolean {
  return kind === "stringMiddle" || kind === "stringTail";
}

/** A broken token goes before what the parser made of it: an open string swallows its line's closing brackets. */
function oneOfEachLine(
  text: string,
  ofTokens: readonly ast.ParseError[],
  others: readonly ast.ParseError[],
): ast.ParseError[] {
  const isOfToken = new Set(ofTokens);
  const chosen: ast.ParseError[] = [];
  let lineEnd = -1;
  for (const error of [...ofTokens, ...others].sort((a, b) => a.start - b.start)) {
    const last = chosen.at(-1);
    if (last === undefined || error.start > lineEnd) {
      chosen.push(error);
      const lineBreak = text.indexOf("\n", error.start);
      lineEnd = lineBreak < 0 ? text.length : lineBreak;
    } else if (isOfToken.has(error) && !isOfToken.has(last)) chosen[chosen.length - 1] = error;
  }
  return chosen;
}
