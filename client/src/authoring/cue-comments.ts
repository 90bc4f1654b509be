/** Toggles `//` on lines of CUE in a YAML block scalar. */

export interface LineEdit {
  line: number;
  start: number;
  end: number;
  text: string;
}

const blockHeader = /^ *(template|healthPolicy|customStatus|details): +[|>][-+1-9]{0,2}( +#.*)?\s*$/;

/** The edits for the lines from `first` to `last`, or none if any of them is YAML. */
export function toggleCueComments(
  lines: readonly string[],
  first: number,
  last: number,
): LineEdit[] | undefined {
  const written = lines.flatMap((text, line) =>
    first <= line && line <= last && !isBlank(text) ? { line, text, start: text.search(/\S/) } : [],
  );
  if (written.length === 0) return startComment(lines, first);
  if (!written.every(({ line, text }) => isInBlock(lines, line, indentOf(text)))) return undefined;
  if (written.every(({ text, start }) => text.startsWith("//", start)))
    return written.map(({ line, text, start }) => {
      return { line, start, end: start + (text.startsWith("// ", start) ? 3 : 2), text: "" };
    });
  const start = Math.min(...written.map((each) => each.start));
  return written.map(({ line }) => ({ line, start, end: start, text: "// " }));
}

/** A blank line without indentation takes that of the line below, since less would end the block. */
function startComment(lines: readonly string[], line: number): LineEdit[] | undefined {
  const own = lines[line] ?? "";
  const indent = indentOf(own || (lines.slice(line).find((text) => !isBlank(text)) ?? ""));
  if (!isInBlock(lines, line, indent)) return undefined;
  return [{ line, start: own.length, end: own.length, text: `${own ? "" : " ".repeat(indent)}// ` }];
}

function isInBlock(lines: readonly string[], line: number, indent: number): boolean {
  for (const text of lines.slice(0, line).reverse()) {
    if (isBlank(text) || indentOf(text) >= indent) continue;
    if (blockHeader.test(text)) return true;
    indent = indentOf(text);
  }
  return false;
}

/** Only spaces indent YAML; tabs after them are the CUE's own. */
function indentOf(text: string): number {
  return text.search(/[^ ]|$/);
}

function isBlank(text: string): boolean {
  return text.trim() === "";
}
