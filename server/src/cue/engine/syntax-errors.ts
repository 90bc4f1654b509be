import type { MappedText } from "../../base/mapped-text";
import { distinct, type Problem, problem } from "../../base/problem";
import type { Location } from "../../base/span";
import type { ParseError, SourceFile } from "../syntax/ast";
import { fixesOf, withAdvice } from "../syntax/habits";
import type { Code } from "./code";
import type { Cue, CueError, Failable } from "./engine";
import type { Evaluator } from "./evaluator";

const maxErrors = 20;

/** What CUE's own parser refuses. Ours is tolerant, and no judge. */
export async function syntaxErrors(evaluator: Evaluator, code: Code): Promise<Problem[]> {
  const excess = excessProblem(code.source, code.syntax);
  return excess ? [excess] : syntaxProblems(await parseErrors(evaluator, code.text), code);
}

/** Text past a limit is kept from the engine, which would take seconds to give up on it. */
export function excessProblem(source: MappedText, { excess }: SourceFile): Problem | undefined {
  return excess && problem("error", "too-complex", source.locate(excess), excess.message);
}

export async function parseErrors(evaluator: Evaluator, text: string): Promise<readonly CueError[]> {
  return (await evaluator.run(parse, text)).errors;
}

function parse(cue: Cue, text: string): Promise<Failable> {
  return cue("parse", { name: "source", text });
}

/**
 * After its first error CUE's parser is often lost, and it notices an unclosed bracket only at the end
 * of the text. So where our parser, which recovers, also finds errors, its places are the better ones.
 */
export function syntaxProblems(errors: readonly CueError[], code: Code): Problem[] {
  if (errors.length === 0) return [];
  const ours = code.syntax.errors.slice(0, maxErrors).map((error) => advised(error, code));
  const theirs = errors
    .slice(0, maxErrors)
    .map(({ positions, message }) => syntaxError(code.locate(positions[0]?.offset ?? 0), message));
  return distinct(ours.length > 0 ? ours : theirs);
}

function advised(error: ParseError, { text, source, syntax }: Code): Problem {
  const { start, end, message, mends } = withAdvice(text, syntax, error);
  const found = syntaxError(source.locate({ start, end }), message);
  return mends ? { ...found, fixes: fixesOf(mends, { start, end }, source) } : found;
}

function syntaxError(location: Location, message: string): Problem {
  return problem("error", "syntax-error", location, message);
}
