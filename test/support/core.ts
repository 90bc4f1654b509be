/** The core over a workspace held in memory. */
import assert from "node:assert/strict";
import type { Problem } from "../../server/src/base/problem";
import { Evaluator } from "../../server/src/cue/engine/evaluator";
import { itemsOf } from "../../server/src/features/core";
import { diagnoseFile } from "../../server/src/features/diagnostics";
import { render } from "../../server/src/features/render";
import { builtInsIn } from "../../server/src/host/built-in-kinds";
import { disk, uriOf } from "../../server/src/host/disk";
import { GitTerraformModules } from "../../server/src/host/terraform-modules";
import type { Options } from "../../server/src/vela/environment";
import { librariesFor } from "../../server/src/vela/packages/libraries";
import { languageOf } from "../../server/src/workspace/files";
import { Workspace } from "../../server/src/workspace/workspace";
import { dist, engine } from "./engine";
import { assertMarks, withoutMarks } from "./marks";

const builtIns = builtInsIn(dist);

/** `files` maps names to texts. The last is the one under test, and its first item is `item`. */
export function projectOf(files: Record<string, string>, options: Options = {}) {
  const workspace = new Workspace(disk, builtIns);
  workspace.setOptions(options);
  const opened = Object.entries(files).map(([name, text]) =>
    workspace.open(`file:///project/${name}`, text, languageOf(name)),
  );
  const file = opened.at(-1)!;
  return { workspace, core: coreOf(workspace), file, item: itemsOf(file)[0] };
}

export async function projectOn(folders: string[], definitionPaths: string[] = []) {
  const workspace = new Workspace(disk, builtIns);
  await workspace.setRoots({ folders: folders.map(uriOf), definitionPaths: definitionPaths.map(uriOf) });
  return { workspace, core: coreOf(workspace) };
}

function coreOf(workspace: Workspace) {
  const evaluator = new Evaluator(engine, (text) => librariesFor(workspace, text));
  return { evaluator, background: evaluator, environment: workspace, modules: new GitTerraformModules() };
}

export function errorsOf(problems: readonly Problem[]) {
  return problems.filter(({ severity }) => severity === "error").map(({ message }) => message);
}

/** The objects of the last file's first item, which must render without an error. */
export async function objectsOf(files: Record<string, string>) {
  const { core, item } = projectOf(files);
  const { value, problems } = await render(core, item);
  assert.deepEqual(errorsOf(problems), []);
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into the objects freely
  return value!.data as any[];
}

/** Checks all diagnostics of the last file against its marks; see marks.ts. */
export async function checkDiagnostics(files: Record<string, string>, options: Options = {}) {
  const { unmarked, marks } = withoutMarks(files);
  const { core, file } = projectOf(unmarked, options);
  assertMarks(file, await diagnoseFile(core, file), marks);
}
