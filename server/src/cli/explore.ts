/** `vela-ls explore`: searches definitions for properties that break them. */
import { problem } from "../base/problem";
import { startOf } from "../base/span";
import { looseProblems } from "../features/loose-problems";
import { explore, summaryOf } from "../features/explore";
import { Output } from "./output";
import { printable } from "./printable";
import { openProject, type ProjectOptions } from "./project";
import { UsageError } from "./usage-error";

export interface ExploreOptions extends ProjectOptions {
  json?: boolean;
  seed?: string;
}

/** Gives the exit code. */
export async function runExplore(
  paths: readonly string[],
  options: ExploreOptions,
  engineFolder: string,
): Promise<number> {
  const { defs = [], json = false } = options;
  const seed = seedOf(options.seed);
  const { core, workspace, roots } = await openProject(paths, options, engineFolder);
  const output = new Output(workspace, "explore", json, [...paths, ...defs]);
  for (const each of workspace.configurations.flatMap(({ file }) => file.problems)) output.mention(each);
  output.reportUnreadable(roots);

  for (const file of new Set(roots.flatMap((root) => workspace.filesWithin(root)))) {
    const { source, definitions } = file;
    const loose = await looseProblems(core, file);
    if (loose.length === 0 && definitions.length === 0 && roots.includes(source.uri)) {
      const start = startOf(source.uri);
      loose.push(problem("error", "nothing-found", start, "This file has no KubeVela definition."));
    }
    if (loose.length > 0) output.report(source.uri, null, { problems: loose });

    for (const definition of definitions) {
      const name = printable(definition.name);
      const { value, problems } = await explore(core, definition, seed, (done, total) =>
        showProgress(`Exploring ${name}: ${Math.floor((100 * done) / total)}%`),
      );
      showProgress("");
      const data = value && { branches: value.branches, reached: value.reached };
      output.report(source.uri, definition.name, { value: data && { data, text: "" }, problems });
      if (value && !json) console.log(summaryOf(name, value));
    }
  }
  return output.finish();
}

function seedOf(text: string | undefined): number | undefined {
  if (text !== undefined && !/^-?\d{1,15}$/.test(text))
    throw new UsageError(`--seed must be a whole number, not "${text}".`);
  return text === undefined ? undefined : Number(text);
}

function showProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
}
