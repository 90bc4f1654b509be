import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { type Engine, EngineFailure } from "../../../server/src/cue/engine/engine";
import { Evaluator } from "../../../server/src/cue/engine/evaluator";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { formatFile } from "../../../server/src/features/format";
import { disk, uriOf } from "../../../server/src/host/disk";
import { Workspace } from "../../../server/src/workspace/workspace";
import { folderWith } from "../../support/cli";
import { projectOf } from "../../support/core";
import { engine } from "../../support/engine";
import { application, definition, pod } from "../../support/sources";
import { workspaceWith, web } from "../workspace/support";
import { problemsOf } from "../yaml/support";

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

const inYaml = (code: string) => `apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata: {name: large}
spec:
  schematic:
    cue:
      template: |
        ${code}
`;

const aliases = (levels: number) =>
  `a0: &a0 [${"x,".repeat(9)}]\n${lines(levels, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`)}\n`;

async function checkRefused(name: string, text: string, words: RegExp) {
  const { core, file } = projectOf({ [name]: text });
  const formatted = await formatFile(core, file);
  assert.equal(formatted.value, undefined);
  for (const problems of [await diagnoseFile(core, file), formatted.problems]) {
    assert.deepEqual(
      problems.map(({ code }) => code),
      ["too-complex"],
    );
    assert.match(problems[0].message, words);
  }
}

suite("Past a limit", () => {
  for (const [what, value, words] of [
    ["nested braces", `${"{".repeat(50_000)}${"}".repeat(50_000)}`, /400 levels/],
    ["nested labels", `${"a: ".repeat(500)}1`, /400 levels/],
    ["chained operators", `${"1+".repeat(60_000)}1`, /100000 tokens/],
    ["long lines", `"${"x".repeat(2_000_000)}"`, /2000000 characters/],
  ] as const) {
    test(`${what} are one error in each form of CUE`, async () => {
      await checkRefused("a.cue", definition("trait", "large", `patch: ${value}`), words);
      await checkRefused("plain.cue", `patch: ${value}`, words);
      await checkRefused("a.yaml", inYaml(`patch: ${value}`), words);
    });
  }

  test("an open file has the limit of a saved one, if it is ours", async () => {
    const padding = " ".repeat(9 * 2 ** 20);
    await checkRefused("a.cue", pod + padding, /8 MB/);
    await checkRefused("a.yaml", application(" {}") + padding, /8 MB/);
    assert.deepEqual(projectOf({ "other.yaml": `a: 1${padding}` }).file.problems, []);
  });

  test("YAML has a limit on its tokens", () =>
    checkRefused("a.yaml", application(` [${"1,".repeat(260_000)}]`), /500000 tokens/));

  test("the documents of a file share the limit on aliases, but a refused one uses none", () => {
    const modest = `${aliases(3)}---\n`;
    assert.equal(problemsOf(modest.repeat(6)).length, 0);
    assert.equal(problemsOf(modest.repeat(7)).length, 1);
    assert.equal(problemsOf(`${aliases(9)}---\n${modest.repeat(6)}`).length, 1);
  });

  test("a rule stops after 500 findings, and says so", async () => {
    const unused = lines(600, (n) => `p${n}?: int`);
    const { core, file } = projectOf({
      "a.cue": definition("trait", "a", `patch: {}\nparameter: {${unused}}`),
    });
    const problems = await diagnoseFile(core, file);
    assert.equal(problems.length, 500);
    assert.match(problems[499].message, /stops after 500/);
  });
});

suite("A runaway costs its deadline once", () => {
  const files = {
    "slow.cue": definition("component", "slow", "output: kind: parameter.n\nparameter: n: string"),
    "wait.cue": definition("workflow-step", "wait", "a: parameter.n\nparameter: n: string"),
  };
  const three = (entry: string) =>
    lines(3, (n) => `  - {name: a${n}, ${entry}, properties: {n: runaway${n}}}`);

  for (const [where, name, text] of [
    [
      "for components and their placements",
      "app.yaml",
      application(
        `\n  components:\n${three("type: slow")}\n  policies: [{name: t, type: topology, properties: {clusters: [far]}}]`,
      ),
    ],
    [
      "for steps",
      "app.yaml",
      application(`\n  components: []\n  workflow:\n   steps:\n${three("type: wait").replace(/^/gm, " ")}`),
    ],
    [
      "for cases",
      "slow.cases.yaml",
      `version: 1\ndefinition: slow\ncases:\n${three("expect: {healthy: true}")}`,
    ],
  ]) {
    test(where, async () => {
      let stops = 0;
      const stopping: Engine = {
        dispose: () => undefined,
        run: (work) =>
          engine.run((cue) =>
            work((operation, args) => {
              if (!JSON.stringify(args).includes("runaway")) return cue(operation, args);
              stops++;
              throw new EngineFailure("Stopped.");
            }),
          ),
      };
      const { core, file } = projectOf({ ...files, [name]: text });
      const problems = await diagnoseFile({ ...core, evaluator: new Evaluator(stopping) }, file);
      assert.equal(problems.filter(({ code }) => code === "evaluation-stopped").length, 1);
      assert.equal(stops, 1);
    });
  }
});

suite("Files that change on disk", () => {
  test("one that is deleted between listing and reading is named, and the others are read", async () => {
    const folder = folderWith({ "a.cue": pod, "b.cue": pod });
    const list: typeof disk.list = async (...args) => {
      const found = await disk.list(...args);
      rmSync(path.join(folder, "a.cue"), { force: true });
      return found;
    };
    const workspace = new Workspace({ ...disk, list });
    await workspace.setRoots({ folders: [uriOf(folder)], definitionPaths: [] });
    assert.match(workspace.failuresWithin(uriOf(folder))[0].message, /no such file/);
    assert.equal(workspace.files().length, 1);
  });

  test("saving one of two namesakes does not change which is used", async () => {
    const { workspace, at, resolve } = await workspaceWith({
      "work/a.yaml": web("a"),
      "work/b.yaml": web("b"),
    });
    assert.equal(resolve().mark, "a");
    await workspace.refresh([at("work/a.yaml")]);
    assert.equal(resolve().mark, "a");
  });
});
