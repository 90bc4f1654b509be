import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { render } from "../../../server/src/features/render";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";
import { definitions } from "./support";

const own = (value: string, rest: string) =>
  definition("component", "own", `output: {apiVersion: "v1", kind: "ConfigMap", data: a: ${value}}\n${rest}`);

async function faultsOf(value: string, rest: string, properties: string, more = "") {
  const text = application(`\n  components: [{name: a, type: own, properties: {${properties}}}]${more}`);
  const { core, file } = projectOf({ ...definitions, "own.cue": own(value, rest), "app.yaml": text });
  return (await diagnoseFile(core, file)).map(
    ({ location: { span }, message }) => `${text.slice(span.start, span.end)}: ${message}`,
  );
}

const sizes = '_cpu: {small: "1", "x-large": "8", _own: "0"}\nparameter: size: string';
const map = 'parameter: {per: [string]: string, pick: *"dev" | string}';

suite("a lookup that finds nothing", () => {
  test("is reported at the property that is its key", async () => {
    assert.deepEqual(await faultsOf("_cpu[parameter.size]", sizes, "size: smal"), [
      'smal: own: output.data.a: undefined field: smal. parameter.size is no key of _cpu, which has "small", "x-large". Did you mean small?',
    ]);
  });

  test("which a fix spells as the map does", async () => {
    const text = application("\n  components: [{name: a, type: own, properties: {size: 'x-lrage'}}]");
    const { core, file } = projectOf({ "own.cue": own("_cpu[parameter.size]", sizes), "app.yaml": text });
    const [{ fixes }] = await diagnoseFile(core, file);
    assert.match(applyEdits(text, fixes![0].edits), /size: ["']x-large["']/);
  });

  test("also if the key is the end of the property's name", async () => {
    assert.match((await faultsOf("_cpu[parameter.size]", sizes, "size: e"))[0], /^e: .* is no key of _cpu/);
  });

  test("or else at the map", async () => {
    assert.deepEqual(await faultsOf("parameter.per[parameter.pick]", map, "per: {prod: x}"), [
      'per: own: output.data.a: undefined field: dev. parameter.pick is no key of parameter.per, which has "prod".',
    ]);
    assert.deepEqual(await faultsOf("parameter.per.dev", map, "per: {}"), [
      "per: own: parameter.per.dev does not exist.",
    ]);
  });

  test("also beside an input, unless that sets the key", async () => {
    const faultsWith = async (key: string) => {
      const spec = `
  components:
    - {name: a, type: own, properties: {size: small}, outputs: [{name: kind, valueFrom: output.kind}]}
    - {name: b, type: own, properties: {size: smal}, inputs: [{from: kind, parameterKey: ${key}}]}`;
      const file = own(
        "_cpu[parameter.size], data: b: parameter.note",
        `${sizes}\nparameter: note: *"" | string`,
      );
      const project = projectOf({ "own.cue": file, "app.yaml": application(spec) });
      return (await diagnoseFile(project.core, project.file)).map(({ code }) => code);
    };
    assert.deepEqual(await faultsWith("note"), ["evaluation-error"]);
    assert.deepEqual(await faultsWith("size"), []);
  });

  test("through helpers", async () => {
    const helpers = `let all = parameter.per\n_h: place: context.cluster\n${map}`;
    assert.deepEqual(await faultsOf("all[_h.place]", helpers, "per: {east: x}"), [
      'per: own: output.data.a: undefined field: local. _h.place is no key of all, which has "east".',
    ]);
  });

  test("in the outer of two maps", async () => {
    const tiers = `_tier: {prod: "huge"}\n${sizes}`;
    const [fault] = await faultsOf("_cpu[_tier[parameter.size]]", tiers, "size: prod");
    assert.match(fault, /^own: .* _tier\[parameter.size\] is no key of _cpu/);
  });

  test("brings no false one about the cluster with it", async () => {
    const both = "_cpu[parameter.size], data: b: parameter.per[context.cluster]";
    const faults = await faultsOf(both, `${sizes}\n${map}`, "size: smal, per: {local: x}");
    assert.deepEqual(
      faults.map((each) => each.split(":")[0]),
      ["smal"],
    );
  });

  test("is silenced by a comment on the type or on the property", async () => {
    const comment = " # vela-ls: evaluation-error";
    for (const [onType, onSize] of [
      [comment, ""],
      ["", comment],
    ]) {
      const spec = `\n  components:\n    - name: a\n      type: own${onType}\n      properties:\n        size: smal${onSize}`;
      const { core, file } = projectOf({
        "own.cue": own("_cpu[parameter.size]", sizes),
        "app.yaml": application(spec),
      });
      assert.deepEqual(await diagnoseFile(core, file), []);
    }
  });

  test("names no keys of a map that may have others", async () => {
    const computed = '_cpu: {small: "1", for key in ["big"] {(key): "2"}}\nparameter: size: string';
    assert.deepEqual(await faultsOf("_cpu[parameter.size]", computed, "size: smal"), [
      "smal: own: output.data.a: undefined field: smal. parameter.size is no key of _cpu.",
    ]);
  });

  test("is not reported if an override supplies the cluster's key", async () => {
    const policies = (key: string) => `
  policies:
    - {name: t, type: topology, properties: {clusters: [east]}}
    - {name: o, type: override, properties: {components: [{name: a, properties: {per: {${key}: z}}}]}}`;
    const faultsWith = (key: string) =>
      faultsOf("parameter.per[context.cluster]", map, "per: {west: x}", policies(key));
    assert.deepEqual(await faultsWith("east"), []);
    assert.deepEqual(await faultsWith("north"), [
      'per: own: output.data.a: undefined field: east. context.cluster is no key of parameter.per, which has "west", "north".',
    ]);
  });
});

suite("a sample", () => {
  test("picks a key that the template's table has", async () => {
    const { core, item } = projectOf({ "own.cue": own("_cpu[parameter.size]", sizes) });
    const { value, problems } = await render(core, item);
    assert.deepEqual(problems, []);
    assert.match(value.text, /size: small/);
  });

  test("but takes the fallback where there is one", async () => {
    const { core, item } = projectOf({ "own.cue": own('*_cpu[parameter.size] | "fallback"', sizes) });
    assert.match((await render(core, item)).value.text, /a: fallback/);
  });
});
