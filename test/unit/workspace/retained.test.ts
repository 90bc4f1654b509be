import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { complete } from "../../../server/src/features/completion";
import { unitsOf } from "../../../server/src/vela/analysis/unit";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";
import { web, workspaceWith } from "./support";

async function collectGarbage() {
  setFlagsFromString("--expose-gc");
  // A weak reference holds its target until the current turn ends.
  await setImmediate();
  (runInNewContext("gc") as () => void)();
}

const component = (index: number, parameter = "image") =>
  definition("component", `web-${index}`, `output: {}\nparameter: ${parameter}: string`);

function hundredComponents() {
  const names = Array.from({ length: 100 }, (_, index) => `${index}.cue`);
  const { workspace } = projectOf(Object.fromEntries(names.map((name, index) => [name, component(index)])));
  const uriOf = (index: number) => `file:///project/${index}.cue`;
  const template = (index: number) => unitsOf(workspace.file(uriOf(index))!, workspace)[0]!;
  const useAll = () => names.forEach((_, index) => template(index).shapes);
  return { workspace, uriOf, template, useAll };
}

suite("what stays in memory", () => {
  test("only the files used last keep their analyses", async () => {
    const { template, useAll } = hundredComponents();
    const trees = [0, 99].map((index) => new WeakRef(template(index).syntax));
    useAll();
    await collectGarbage();
    assert.deepEqual(
      trees.map((tree) => tree.deref() !== undefined),
      [false, true],
    );
    assert.ok(template(0).parameter?.shape[0]?.fields?.has("image"));
  });

  test("a file keeps its nodes while one of its shapes is held", async () => {
    const { template, useAll } = hundredComponents();
    const held = template(0).parameter!;
    useAll();
    await collectGarbage();
    assert.equal(template(0).parameter?.declarations[0]?.syntax, held.declarations[0]!.syntax);
  });

  test("an edit frees the analysis of the text before it", async () => {
    const { workspace, uriOf, template } = hundredComponents();
    const tree = new WeakRef(template(0).syntax);
    workspace.open(uriOf(0), component(0, "tag"), "cue");
    assert.ok(template(0).parameter?.shape[0]?.fields?.has("tag"));
    await collectGarbage();
    assert.equal(tree.deref(), undefined);
  });

  test("a file that is opened as it was saved is held once", async () => {
    const { workspace, at } = await workspaceWith({ "work/a.yaml": web("a"), "work/b.yaml": web("b") });
    const saved = workspace.file(at("work/a.yaml"));
    assert.equal(workspace.open(at("work/a.yaml"), web("a"), "yaml"), saved);
    assert.equal(workspace.open(at("work/b.yaml"), web("unsaved"), "yaml").source.text, web("unsaved"));
  });

  test("the list of types follows an edit of a definition", () => {
    const { workspace, uriOf } = hundredComponents();
    const text = application("\n  components:\n    - name: a\n      type: web");
    const file = workspace.open("file:///project/app.yaml", text, "yaml");
    const inserted = (name: string) =>
      complete(file, text.length - 1, workspace).find(({ label }) => label === name)?.text ?? "";
    assert.match(inserted("web-0"), /image:/);
    workspace.open(uriOf(0), component(0, "tag"), "cue");
    assert.match(inserted("web-0"), /tag:/);
    workspace.open(uriOf(0), component(100), "cue");
    assert.deepEqual([inserted("web-0"), /image:/.test(inserted("web-100"))], ["", true]);
  });
});
