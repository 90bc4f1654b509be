/** `cue fmt`, for a CUE file and for the CUE that stands in strings. */
import { lineBreakOf } from "../../base/edit";
import type { MappedText } from "../../base/mapped-text";
import { type Outcome, type Problem, problem } from "../../base/problem";
import type { Span } from "../../base/span";
import { Code } from "../../cue/engine/code";
import { guarded } from "../../cue/engine/evaluator";
import { formatChecked } from "../../cue/engine/format";
import { excessProblem, syntaxProblems } from "../../cue/engine/syntax-errors";
import { commentsMissing } from "../../cue/syntax/missing-comments";
import { parseCue } from "../../cue/syntax/parser";
import { type Definition, statusBlocks, type VelaFile } from "../../vela/model";
import { readVelaFile } from "../../vela/read";
import { statusField } from "../../vela/read/cue-form";
import type { Core } from "../core";

/** The new text of a CUE file, whose strings stay as they are, or of a YAML file's blocks of CUE. */
export async function formatFile(core: Core, file: VelaFile): Promise<Outcome<string>> {
  if (file.language === "yaml") return formatEmbedded(core, file);
  const excess = file.problems.filter(({ code }) => code === "too-complex");
  if (excess.length > 0) return { problems: excess };
  const { value, problems } = await formatCode(core, file.source);
  return { value: value?.replaceAll("\n", lineBreakOf(file.source.text)), problems };
}

/**
 * The new text of a file, with the CUE in its block scalars and multi-line status strings formatted. A block
 * that is folded, or has escapes or Helm expressions, stays as it is, and so does a broken file.
 */
export async function formatEmbedded(core: Core, file: VelaFile): Promise<Outcome<string>> {
  const { source, language } = file;
  const problems = [...file.problems.filter(({ code }) => code === "syntax-error" || code === "too-complex")];
  if (language === "cue") problems.push(...(await formatCode(core, source)).problems);
  if (problems.length > 0) return { problems };

  const isTemplated = file.definitions.some(({ form }) => form.language === "yaml" && form.templated);
  const concernsHelm = (code: string): boolean => isTemplated && code.includes("{{");
  let text = source.text;
  // From the end, so that the places of the others hold. YAML aliases can name one block twice.
  const blocks = new Map(file.definitions.flatMap(embeddedIn).map((block) => [block.toFile(0), block]));
  for (const [start, block] of [...blocks].sort(([a], [b]) => b - a)) {
    const place = literalPlace(source.text, block);
    if (place === undefined || concernsHelm(block.text)) continue;
    const formatted = await formatCode(core, block);
    problems.push(...formatted.problems);
    const code = formatted.value?.trim();
    if (!code || concernsHelm(code)) continue;
    const lines = indented(code, place.margin).replaceAll("\n", lineBreakOf(source.text));
    const changed = text.slice(0, place.span.start) + lines + text.slice(place.span.end);
    const reread = readVelaFile(source.uri, changed, language).definitions.flatMap(embeddedIn);
    if (reread.find((each) => each.toFile(0) === start)?.text.trim() === code) text = changed;
  }
  return { value: problems.length > 0 ? undefined : text, problems };
}

function embeddedIn({ form, template, status }: Definition): MappedText[] {
  if (form.language === "yaml") return [...(template ? [template] : []), ...Object.values(status)];
  return statusBlocks.flatMap((block) =>
    statusField(form, block)?.value.kind === "string" ? (status[block] ?? []) : [],
  );
}

/** The lines of the file that hold the code, if they are just the code behind a margin. */
function literalPlace(file: string, block: MappedText): { span: Span; margin: string } | undefined {
  const code = block.text.trimEnd().replace(/^\s*\n/, "");
  const end = block.text.trimEnd().length;
  const { span } = block.locate({ start: end - code.length, end });
  const start = file.lastIndexOf("\n", span.start - 1) + 1;
  const margin = file.slice(start, span.start);
  const plain = (text: string): string => text.replace(/^[ \t]*\r?$|\r$/gm, "");
  const isLiteral = plain(file.slice(start, span.end)) === plain(indented(code, margin));
  return margin.trim() === "" && isLiteral ? { span: { start, end: span.end }, margin } : undefined;
}

function indented(code: string, margin: string): string {
  return code
    .split("\n")
    .map((line) => line && margin + line)
    .join("\n");
}

/** With line feeds. CUE's formatter can lose a comment or break the syntax, and is then not followed. */
export function formatCode({ evaluator }: Core, source: MappedText): Promise<Outcome<string>> {
  const whole = source.locate({ start: 0, end: 0 });
  return guarded(whole, async () => {
    const syntax = parseCue(source.text);
    const excess = excessProblem(source, syntax);
    if (excess) return { problems: [excess] };
    const { text, errors, breakage } = await evaluator.run(formatChecked, source.text);
    if (text === undefined) return { problems: syntaxProblems(errors, Code.of(source)) };
    const refusal = (span: Span, reason: string): Problem =>
      problem(
        "error",
        "format-failed",
        source.locate(span),
        `This is left as it is, because cue fmt would ${reason}.`,
      );
    if (breakage.length > 0) return { problems: [refusal({ start: 0, end: 0 }, "break its syntax")] };
    const [lost] = commentsMissing(syntax.comments, parseCue(text).comments);
    return lost
      ? { problems: [refusal(lost, "lose this comment")] }
      : { value: text.replaceAll("\r\n", "\n"), problems: [] };
  });
}
