import type { SyntaxNode } from "@lezer/common";
import { childrenOf, textOf } from "./syntax";

/** A string's literal text, with escapes and indentation resolved, and the `${…}` and `%{…}` between it. */
export function templatePieces(text: string, template: SyntaxNode): (string | SyntaxNode)[] {
  const isHeredoc = template.name === "HeredocTemplate";
  const inserts = childrenOf(template).filter(({ name }) => /^Template(Interpolation|Directive)$/.test(name));
  const start = isHeredoc ? text.indexOf("\n", template.from) + 1 : template.from + 1;
  const end = isHeredoc ? text.lastIndexOf("\n", template.to - 1) + 1 : template.to - 1;

  let literals = [...inserts, undefined].map((next, index) => {
    const previous = inserts[index - 1];
    let literal = unescape(text.slice(previous?.to ?? start, next?.from ?? end), isHeredoc);
    if (textOf(text, previous).endsWith("~}")) literal = literal.trimStart();
    return /^.\{~/.test(textOf(text, next)) ? literal.trimEnd() : literal;
  });
  if (text.startsWith("<<-", template.from)) literals = dedent(literals);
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
