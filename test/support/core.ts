/** The core over a workspace held in memory. */
import assert from "node:assert/strict";
import type { Problem } from "../../server/src/base/problem";
import { Evaluator } from "../../server/src/cue/engine/evaluator";
import { itemsOf } from "../../server/src/features/core";
import { diagnoseFile } from "../../server/src/features/diagnostics";
import { render } from "../../server/src/features/render";
import { disk, uriOf } from "../../server/src/host/disk";
import { GitTerraformModules } from "../../server/src/host/terraform-modules";
import { languageOf } from "../../server/src/workspace/files";
import { lineOf, rangeOf } from "../../server/src/workspace/positions";
import { Workspace } from "../../server/src/workspace/workspace";
import { engine } from "./engine";

const evaluator = new Evaluator(engine);

/** `files` maps names to texts. The last is the one under test, and its first item is `item`. */
export function projectOf(files: Record<string, string>) {
  const workspace = new Workspace(disk);
  const opened = Object.entries(files).map(([name, text]) =>
    workspace.open(`file:///project/${name}`, text, languageOf(name)),
  );
  const file = opened.at(-1)!;
  return { workspace, core: coreOf(workspace), file, item: itemsOf(file)[0] };
}

export async function projectOn(folders: string[], definitionPaths: string[] = []) {
  const workspace = new Workspace(disk);
  await workspace.setRoots({ folders: folders.map(uriOf), definitionPaths: definitionPaths.map(uriOf) });
  return { workspace, core: coreOf(workspace) };
}

function coreOf(workspace: Workspace) {
  return { evaluator, catalog: workspace, modules: new GitTerraformModules() };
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

/**
 * Checks all diagnostics of the last file against its marks. A mark is a comment under the line that it is
 * about: `// ^^^ error code: words of the message`. It is taken out before the file is read.
 */
export async function checkDiagnostics(files: Record<string, string>) {
  const [name, marked] = Object.entries(files).at(-1)!;
  const lines: string[] = [];
  const expected: { place: string; words: string }[] = [];
  for (const line of marked.split("\n")) {
    const mark = /^(\s*(?:\/\/|#)\s*)(\^+) (\w+ [\w-]+)(?:: (.*))?$/.exec(line);
    if (mark === null) lines.push(line);
    else
      expected.push({
        place: `${lines.length}:${mark[1].length}+${mark[2].length} ${mark[3]}`,
        words: mark[4] ?? "",
      });
  }
  const { core, file } = projectOf({ ...files, [name]: lines.join("\n") });
  const problems = (await diagnoseFile(core, file)).toSorted(
    (a, b) => a.location.span.start - b.location.span.start,
  );
  const found = problems.map(({ location, severity, code }) => {
    const { start, end } = rangeOf(file, location);
    const last = end.line === start.line ? end.character : lineOf(file, start.line).length;
    return `${start.line + 1}:${start.character}+${last - start.character} ${severity} ${code}`;
  });
  const shown = problems.map(({ message }, index) => `${found[index]}: ${message}`).join("\n");
  assert.deepEqual(
    found,
    expected.map(({ place }) => place),
    `The diagnostics are:\n${shown}\nExpected at:\n${expected.map(({ place }) => place).join("\n")}`,
  );
  problems.forEach(({ message }, index) => assert.ok(message.includes(expected[index].words), message));
}
