import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { prepareRename, rename } from "../../../server/src/features/rename";
import { uriOf } from "../../../server/src/host/disk";
import { projectOn } from "../../support/core";
import { application, definition } from "../../support/language";
import {
  checkDefinition,
  checkReferences,
  checkRefusal,
  checkRename,
  requestAt,
} from "../../support/navigation";

const web = (parameter: string, rest = "") => definition(`parameter: {${parameter}}\n${rest}`);
const job = definition("parameter: {image: string}").replace("web", "job");
const project = (parameter: string, spec: string) => ({
  "web.cue": web(parameter),
  "job.cue": job,
  "app.yaml": application(spec),
});
const resource = (kind: string, name: string, rest: string) =>
  `apiVersion: core.oam.dev/v1alpha1\nkind: ${kind}\nmetadata:\n  name: ${name}\n${rest}\n`;
const override = (patch: string) => `\npolicies: [{type: override, properties: {components: [${patch}]}}]`;

suite("go to definition in an Application", () => {
  const check = (spec: string) => checkDefinition(application(spec));

  test("a component", () => check("components: [{name: «a»}, {name: b, dependsOn: [$0a]}]"));
  test("a step, and not its namesake", () =>
    check("components: [{name: a}]\nworkflow: {steps: [{name: «a»}, {dependsOn: [$0a]}]}"));
  test("a step by the component that it applies", () =>
    check("workflow: {steps: [{name: «s», properties: {component: a}}, {dependsOn: [$0a]}]}"));
  test("an output of which a part is taken", () =>
    check("components: [{outputs: [{name: «db»}]}, {inputs: [{from: $0db.host}]}]"));
  test("all that a patch matches", () =>
    check("components: [{name: «web»}, {name: db}, {name: «web-api»}]" + override("{name: $0web}")));
  test("a Policy and a Workflow", () => {
    const steps = "workflow: {steps: [{type: deploy, properties: {policies: [$0p]}}]}";
    checkDefinition({ "p.yaml": resource("Policy", "«p»", ""), "a.yaml": application(steps) });
    checkDefinition({
      "w.yaml": resource("Workflow", "«w»", ""),
      "a.yaml": application("workflow: {ref: $0w}"),
    });
  });
  test("a property of an override", () =>
    checkDefinition(
      project(
        "«image»: string",
        "components: [{name: a, type: web}]" + override("{name: a, properties: {$0image: x}}"),
      ),
    ));
  test("a step of a parameterKey", () =>
    checkDefinition(
      project(
        "env: [...{«value»: string}]",
        'components: [{type: web, inputs: [{parameterKey: "env[0].$0value"}]}]',
      ),
    ));
  test("not a key of the document", () =>
    checkDefinition(project("a: int", "components: [{type: web, $0properties: {}}]")));
});

suite("references between definitions and Applications", () => {
  const users = (cursor: string) => `components:
  - name: a
    type: web
    properties: {value: 1, env: [{${cursor}«value»: x}]}
    inputs:
      - parameterKey: env[0].«value»
  - {name: b, type: job, properties: {env: [{value: x}]}}
workflow: {steps: [{type: deploy, properties: {policies: [p]}}]}`;
  const policy = resource(
    "Policy",
    "p",
    "type: override\nproperties: {components: [{name: a, properties: {env: [{«value»: z}]}}]}",
  );

  test("from a nested parameter", () =>
    checkReferences({
      ...project("value: int, env: [...{$0«value»: string}]", users("")),
      "p.yaml": policy,
    }));
  test("from a property", () =>
    checkReferences({
      ...project("value: int, env: [...{«value»: string}]", users("$0")),
      "p.yaml": policy,
    }));
  test("into a Workflow", () =>
    checkReferences({
      "web.cue": definition("parameter: $0«url»: string", "workflow-step"),
      "w.yaml": resource("Workflow", "w", "steps: [{subSteps: [{type: web, properties: {«url»: a}}]}]"),
    }));

  const typed = (name: string, type: string) => ({
    "web.cue": web("").replace("web", () => name),
    "app.yaml": application(
      `components: [{type: ${type}, traits: [{type: web}]}, {type: «web@v2»}]` + override("{type: «web»}"),
    ),
  });
  test("from a definition's name", () => checkReferences(typed("$0«web»", "«web»")));
  test("from a type", () => checkReferences(typed("«web»", "$0«web»")));
});

