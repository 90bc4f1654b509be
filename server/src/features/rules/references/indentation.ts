/** Indentation that would nest in YAML. In CUE a label without braces takes the one field that follows. */
import type { Decl, Field } from "../../../cue/syntax/ast";
import type { Unit } from "../../../vela/analysis/unit";
import { isFirstOnLine, marginAt } from "../../margins";
import type { Finding } from "../rule";

export function* misleadingIndentation(unit: Unit, decls: readonly Decl[]): Generator<Finding> {
  const { text } = unit.code;
  for (const [index, decl] of decls.entries()) {
    const [outer, inner] =
      (decl.kind === "field" && isFirstOnLine(text, decl.start) && brokenChain(text, decl)) || [];
    if (outer === undefined || inner === undefined) continue;
    const [name, taken] = [unit.textOf(outer.label), unit.textOf(inner.label)];
    const [margin, innerMargin] = [marginAt(text, outer.start), marginAt(text, inner.start)];
    if (margin.startsWith(innerMargin)) {
      // A long chain may be broken on purpose, to put a tag above its last field.
      if (outer !== decl) continue;
      yield {
        span: outer.label,
        message: `${name} has no value, so ${taken} on the next line is inside it.`,
        related: [{ span: inner.label, message: `Inside ${name}` }],
      };
      continue;
    }
    const later = decls.slice(index + 1);
    const end = later.findIndex(({ start }) => !marginAt(text, start).startsWith(innerMargin));
    const strays = end < 0 ? later : later.slice(0, end);
    const [first, last] = [strays[0], strays.at(-1)];
    if (first?.kind !== "field" || last === undefined || !isFirstOnLine(text, first.start)) continue;
    const colon = text.indexOf(":", outer.label.end) + 1;
    const lineEnd = last.end + (/^[ \t,]*(\/\/[^\r\n]*)?/.exec(text.slice(last.end))?.[0].length ?? 0);
    const edits = [
      { span: { start: colon, end: colon }, text: " {" },
      { span: { start: lineEnd, end: lineEnd }, text: `\n${margin}}` },
    ];
    yield {
      span: first.label,
      spoils: { start: first.start, end: last.end },
      message: `Indentation does not nest in CUE: only ${taken} is inside ${name}.`,
      fixes: [{ title: `Give ${name} braces`, edits }],
    };
  }
}

/** The two links of `a: b: c: 1` between which the line ends. */
function brokenChain(text: string, field: Field): [Field, Field] | undefined {
  const { value } = field;
  const [inner] = value.kind === "struct" && value.inside === undefined ? value.decls : [];
  if (inner?.kind !== "field") return undefined;
  return isFirstOnLine(text, inner.start) ? [field, inner] : brokenChain(text, inner);
}
