/** A mark is a comment under the line that it is about: `// ^^^ error code: words of the message`. */
import assert from "node:assert/strict";
import type { Problem } from "../../server/src/base/problem";
import type { VelaFile } from "../../server/src/vela/model";
import { lineOf, rangeOf } from "../../server/src/workspace/positions";

interface Mark {
  place: string;
  words: string;
}

/** Takes the marks out of the last file. */
export function withoutMarks(files: Record<string, string>) {
  const [name, marked] = Object.entries(files).at(-1)!;
  const lines: string[] = [];
  const marks: Mark[] = [];
  for (const line of marked.split("\n")) {
    const mark = /^(\s*(?:\/\/|#)\s*)(\^+) (\w+ [\w-]+)(?:: (.*))?$/.exec(line);
    if (mark === null) lines.push(line);
    else
      marks.push({
        place: `${lines.length}:${mark[1].length}+${mark[2].length} ${mark[3]}`,
        words: mark[4] ?? "",
      });
  }
  return { unmarked: { ...files, [name]: lines.join("\n") }, marks };
}

export function assertMarks(file: VelaFile, problems: readonly Problem[], marks: readonly Mark[]) {
  const sorted = problems.toSorted((a, b) => a.location.span.start - b.location.span.start);
  const found = sorted.map(({ location, severity, code }) => {
    const { start, end } = rangeOf(file, location);
    const last = end.line === start.line ? end.character : lineOf(file, start.line).length;
    return `${start.line + 1}:${start.character}+${last - start.character} ${severity} ${code}`;
  });
  const expected = marks.map(({ place }) => place);
  const shown = sorted.map(({ message }, index) => `${found[index]}: ${message}`).join("\n");
  assert.deepEqual(found, expected, `The diagnostics are:\n${shown}\nExpected at:\n${expected.join("\n")}`);
  sorted.forEach(({ message }, index) => assert.ok(message.includes(marks[index].words), message));
}
