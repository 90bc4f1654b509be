/** `vela-ls fmt`: rewrites files in place, or says which it would. */
import { hasErrors, messageOf, type Outcome, problem } from "../base/problem";
import type { Core } from "../features/core";
import { formatFile } from "../features/format";
import { editsBetween } from "../features/format/edits";
import { atLevel } from "../features/levels";
import { levelsIn } from "../features/severities";
import type { Answer } from "../features/text";
import { rewriteFile } from "../host/rewrite";
import type { VelaFile } from "../vela/model";
import { Output } from "./output";
import { openProject } from "./project";

export interface FormatOptions {
  check?: boolean;
  json?: boolean;
}

/** Gives the exit code. */
export async function runFormat(
  paths: readonly string[],
  { check = false, json = false }: FormatOptions,
  engineFolder: string,
): Promise<number> {
  const { core, workspace, roots } = await openProject(paths, {}, engineFolder);
  const output = new Output(workspace, "fmt", json, paths);
  // A mistake there may have cost an exclusion, and then files would be rewritten that were to be left alone.
  const faulty = workspace.configurations
    .map(({ file }) => file)
    .filter(({ problems }) => hasErrors(problems));
  for (const { source, problems } of faulty) output.report(source.uri, null, { problems });
  if (faulty.length > 0) return output.finish();
  output.reportUnreadable(roots);
  for (const file of new Set(roots.flatMap((root) => workspace.filesWithin(root)))) {
    if (file.language === "yaml" && file.definitions.length === 0) continue;
    const name = file.definitions.length === 1 ? file.definitions[0]?.name : undefined;
    output.report(file.source.uri, name ?? null, await formatOne(core, file, check));
  }
  return output.finish();
}

async function formatOne(core: Core, file: VelaFile, check: boolean): Promise<Outcome<Answer>> {
  const { source } = file;
  const { value: formatted, problems } = await formatFile(core, file);
  if (formatted === undefined) return { problems };
  const answer = (changed: boolean): Answer => ({ data: { changed }, text: "" });
  const edits = editsBetween(source.text, formatted);
  const [first] = edits;
  if (first === undefined) return { value: answer(false), problems: [] };

  if (check) {
    const levelOf = levelsIn(file, core.environment);
    const message = "This is not formatted. Run vela-ls fmt on the file.";
    const problems = edits
      .map(({ span }) => problem("error", "unformatted", source.locate(span), message))
      .flatMap((each) => atLevel(each, levelOf(each)));
    return { value: answer(true), problems: problems.slice(0, 1) };
  }
  try {
    await rewriteFile(source.uri, source.text, formatted);
    return { value: answer(true), problems: [] };
  } catch (error) {
    const message = `The file could not be rewritten. ${messageOf(error)}`;
    return { problems: [problem("error", "format-failed", source.locate(first.span), message)] };
  }
}
