import type { HclNode } from "./parse";

/** A string's literal text, with escapes and indentation resolved, and the `${…}` and `%{…}` between it. */
export function templatePieces({ kind, text, children, start: offset }: HclNode): (string | HclNode)[] {
  const isHeredoc = kind === "HeredocTemplate";
  const inserts = children.filter((child) => /^Template(Interpolation|Directive)$/.test(child.kind));
  const start = isHeredoc ? text.indexOf("\n") + 1 : 1;
  const end = isHeredoc ? text.lastIndexOf("\n") + 1 : text.length - 1;

  let literals = [...inserts, undefined].map((next, index) => {
    const previous = inserts[index - 1];
    const written = text.slice(previous ? previous.end - offset : start, next ? next.start - offset : end);
    let literal = unescape(written, isHeredoc);
    if (previous?.text.endsWith("~}")) literal = literal.trimStart();
    return next?.text[2] === "~" ? literal.trimEnd() : literal;
  });
  if (text.startsWith("<<-")) literals = dedent(literals);
  return literals
    .flatMap((literal, index) => [literal, inserts[index] ?? ""])
    .filter((piece) => piece !== "");
}

const escapes: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

function unescape(literal: string, isHeredoc: boolean): string {
  return literal.replace(/\$\$\{|%%\{|\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|[nrt"\\])/g, (escape) => {
    if (!escape.startsWith("\\")) return escape.slice(1);
    if (isHeredoc) return escape;
    if (escape.length === 2) return escapes[escape.charAt(1)] ?? escape.charAt(1);
    return String.fromCodePoint(Math.min(parseInt(escape.slice(2), 16), 0x10ffff));
  });
}

/** Removes the common indentation. Blank lines neither count nor change. */
function dedent(literals: readonly string[]): string[] {
  const insert = "\0";
  const joined = literals.join(insert);
  const indentation = /^[ \t]*(?=\S)/gm;
  const least = [...joined.matchAll(indentation)].reduce(
    (min, [each]) => Math.min(min, each.length),
    Infinity,
  );
  return joined.replace(indentation, (each) => each.slice(least)).split(insert);
}