suite("renaming a parameter in its users", () => {
  const spec = (key: string) => `components: [{name: a, type: web, properties: {${key}: x}}]`;

  test("from the CUE", () =>
    checkRename(
      project("$0«image»: string", spec("«image»") + override("{name: a, properties: {«image»: z}}")),
      "picture",
    ));
  test("from a property", () =>
    checkRename(
      {
        "web.cue": web("«image»: string", "_a: parameter.«image»"),
        "app.yaml": application(spec("$0«image»")),
      },
      "picture",
    ));
  test("once in an anchor", () =>
    checkRename(
      project(
        "$0«image»: string",
        "components:\n- {type: web, properties: &p {«image»: x}}\n- {type: web, properties: {<<: *p}}",
      ),
      "picture",
    ));
  test("in quotes where kubectl would misread it", () =>
    checkRename(project("$0image: string", spec("image")), "on", project("on: string", spec('"on"'))));
  test("in the quotes that it has", () =>
    checkRename(
      project("$0image: string", spec("'image'")),
      "it's",
      project(`"it's": string`, spec("'it''s'")),
    ));

  const input = (key: string) => `components:\n- type: web\n  inputs:\n  - parameterKey: ${key}`;
  test("in a parameterKey", () =>
    checkRename(project("env: [...{$0«value»: string}]", input("env[0].«value»")), "text"));
  test("as CUE must have it there", () =>
    checkRename(
      project("env: $0value: string", input("'env.value'")),
      "a-b",
      project('env: "a-b": string', input(`'env["a-b"]'`)),
    ));

  test("not where another definition reads the same text", () => {
    const both = "components: [{name: a, type: web}, {name: b, type: job}]";
    checkRefusal(
      project("$0image: string", both + override("{properties: {image: x}}")),
      "picture",
      /app.yaml:7.*another definition/,
    );
    const anchored = "components: [{type: web, properties: &p {image: x}}, {type: job, properties: *p}]";
    checkRefusal(project("$0image: string", anchored), "picture", /another definition/);
  });
  test("not where an anchor makes the same text plain data", () => {
    const anchored =
      "components: [{type: web, properties: &p {image: x}}, {type: raw, properties: {data: *p}}]";
    checkRefusal(project("$0image: string", anchored), "picture", /components\[1\].properties.data.image/);
  });
  test("not onto a key that is written", () =>
    checkRefusal(project("$0image: string", spec("picture: a, image")), "picture", /already written/));
  test("not a key of the document", () =>
    assert.match(JSON.stringify(prepareRename(...requestAt(application("$0components: []")))), /no field/));

  test("not of a borrowed definition", async () => {
    const folder = mkdtempSync(path.join(os.tmpdir(), "vela-rename-"));
    try {
      const [own, borrowed] = ["own", "borrowed"].map((name) => path.join(folder, name));
      for (const each of [own, borrowed]) mkdirSync(each);
      writeFileSync(path.join(borrowed, "web.cue"), web("image: string"));
      writeFileSync(path.join(own, "app.yaml"), application(spec("image")));
      const { workspace } = await projectOn([own], [borrowed]);
      const file = workspace.file(uriOf(path.join(own, "app.yaml")))!;
      const at = [file, file.source.text.indexOf("image"), workspace] as const;
      for (const answer of [prepareRename(...at), rename(...at, "picture")])
        assert.match(JSON.stringify(answer), /outside the workspace/);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});
