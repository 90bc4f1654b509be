import assert from "node:assert/strict";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";
import { definitions } from "./support";

const step = (name: string, template: string) => ({
  [`${name}.cue`]: definition("workflow-step", name, template, { imports: 'import "vela/op"' }),
});

const more = {
  ...step("apply-application", "all: op.#ApplyApplication"),
  ...step("apply-remaining", "rest: op.#ApplyRemaining & parameter\nparameter: exceptions?: [...string]"),
  ...step("own-way", "all: op.#ApplyApplication"),
};

/** `db` gives the output `host`, and `api` has these further fields. Each finding is `severity code text`. */
async function check(api: string, steps: string[], expected: string[], policies = "") {
  const text = application(`
  components:
    - {name: db, type: web, properties: {image: db}, outputs: [{name: host, valueFrom: output.kind}]}
    - {name: api, type: web, ${api}}
  policies: [${policies}]
  workflow:
    steps: [${steps.map((each, index) => `{name: s${index}, ${each}}`).join(", ")}]`);
  const { core, file } = projectOf({ ...definitions, ...more, "app.yaml": text });
  const found = (await diagnoseFile(core, file)).map(
    ({ severity, code, location: { span } }) => `${severity} ${code} ${text.slice(span.start, span.end)}`,
  );
  assert.deepEqual(found, expected);
}

const apply = (name: string) => `type: apply-component, properties: {component: ${name}}`;
const sound = "properties: {image: api}";
const input = "inputs: [{from: host, parameterKey: image}]";

suite("a step that applies all components at once", () => {
  const all = "type: apply-application";
  const rest = "type: apply-remaining, properties: {exceptions: [db]}";

  test("fills no input, so a required property is missing", async () => {
    await check(input, [all], ["error invalid-application inputs"]);
    await check(input, [apply("db"), rest], ["error invalid-application inputs"]);
    await check(`${sound}, ${input}`, [all], ["warning invalid-application inputs"]);
  });

  test("a property that no input names is missed in its own place", () =>
    check(
      "inputs: [{from: host, parameterKey: cpu}]",
      [all],
      ["error missing-property web", "warning invalid-application inputs"],
    ));

  test("waits for nothing, so no name or cycle can hold it up", async () => {
    for (const name of ["db", "api", "absent"])
      await check(`${sound}, dependsOn: [${name}]`, [all], ["warning invalid-application dependsOn"]);
    await check(`${sound}, inputs: [{from: absent}]`, [all], ["warning invalid-application inputs"]);
  });

  test("passes over an exception that names no component", () =>
    check(sound, [apply("db"), rest.replace("[db]", "[db, aip]")], ["warning unknown-name aip"]));

  test("is in order if another step does the waiting", async () => {
    await check(`${sound}, dependsOn: [db]`, [apply("db"), rest], []);
    await check(`${sound}, dependsOn: [db]`, [rest, apply("db")], ["warning invalid-application dependsOn"]);
    await check(`${sound}, dependsOn: [db], ${input}`, [apply("db"), apply("api"), all], []);
  });
});

suite("a component that no step deploys", () => {
  const unused = "warning unused-component api";

  test("is reported", async () => {
    await check(sound, [apply("db")], [unused]);
    await check(sound, [apply("db"), `${apply("api")}, if: "false"`], [unused]);
    await check(sound, [apply("db"), `${apply("api")}, if: status.s0.succeeded`], []);
  });

  test("unless a step may deploy it in a way that cannot be told", async () => {
    await check(sound, ["type: own-way"], []);
    await check(sound, ["type: read"], []);
    await check(sound, ["type: deploy-cloud-resource"], []);
    await check(sound, ["type: from-an-addon"], ["error unknown-type from-an-addon"]);
    await check(sound, ["type: deploy, properties: {policies: [absent]}"], ["error unknown-policy absent"]);
  });

  test("is no error for what only deploying would meet", async () => {
    await check("", [apply("db")], [unused, "warning missing-property web"]);
    await check("properties: {image: a, cpu: lots}", [apply("db")], [unused, "warning refused-object lots"]);
    await check(`${sound}, dependsOn: [api, absent], inputs: [{from: absent}]`, [apply("db")], [unused]);
  });

  test("is one for what the webhook refuses", () =>
    check("properties: {image: 3}", [apply("db")], [unused, "error invalid-property 3"]));
});

suite("a wrong property that no step reaches", () => {
  const deploy = (policies: string) => `type: deploy, properties: {policies: [${policies}]}`;

  test("is a warning in an override that no step lists", async () => {
    const patch = "{name: o, type: override, properties: {components: [{name: api, properties: {cpu: 2}}]}}";
    await check(sound, [deploy("")], ["warning invalid-property 2"], patch);
    await check(sound, [deploy("o")], ["error invalid-property 2"], patch);
    await check(sound, [deploy(""), `${deploy("o")}, if: "false"`], ["warning invalid-property 2"], patch);
  });

  test("but not if an alias brings it to one that is listed", () => {
    const patches = "&p {components: [{name: api, properties: {cpu: 2}}]}";
    const policies = `{name: base, type: override, properties: ${patches}}, {name: o, type: override, properties: *p}`;
    return check(sound, [deploy("o")], ["error invalid-property 2"], policies);
  });

  test("and in a step that is switched off", async () => {
    const read = "type: read, properties: {name: 2}";
    await check(sound, [deploy(""), `${read}, if: "false"`], ["warning invalid-property 2"]);
    await check(sound, [deploy(""), read], ["error invalid-property 2"]);
  });
});
