/** `vela-ls schema --application`. */
import { stringifyJson } from "../base/json";
import { applicationSchema, definitionsAtHand } from "../features/application-schema";
import { looseProblems } from "../features/loose-problems";
import { fetchRemoteModule } from "../features/schema";
import { uriOf } from "../host/disk";
import { Output } from "./output";
import { openProject } from "./project";
import type { Options } from "./run";
import { UsageError } from "./usage-error";

/** Gives the exit code. What is wrong with one definition is a warning, since the others still get their schema. */
export async function runApplicationSchema(
  paths: readonly string[],
  options: Options,
  engineFolder: string,
): Promise<number> {
  const { defs = [], json = false, fetchRemote = false } = options;
  const { core, workspace, roots } = await openProject(paths, options, engineFolder);
  const output = new Output(workspace, "schema", json, [...paths, ...defs]);
  for (const each of workspace.configurations.flatMap(({ file }) => file.problems)) output.mention(each);
  // Which definition wins depends on where an Application lies.
  const from = `${roots[0] ?? uriOf(".")}/application.yaml`;
  const definitions = definitionsAtHand(core.environment, from);
  if (definitions.length === 0)
    throw new UsageError("No definitions are at hand. Give a path or --defs, or run vela-ls fetch.");

  const given = [...roots, ...defs.map(uriOf)];
  const problems = given.flatMap((root) => workspace.failuresWithin(root));
  for (const file of new Set(given.flatMap((root) => workspace.filesWithin(root))))
    problems.push(...(await looseProblems(core, file)));
  for (const definition of fetchRemote ? definitions : [])
    problems.push(...(await fetchRemoteModule(core, definition)).problems);
  const { value, problems: found } = await applicationSchema(core, definitions);
  for (const each of [...problems, ...found]) output.mention(each);

  const line = { file: null, name: "Application", result: value, diagnostics: [] };
  process.stdout.write(`${json ? stringifyJson(line) : stringifyJson(value, 2)}\n`);
  return 0;
}
