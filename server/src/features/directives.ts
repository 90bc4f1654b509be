/** The `vela-ls:` comments of a file. */
import { Attached } from "../base/attached";
import type { ProblemCode } from "../base/codes";
import { type Problem, problem } from "../base/problem";
import type { Span } from "../base/span";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { lineStart } from "../yaml/lines";
import { commentsOf } from "./comments";
import { type Level, parseLevel } from "./levels";
import { isFirstOnLine } from "./margins";

interface Directive {
  readonly code: ProblemCode;
  readonly level: Level;
  /** Where a diagnostic must start to be meant. */
  readonly reach: Span;
}

interface Directives {
  readonly directives: readonly Directive[];
  readonly problems: readonly Problem[];
}

const known = new Attached<VelaFile, Directives>();

/** `vela-ls: …` is about its own line, or if it stands alone the next line of code; `vela-ls-file: …` about all. */
export function directivesOf(file: VelaFile, environment: Environment): Directives {
  let found = known.get(file);
  if (found === undefined) known.set(file, (found = read(file, environment)));
  return found;
}

function read(file: VelaFile, environment: Environment): Directives {
  const directives: Directive[] = [];
  const problems: Problem[] = [];
  for (const { code, span } of file.source.text.includes("vela-ls") ? commentsOf(file, environment) : []) {
    const match = /(?<=^|\s)(?:\/\/|#)[ \t]*vela-ls(-file)?:(.*)/.exec(code.text.slice(span.start, span.end));
    if (match === null) continue;
    const start = span.start + match.index;
    const comment = { start, end: start + match[0].length };
    const reach = match[1] ? { start: 0, end: Infinity } : code.locate(lineMeant(code.text, comment)).span;
    // What follows two dashes is the author's reason.
    for (const entry of (match[2] ?? "").replace(/\s--.*/, "").split(",")) {
      const parsed = parseLevel(entry);
      if (typeof parsed === "string")
        problems.push(problem("warning", "invalid-directive", code.locate(comment), parsed));
      else directives.push({ ...parsed, reach });
    }
  }
  return { directives, problems };
}

function lineMeant(text: string, comment: Span): Span {
  if (!isFirstOnLine(text, comment.start)) return { start: lineStart(text, comment.start), end: comment.end };
  // In YAML a comment starts with `# `; `#Probe` is code.
  const next = /^[ \t]*(?!\/\/|#\s|$)\S.*/gm;
  next.lastIndex = comment.end;
  const found = next.exec(text);
  return found ? { start: found.index, end: found.index + found[0].length } : comment;
}
