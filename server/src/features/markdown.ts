/** Text that Markdown shows as it is, on one line. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>&~|#$]/g, "\\$&")
    .replace(/^(\d*)([-+=.)])/, "$1\\$2");
}

const maxCodeLength = 200;

/** A code span that no backtick in the text can end. What is too long for a tooltip is cut. */
export function inlineCode(text: string): string {
  const line = oneLine(text);
  const shown = line.length > maxCodeLength ? `${line.slice(0, maxCodeLength)}…` : line;
  const longestRun = Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || shown === "" ? " " : "";
  return fence + padding + shown + padding + fence;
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

function oneLine(text: string): string {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .join(" ")
    .trim();
}
