import type { MappedText } from "../../base/mapped-text";
import type { Span } from "../../base/span";

/** How a string is delimited. */
export interface Quote {
  /** `"`, `#"`, `'''` and so on. */
  readonly open: string;
  readonly close: string;
  /** A backslash, then as many hashes as the quotes have. */
  readonly escape: string;
  readonly multiline: boolean;
  readonly bytes: boolean;
}

const plainQuote: Quote = { open: '"', close: '"', escape: "\\", multiline: false, bytes: false };

/** The quote that opens at `start`, if one does. */
export function quoteAt(text: string, start: number): Quote | undefined {
  if (text[start] === '"' && text[start + 1] !== '"') return plainQuote;
  let offset = start;
  while (text[offset] === "#") offset++;
  const mark = text[offset];
  if (mark !== '"' && mark !== "'") return undefined;
  const hashes = text.slice(start, offset);
  const multiline = text.startsWith(mark.repeat(3), offset);
  const marks = multiline ? mark.repeat(3) : mark;
  return {
    open: hashes + marks,
    close: marks + hashes,
    escape: `\\${hashes}`,
    multiline,
    bytes: mark === "'",
  };
}

const controls: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const codePoint = /[0-3][0-7]{2}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/y;

/** Reads what follows the backslash and hashes of an escape. Gives nothing for one that CUE does not know. */
export function escapeAt(
  text: string,
  start: number,
  quote: Quote,
): { value: string; end: number } | undefined {
  const char = text.charAt(start);
  const itself = char === "\\" || char === "/" || char === (quote.bytes ? "'" : '"');
  const value = itself ? char : controls[char];
  if (value !== undefined) return { value, end: start + 1 };

  codePoint.lastIndex = start;
  const digits = codePoint.exec(text)?.[0];
  if (digits === undefined) return undefined;
  const code = /\d/.test(char) ? parseInt(digits, 8) : parseInt(digits.slice(1), 16);
  return code > 0x10ffff ? undefined : { value: String.fromCodePoint(code), end: start + digits.length };
}

/** The value of a string literal, as parts for `MappedText.assemble`. The literal may lack its closing quote. */
export function stringParts(text: string, literal: Span): (Span | string)[] {
  const quote = quoteAt(text, literal.start) ?? plainQuote;
  const start = literal.start + quote.open.length;
  const closed = literal.end - quote.close.length >= start && text.endsWith(quote.close, literal.end);
  const body = { start, end: closed ? literal.end - quote.close.length : literal.end };
  const lines = quote.multiline ? contentLines(text, body, closed) : [body];
  return lines.flatMap((line) => unescaped(text, line, quote));
}

/** The value of a string literal in `source`, mapped to its place and open to edits. */
export function stringContent(source: MappedText, literal: Span): MappedText {
  const { text } = source;
  const { close, escape, multiline } = quoteAt(text, literal.start) ?? plainQuote;
  const margin = /\n([ \t]*)\S*$/.exec(text.slice(literal.start, literal.end))?.[1] ?? "";
  const anchor = { start: literal.start, end: literal.start };
  return source.assemble([anchor, ...stringParts(text, literal)], (more) => {
    const escaped = more
      .replaceAll(escape, () => `${escape}\\${escape.slice(1)}`)
      .replaceAll(close, () => escape + close);
    return multiline ? escaped.replaceAll("\n", `\n${margin}`) : escaped.includes("\n") ? undefined : escaped;
  });
}

export function stringValue(text: string, literal: Span): string {
  const raw = text.slice(literal.start, literal.end);
  if (/^"[^"\\]*"$/.test(raw)) return raw.slice(1, -1);
  return stringParts(text, literal)
    .map((part) => (typeof part === "string" ? part : text.slice(part.start, part.end)))
    .join("");
}

/** The lines of a multi-line string without their indentation, and the line feeds between them. */
function contentLines(text: string, body: Span, closed: boolean): Span[] {
  const [opening = "", ...lines] = text.slice(body.start, body.end).split("\n");
  // The closing quotes set the indentation. While they are missing, the first line is the best guess.
  const closesOwnLine = closed && lines.at(-1)?.trim() === "";
  const indent = indentation((closesOwnLine ? lines.pop() : lines[0]) ?? "");

  const spans: Span[] = [];
  let start = body.start + opening.length + 1;
  for (const line of lines) {
    if (spans.length > 0) spans.push({ start: start - 1, end: start });
    const length = line.endsWith("\r") ? line.length - 1 : line.length;
    spans.push({ start: start + Math.min(indent, indentation(line)), end: start + length });
    start += line.length + 1;
  }
  return spans.length > 0 ? spans : [{ start: body.start, end: body.start }];
}

function indentation(line: string): number {
  return line.search(/[^ \t]|$/);
}

function unescaped(text: string, span: Span, quote: Quote): (Span | string)[] {
  const parts: (Span | string)[] = [];
  let start = span.start;
  for (let offset = start; offset < span.end; offset++) {
    if (text[offset] !== "\\" || !text.startsWith(quote.escape, offset)) continue;
    const after = offset + quote.escape.length;
    const escape = escapeAt(text, after, quote);
    if (escape === undefined || escape.end > span.end) continue;
    parts.push({ start, end: offset });
    // An escaped quote or backslash does stand in the file, so it keeps its own position.
    const standsThere = escape.end === after + 1 && escape.value === text[after];
    parts.push(standsThere ? { start: after, end: escape.end } : escape.value);
    start = escape.end;
    offset = start - 1;
  }
  parts.push({ start, end: span.end });
  return parts;
}
