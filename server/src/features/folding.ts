import type { Span } from "../base/span";
import type { Node } from "../cue/syntax/ast";
import { walk } from "../cue/syntax/tree";
import type { Unit } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { rangeOf } from "../workspace/positions";
import { isFirstOnLine } from "./margins";
import { codeIn, isInString } from "./navigation/units";

/** Lines count from 0. The first stays in view. */
export interface Fold {
  readonly startLine: number;
  readonly endLine: number;
  readonly kind?: "comment" | "imports" | "region";
}

/**
 * An editor that gets folds stops making its own. So YAML with CUE in it also gets those of its indentation,
 * and other YAML gets no answer.
 */
export function folds(file: VelaFile, environment: Environment): Fold[] | undefined {
  const units = codeIn(file, environment);
  if (units.length === 0) return undefined;
  const lines = file.source.text.split(/\r\n|\r|\n/);
  const trees = units.filter((unit) => unit === units.at(-1) || isInString(unit));
  const all = [
    ...regionFolds(lines),
    ...trees.flatMap((unit) => codeFolds(unit, file)),
    ...(file.language === "yaml" ? yamlFolds(file, lines, units) : []),
  ];
  // A line can start only one fold, and the first is the outermost.
  const byLine = new Map<number, Fold>();
  for (const fold of all)
    if (fold.endLine > fold.startLine && !byLine.has(fold.startLine)) byLine.set(fold.startLine, fold);
  return [...byLine.values()].sort((a, b) => a.startLine - b.startLine);
}

function linesOf(span: Span, unit: Unit, file: VelaFile): Fold {
  const { start, end } = rangeOf(file, unit.locate(span));
  return { startLine: start.line, endLine: end.line };
}

function codeFolds(unit: Unit, file: VelaFile): Fold[] {
  const found: Fold[] = [];
  walk(unit.syntax, (node) => {
    const span = foldedPart(node, unit);
    if (span)
      found.push({ ...linesOf(span, unit, file), ...(node.kind === "import" && { kind: "imports" }) });
  });
  return [
    ...found,
    ...commentRuns(unit).map((run): Fold => ({ ...linesOf(run, unit, file), kind: "comment" })),
  ];
}

const bracketed = new Set<Node["kind"]>([
  "struct",
  "list",
  "import",
  "call",
  "parenthesised",
  "string",
  "interpolation",
]);

/** A line that starts with the closing bracket stays in view, since it may open the next one. */
function foldedPart(node: Node, unit: Unit): Span | undefined {
  if (!bracketed.has(node.kind) || (node.kind === "struct" && !node.inside)) return undefined;
  const text = unit.textOf(node).trimEnd();
  const lastBreak = text.lastIndexOf("\n");
  if (lastBreak < 0) return undefined;
  const onlyCloses = /^\s*([\])}]+|("""|''')#*)$/.test(text.slice(lastBreak));
  return {
    start: node.start,
    end: node.start + (onlyCloses ? text.slice(0, lastBreak).trimEnd() : text).length,
  };
}

function commentRuns({ syntax, code: { text } }: Unit): Span[] {
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of syntax.comments) {
    if (!isFirstOnLine(text, start)) continue;
    const last = runs.at(-1);
    if (last && /^\r?\n[ \t]*$/.test(text.slice(last.end, start))) last.end = end;
    else runs.push({ start, end });
  }
  return runs;
}

function regionFolds(lines: readonly string[]): Fold[] {
  const open: number[] = [];
  return lines.flatMap((text, line): Fold[] => {
    const marker = /^\s*(?:#|\/\/ ?#?) ?(end)?region\b(?!\s*[?!]?:)/.exec(text);
    if (marker && !marker[1]) open.push(line);
    const startLine = marker?.[1] ? open.pop() : undefined;
    return startLine === undefined ? [] : [{ startLine, endLine: line, kind: "region" }];
  });
}

function yamlFolds(file: VelaFile, lines: readonly string[], units: readonly Unit[]): Fold[] {
  const code = units.map((unit) => linesOf({ start: 0, end: unit.code.text.trimEnd().length }, unit, file));
  const found: Fold[] = [];
  const open: { line: number; indent: number }[] = [];
  let endLine = 0;
  const closeUpTo = (indent: number): void => {
    for (let top = open.at(-1); top && top.indent >= indent; open.pop(), top = open.at(-1))
      found.push({ startLine: top.line, endLine });
  };
  lines.forEach((text, line) => {
    const indent = text.search(/\S/);
    if (indent < 0) return;
    closeUpTo(indent);
    if (!code.some((each) => each.startLine <= line && line <= each.endLine)) open.push({ line, indent });
    endLine = line;
  });
  closeUpTo(0);
  return found;
}
