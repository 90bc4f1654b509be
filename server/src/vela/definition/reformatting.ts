/** KubeVela formats a template before it evaluates it, and the formatter turns some sound code into broken code. */
import { type Problem, problem } from "../../base/problem";
import type { Code } from "../../cue/engine/code";
import type { CueError } from "../../cue/engine/engine";
import type { Evaluator } from "../../cue/engine/evaluator";
import { formatChecked } from "../../cue/engine/format";
import { parseErrors } from "../../cue/engine/syntax-errors";
import type { Node } from "../../cue/syntax/ast";
import { isAtLeast, type Version } from "../version";
import type { Stored } from "./stored";

const aloneInStruct = /\{\s*(\/\/[^\n]*\n\s*)+\}/;
const atEndOfLine = /^[ \t]*[^\s/].*(?<!:)\/\//m;
/** Above something other than a field, a clause or the end of a struct. */
const aboveValue = /^[ \t]*\/\/.*\r?\n\s*(?=\S)(?!\/\/|\}|(if|for|let|import)\b|([\w$#]+|"[^"\n]*")[?!]?:)/m;

function hasOddComment(text: string): boolean {
  return [aloneInStruct, atEndOfLine, aboveValue].some((pattern) => pattern.test(text));
}

/** The formatter moves it to the end of its struct, without its comma. */
const earlyEllipsis = /[{,]\s*\.\.\.[ \t]*,/;

const sharesImportLine = /^\s*import\s*\([^)]*"\s*,[ \t]*[\w"]/m;

/** CUE has a builtin of this name, so the controller puts such a label in quotes. */
export const rewrittenLabel = "error";
export const errorLabel = new RegExp(String.raw`\b${rewrittenLabel}\s*[?!]?\s*:`);

/** Formatting can move a tag to another field. Only those of a patch are ever read. */
export function hasPatchTags(text: string): boolean {
  return /\bpatch(Outputs)?\b/.test(text) && /\/\/\s*\+\s*patch/.test(text);
}

/** For a CUE file, whose `stored` text is formatted already. Parsing it again is spared where nothing can break. */
export async function brokenByStoring(
  evaluator: Evaluator,
  written: string,
  stored: Code,
): Promise<Problem[]> {
  const hasAlias = /\blet\b|\w\s?=[^=~]/.test(written.replace(/\/\/.*|"[^"\n]*"/g, ""));
  const losesComma = sharesImportLine.test(written) || earlyEllipsis.test(written);
  if (!losesComma && !hasAlias && !hasOddComment(written)) return [];
  return problemsOf("KubeVela", stored, await parseErrors(evaluator, stored.text));
}

/** With anything that looks like older syntax, the controller parses the result, and so goes back to the original. */
export async function brokenByController(
  evaluator: Evaluator,
  { definition, template }: Stored,
  version: Version,
): Promise<Problem[]> {
  if (template === undefined || definition.kind === "workflow-step" || !isAtLeast(version, "1.11")) return [];
  if (/[+*]/.test(template.text) || errorLabel.test(template.text) || !hasOddComment(template.text))
    return [];
  const { text, breakage } = await evaluator.run(formatChecked, template.text);
  return problemsOf("KubeVela 1.11", template.rewritten(text), breakage);
}

export async function isBrokenCopy(
  evaluator: Evaluator,
  original: string,
  formatted: string,
): Promise<boolean> {
  return hasOddComment(original) && (await parseErrors(evaluator, formatted)).length > 0;
}

function problemsOf(culprit: string, formatted: Code, [first]: readonly CueError[]): Problem[] {
  if (first === undefined) return [];
  const offset = first.positions[0]?.offset ?? 0;
  const advice = adviceOn(first.message, formatted.nodesAt(offset));
  const message = `${culprit} reformats the template, and then cannot read it (${first.message}). ${advice}`;
  return [problem("error", "unsupported-syntax", formatted.locate(offset), message)];
}

function adviceOn(error: string, around: readonly Node[]): string {
  if (around.some(({ kind }) => kind === "import")) return "Give each import a line of its own.";
  if (error.includes("found ','")) return "Put ... last in its struct.";
  if (error.includes("alias and field"))
    return "It takes the quotes off this label. Rename the let or alias.";
  if (error.includes("in label expression"))
    return "It takes the quotes off a label of this name. Reach the other field through a let.";
  return "Move the comment here above its field, or remove it.";
}
