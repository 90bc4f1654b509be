import { encloses, type Span } from "../base/span";
import { type Draft, edit } from "./draft";
import { lineEnd, linesOf } from "./lines";
import { type Token, tokensOf } from "./tokens";

/** `{{ … }}`: a comment, or anything in which braces stand only inside strings. */
const expressionPattern =
  /\{\{(?:-?\s*\/\*[^]{0,5000}?\*\/\s*-?|(?:"(?:[^"\\\n]|\\.){0,1000}"|`[^`]{0,5000}`|[^"`{}]){1,2000})\}\}/g;
const controlPattern = /^\{\{-?\s*(?:(if|range|with|define|block|else|end)\b|\/\*|\$\w+\s*:?=)/;
/** What only Helm has, of the many programs that use Go's templates. */
const helmWords =
  /(?<![\w.])\.(?:Values|Release|Chart|Capabilities|Files|Template|Subcharts)\b|[{(]-?\s*(?:include|tpl|required)\s/;

/** Whether a string from a templated document holds an expression, so that only Helm knows its value. */
export function isHelmExpression(text: string): boolean {
  return text.search(expressionPattern) >= 0;
}

/** A chart's template whose expressions are all in quotes reads as plain YAML, so only its folder tells. */
export function isForHelm(text: string, uri: string): boolean {
  return uri.includes("/templates/") && isHelmExpression(text) && helmWords.test(text);
}

export interface Masked {
  readonly draft: Draft;
  /** The offsets in the file of the expressions that were masked or dropped. */
  readonly expressions: readonly number[];
}

/**
 * Makes a chart's template readable as YAML. Lines that only steer Helm are dropped, with every `else`
 * branch, and an expression that stands for a value is masked so that it parses as a string.
 */
export function maskHelm(original: Draft): Masked {
  const found = findExpressions(original.masked);
  if (!isChartTemplate(original.masked, found)) return { draft: original, expressions: [] };

  // These go first: at the margin they would end a block scalar, and its rest would pass for YAML.
  const controls = found.filter(
    ({ text, line, start }) => line && (controlPattern.test(text) || line.start === start),
  );
  const draft = edit(original, [...controls.flatMap(({ line }) => line ?? []), ...elseBranches(controls)]);

  const values = unquoted(draft.masked, findExpressions(draft.masked));
  const insertions = values.flatMap((each) => insertedLines(draft.masked, each) ?? []);
  return {
    draft: edit({ ...draft, masked: fill(draft.masked, values, () => "_") }, insertions),
    expressions: [
      ...controls.map(({ start }) => original.source.toFile(start)),
      ...values.map(({ start }) => draft.source.toFile(start)),
    ],
  };
}

interface Expression extends Span {
  readonly text: string;
  /** Its line, break included, if that holds nothing but expressions. */
  readonly line?: Span;
}

/** `summary: Host {{ $labels.host }} is down` is sound YAML, and meant for whoever reads the object. */
function isChartTemplate(text: string, expressions: Expression[]): boolean {
  const suspects = unquoted(text, expressions);
  if (suspects.length === 0) return false;
  if (expressions.some(({ text }) => helmWords.test(text))) return true;
  if (suspects.some(({ text, line }) => line && controlPattern.test(text))) return true;
  let index = 0;
  for (const token of tokensOf(text)) {
    for (let each = suspects[index]; each && each.start < token.end; each = suspects[++index]) {
      if (token.type !== "scalar" || !encloses(token, each)) return true;
    }
  }
  return false;
}

function findExpressions(text: string): Expression[] {
  if (!text.includes("{{")) return [];
  const expressions = [...text.matchAll(expressionPattern)].map(({ 0: match, index }) => ({
    text: match,
    start: index,
    end: index + match.length,
  }));
  // With the expressions filled in, one that spans several lines has a single line too.
  const lines = linesOf(fill(text, expressions, () => "\0", "\0")).map((line) => ({
    start: line.start,
    end: line.next,
    isBare: /^[\s\0]*$/.test(line.text),
  }));
  let index = 0;
  return expressions.map((expression) => {
    while ((lines[index]?.end ?? Infinity) <= expression.start) index++;
    return { ...expression, line: lines[index]?.isBare ? lines[index] : undefined };
  });
}

function fill<T extends Span>(text: string, spans: T[], first: (span: T) => string, rest = "_"): string {
  let filled = "";
  for (const span of spans) {
    filled += text.slice(filled.length, span.start) + first(span).padEnd(span.end - span.start, rest);
  }
  return filled + text.slice(filled.length);
}

/** The expressions that YAML does not take for the text of a quoted string, a block scalar or a comment. */
function unquoted(text: string, expressions: Expression[]): Expression[] {
  if (expressions.length === 0) return [];
  const result: Expression[] = [];
  let index = 0;
  for (const token of tokensOf(fill(text, expressions, ({ line }) => (line ? "#" : "_")))) {
    for (let each = expressions[index]; each && each.start < token.end; each = expressions[++index]) {
      if (!isText(each, token)) result.push(each);
    }
  }
  return result;
}

function isText(expression: Expression, token: Token): boolean {
  switch (token.type) {
    case "block-scalar":
    case "single-quoted-scalar":
      return true;
    case "double-quoted-scalar":
      return !breaksQuotes(expression);
    case "comment":
      // An expression on a line of its own was itself filled in as a comment.
      return expression.line === undefined;
    default:
      return false;
  }
}

/** In `"{{ include "name" . }}"` the inner quotes are Helm's: as plain text it would not be YAML. */
function breaksQuotes({ text }: Expression): boolean {
  return /^\{\{-?\s*[\w.$(][^"]*[\s(]"/.test(text);
}

/** From each `else` to its `end`. */
function elseBranches(controls: readonly Expression[]): Span[] {
  const branches: Span[] = [];
  const open: { elseStart?: number }[] = [];
  for (const { text, line } of controls) {
    const keyword = controlPattern.exec(text)?.[1];
    if (keyword === undefined || line === undefined) continue;
    const innermost = open.at(-1);
    if (keyword === "else") {
      if (innermost) innermost.elseStart ??= line.start;
    } else if (keyword === "end") {
      const start = open.pop()?.elseStart;
      if (start !== undefined) branches.push({ start, end: line.end });
    } else {
      open.push({});
    }
  }
  return branches;
}

/** What to drop of an expression that adds lines to a map or list, where a string could not stand. */
function insertedLines(text: string, expression: Expression): Span | undefined {
  const { line, start, end } = expression;
  if (!line && !/\bnindent\b/.test(expression.text)) return undefined;
  const key = /^( *(?:- +)*)\S.*:\s*$/.exec(lastLineBefore(text, start));
  const nextLine = /(?:\s*\n *#.*)*\s*\n( *)(- )?[^\s#]/y;
  nextLine.lastIndex = lineEnd(text, end);
  const [, nextIndent, dash] = nextLine.exec(text) ?? [];
  const hasSiblings = (nextIndent?.length ?? 0) + (dash ? 1 : 0) > (key?.[1]?.length ?? 0);
  const isIndented = !line || start - line.start > (key?.[1]?.length ?? 0);
  if (key && isIndented && !hasSiblings) return undefined;
  return line ?? (key ? expression : undefined);
}

function lastLineBefore(text: string, offset: number): string {
  const before = text.slice(0, offset).trimEnd();
  return before.slice(before.lastIndexOf("\n") + 1);
}
