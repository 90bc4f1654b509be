import assert from "node:assert/strict";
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
      'smal: own: _cpu has no key "smal" for parameter.size. It has "small", "x-large".',
    ]);
  });

  test("also if the key is the end of the property's name", async () => {
    assert.match(
      (await faultsOf("_cpu[parameter.size]", sizes, "size: e"))[0],
      /^e: own: _cpu has no key "e"/,
    );
  });

  test("or else at the map", async () => {
    assert.deepEqual(await faultsOf("parameter.per[parameter.pick]", map, "per: {prod: x}"), [
      'per: own: parameter.per has no key "dev" for parameter.pick. It has "prod".',
    ]);
    assert.deepEqual(await faultsOf("parameter.per.dev", map, "per: {}"), [
      "per: own: parameter.per.dev does not exist.",
    ]);
  });

  test("through helpers", async () => {
    const helpers = `let all = parameter.per\n_h: place: context.cluster\n${map}`;
    assert.deepEqual(await faultsOf("all[_h.place]", helpers, "per: {east: x}"), [
      'per: own: all has no key "local" for _h.place. It has "east".',
    ]);
  });

  test("names no keys of a map that may have others", async () => {
    const computed = '_cpu: {small: "1", for key in ["big"] {(key): "2"}}\nparameter: size: string';
    assert.deepEqual(await faultsOf("_cpu[parameter.size]", computed, "size: smal"), [
      'smal: own: _cpu has no key "smal" for parameter.size.',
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
      'per: own: parameter.per has no key "east" for context.cluster. It has "west", "north".',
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
});
