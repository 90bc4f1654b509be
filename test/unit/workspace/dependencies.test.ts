import assert from "node:assert/strict";
import fc from "fast-check";
import { complete } from "../../../server/src/features/completion";
import type { Core } from "../../../server/src/features/core";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { languageOf } from "../../../server/src/workspace/files";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";

const component = (name: string, kind: string, parameter: string) =>
  definition(
    "component",
    name,
    `output: {apiVersion: "v1", kind: "${kind}", metadata: labels: a: parameter.${parameter}}
     parameter: ${parameter}: string`,
  );

const step = (parameter: string) =>
  definition("workflow-step", "say", `said: parameter.${parameter}\nparameter: ${parameter}: string`);

const workflow = (type: string) => `apiVersion: core.oam.dev/v1alpha1
kind: Workflow
metadata: {name: flow}
steps: [{name: a, type: ${type}, properties: {text: hi}}]
`;

const using = (type: string, more = "") =>
  application(`\n  components: [{name: a, type: ${type}, properties: {label: x}}]${more}`);

/** The texts that each file may have. */
const texts: Record<string, string[]> = {
  "web.cue": [
    component("web", "ConfigMap", "label"),
    component("web", "Secret", "tag"),
    `\n\n${component("web", "ConfigMap", "tag")}`,
    component("webs", "ConfigMap", "label"),
  ],
  "other.cue": [component("other", "ConfigMap", "label"), component("web", "ConfigMap", "label")],
  "trait.cue": [
    definition("trait", "fill", 'patch: binaryData: a: "eA=="', {
      attributes: 'appliesToWorkloads: ["web"]',
    }),
  ],
  "say.cue": [step("text"), step("word")],
  "flow.yaml": [workflow("say"), workflow("sey")],
  "web-app.yaml": [using("web"), using("other")],
  "flow-app.yaml": [using("other", "\n  workflow: {ref: flow}")],
  "addon/metadata.yaml": ["name: addon"],
  "addon/parameter.cue": ["parameter: size: *1 | int", "parameter: count: *1 | int"],
  "addon/template.cue": ["output: spec: size: parameter.size"],
};

const names = Object.keys(texts);
const uriOf = (name: string) => `file:///project/${name}`;

async function shownFor(core: Core, name: string) {
  return JSON.stringify(await diagnoseFile(core, core.environment.file(uriOf(name))!));
}

function start() {
  const current = Object.fromEntries(names.map((name) => [name, texts[name][0]]));
  const { workspace, core } = projectOf(current);
  const check = (name: string) => shownFor(core, name);

  /** Gives the other files that the edit reaches. */
  function edit(name: string, text: string) {
    const before = names.map((each) => workspace.revisionOf(uriOf(each)));
    workspace.open(uriOf(name), (current[name] = text), languageOf(name));
    return names.filter(
      (each, index) => each !== name && workspace.revisionOf(uriOf(each)) !== before[index],
    );
  }
  return { current, core, check, edit };
}

suite("what an edit reaches", () => {
  test("the users of the file, and their users", async () => {
    const { check, edit } = start();
    for (const name of names) await check(name);
    assert.deepEqual(edit("web.cue", texts["web.cue"][1]), ["trait.cue", "web-app.yaml"]);
    assert.deepEqual(edit("say.cue", texts["say.cue"][1]), ["flow.yaml", "flow-app.yaml"]);
    assert.deepEqual(edit("addon/parameter.cue", texts["addon/parameter.cue"][1]), ["addon/template.cue"]);
    assert.deepEqual(edit("web-app.yaml", texts["web-app.yaml"][1]), []);
  });

  test("every file, when a name comes or goes", () => {
    assert.equal(start().edit("web.cue", texts["web.cue"][3]).length, names.length - 1);
  });

  test("checking only those gives what a fresh start gives", async function () {
    this.timeout(120_000);
    const edits = fc.constantFrom(
      ...names.flatMap((name) => texts[name].map((text) => [name, text] as const)),
    );
    const { current, core, check, edit } = start();
    const shown = new Map<string, unknown>();
    for (const name of names) shown.set(name, await check(name));
    for (const [name, text] of fc.sample(edits, { seed: 8, numRuns: 60 })) {
      for (const each of new Set([name, ...edit(name, text), "flow.yaml"]))
        shown.set(each, await check(each));
      const { workspace } = projectOf(current);
      for (const each of names) {
        const fresh = await shownFor({ ...core, environment: workspace }, each);
        assert.deepEqual(shown.get(each), fresh, `${each}, after an edit of ${name}`);
      }
    }
  });
});

suite("completion among hundreds of types", () => {
  const many = Object.fromEntries(
    Array.from({ length: 300 }, (_, index) => [
      `${index}.cue`,
      component(`web-${index}`, "ConfigMap", "label"),
    ]),
  );

  function offered(typed: string) {
    const text = application(`\n  components:\n    - name: a\n      type: ${typed}`);
    const { workspace, file } = projectOf({ ...many, "app.yaml": text });
    const found = complete(file, text.length - 1, workspace);
    assert.ok(found.every(({ isShortlisted }) => isShortlisted));
    return found.map(({ label }) => label);
  }

  test("is a shortlist that follows what is typed", () => {
    assert.equal(offered("").length, 40);
    assert.deepEqual(offered("web-299"), ["web-299"]);
    assert.deepEqual(offered("w299"), ["web-299"]);
    assert.ok(offered("29").includes("web-299"));
  });
});
