/** Finds the first item of a list that has lost its dash, from the second item, at which the parser fails. */
import { type Line, linesOf } from "./lines";

const dash = "- ";

/** `offset` is where the line of that second item starts. */
export function dashlessItem(text: string, offset: number): Line | undefined {
  const lines = linesOf(text).filter((line) => /^ *[^\s#]/.test(line.text));
  const index = lines.findIndex(({ start }) => start === offset);
  const item = lines[index];
  if (item === undefined || !hasDash(item) || isOutOfLine(item, lines[index + 1])) return undefined;

  const column = item.indent + dash.length;
  const above = lines.slice(0, index);
  const [opener, ...block] = above.slice(
    Math.max(
      0,
      above.findLastIndex(({ indent }) => indent < column),
    ),
  );
  const fields = block.filter(({ indent }) => indent === column);
  const isAlike = !fields.some(hasDash) && fields.some((line) => keyOf(line) === keyOf(item));
  return opener && mayHoldList(opener, item) && isAlike && block[0] === fields[0] ? block[0] : undefined;
}

/** The line after it is neither more of the item, nor another item, nor outside the list. */
function isOutOfLine({ indent }: Line, next: Line | undefined): boolean {
  if (next === undefined || next.indent < indent) return false;
  return next.indent !== indent + (hasDash(next) ? 0 : dash.length);
}

function mayHoldList(opener: Line, item: Line): boolean {
  const column = opener.indent + (hasDash(opener) ? dash.length : 0);
  return column <= item.indent && /:\s*(#.*)?\s*$/.test(opener.text);
}

function hasDash({ text, indent }: Line): boolean {
  return text.startsWith(dash, indent);
}

function keyOf({ text }: Line): string | undefined {
  return /[\w-]+(?=:)/.exec(text)?.[0];
}
