/** Text that Markdown shows as it is, on one line. */
export function escapeMarkdown(text: string): string {
  return escaped(oneLine(text));
}

function escaped(line: string): string {
  return line.replace(/[\\`*_[\]<>&~|#$]/g, "\\$&").replace(/^(\d*)([-+=.)])/, "$1\\$2");
}

/** Text that keeps its paragraphs, bullets, code spans and bare addresses. Nothing else in it is markup. */
export function prose(text: string): string {
  const blocks = text.split(/\n\s*\n|\n(?=\s*[-*] )/).map((block) => {
    const bullet = /^\s*[-*] /.exec(block)?.[0] ?? "";
    const pieces = oneLine(block.slice(bullet.length)).split(/(`[^`]+`|https?:\/\/[\w./#%?=&~-]*[\w/])/);
    return (
      (bullet && "- ") +
      pieces.map((piece, index) => (index % 2 === 0 ? escaped(piece) : span(piece))).join("")
    );
  });
  return paragraphs(...blocks);
}

function span(piece: string): string {
  return piece.startsWith("`") ? inlineCode(piece.slice(1, -1)) : `<${piece}>`;
}

const maxCodeLength = 200;

/** A code span that no backtick in the text can end. What is too long for a tooltip is cut. */
export function inlineCode(text: string): string {
  const line = oneLine(text);
  return wholeCode(line.length > maxCodeLength ? `${line.slice(0, maxCodeLength)}…` : line);
}

/** The same, however long. */
export function wholeCode(text: string): string {
  const shown = oneLine(text);
  const longestRun = longestRunOfBackticks(shown);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || shown === "" ? " " : "";
  return fence + padding + shown + padding + fence;
}

export function codeBlock(text: string): string {
  return fenced("cue", text);
}

export function fenced(language: string, text: string): string {
  const fence = "`".repeat(Math.max(3, longestRunOfBackticks(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

function longestRunOfBackticks(text: string): number {
  return Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
}

export function link(text: string, uri: string): string {
  const destination = uri.replace(/[\s()<>\\]/g, (char) =>
    char === "(" ? "%28" : char === ")" ? "%29" : encodeURIComponent(char),
  );
  return `[${escapeMarkdown(text)}](${destination})`;
}

export function paragraphs(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

const maxListed = 20;

/** A title, then the texts as code. Without any there is nothing. */
export function listing(title: string, texts: readonly string[], separator = ", "): string | undefined {
  const distinct = [...new Set(texts)];
  if (distinct.length === 0) return undefined;
  const rest = distinct.length > maxListed ? ` and ${distinct.length - maxListed} more` : "";
  return `${title}: ${distinct.slice(0, maxListed).map(inlineCode).join(separator)}${rest}`;
}

export function bullets(lines: readonly (string | undefined)[]): string {
  return lines.flatMap((line) => (line ? `- ${line}` : [])).join("\n");
}

/** The cells are Markdown of one line. A column in which all are empty is left out. */
export function table(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  const kept = [...titles.keys()].filter((column) => rows.some((row) => row[column]));
  // A bar ends a cell even inside a code span.
  const cell = (text = ""): string =>
    text.replace(/\\.|(`+).*?\1|\|/g, (piece) =>
      piece.startsWith("\\") ? piece : piece.replaceAll("|", "\\|"),
    );
  const line = (cells: readonly string[]): string =>
    `| ${kept.map((column) => cell(cells[column])).join(" | ")} |`;
  return [line(titles), `|${"---|".repeat(kept.length)}`, ...rows.map(line)].join("\n");
}

function oneLine(text: string): string {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .join(" ")
    .trim();
}
