/** Lets settings and comments change a diagnostic's severity, or turn it off. */
import { type ProblemCode, problemCodes } from "../base/codes";
import type { MappedText } from "../base/mapped-text";
import { type Problem, problem, type Severity } from "../base/problem";
import { type Span, touches } from "../base/span";
import { nearestTo } from "../base/spelling";
import type { Severities } from "../vela/environment";
import { lineStart } from "../yaml/lines";
import { isFirstOnLine, lineBefore } from "./margins";

export type Level = Severity | "off";

const levels: readonly Level[] = ["error", "warning", "info", "hint", "off"];

interface Directive {
  readonly code: ProblemCode;
  readonly level: Level;
  /** Where a diagnostic must start to be meant. */
  readonly reach: Span;
}

/** Reads `code=level`, where a code alone means off. Gives a sentence if it is wrong. */
export function parseLevel(text: string): { code: ProblemCode; level: Level } | string {
  const [name = "", written = "off"] = text.split("=").map((part) => part.trim());
  const code = problemCodes.find((each) => each === name);
  const level = levels.find((each) => each === written);
  const meant = nearestTo(name, problemCodes);
  if (code === undefined) return `There is no diagnostic ${name}.${meant ? ` Did you mean ${meant}?` : ""}`;
  return level === undefined ? `The severity must be one of ${levels.join(", ")}.` : { code, level };
}

/** A comment on the line wins over one for the file, and that over the setting. */
export function levelsIn(source: MappedText, severities: Severities): (problem: Problem) => Level {
  const { directives } = readDirectives(source);
  return ({ location, mendAt = location, code, severity }) => {
    const places = [location, mendAt].filter(({ uri }) => uri === source.uri);
    const meant = directives.filter(
      (each) => each.code === code && places.some(({ span }) => touches(each.reach, span.start)),
    );
    return meant.toSorted((a, b) => b.reach.end - a.reach.end).at(-1)?.level ?? severities[code] ?? severity;
  };
}

/** `vela-ls: …` is about its own line, or if it stands alone the next line of code; `vela-ls-file: …` about all. */
export function readDirectives(source: MappedText): { directives: Directive[]; problems: Problem[] } {
  const { text } = source;
  const directives: Directive[] = [];
  const problems: Problem[] = [];
  if (!text.includes("vela-ls")) return { directives, problems };
  for (const match of text.matchAll(/(?<=^|\s)(?:\/\/|#)[ \t]*vela-ls(-file)?:(.*)/g)) {
    const comment = { start: match.index, end: match.index + match[0].length };
    // After an odd number of quotes it is part of a string.
    const before = lineBefore(text, comment.start);
    if (before.replace(/\\./g, "").split('"').length % 2 === 0) continue;
    const reach = match[1] ? { start: 0, end: Infinity } : lineMeant(text, comment);
    // What follows two dashes is the author's reason.
    for (const entry of (match[2] ?? "").replace(/\s--.*/, "").split(",")) {
      const parsed = parseLevel(entry);
      if (typeof parsed === "string")
        problems.push(problem("warning", "invalid-directive", source.locate(comment), parsed));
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
