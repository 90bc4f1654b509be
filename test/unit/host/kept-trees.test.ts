import assert from "node:assert/strict";
import type { Engine } from "../../../server/src/cue/engine/engine";
import { engine, joiningEngine } from "../../support/engine";

const templates = {
  "fields in the order of their positions":
    "parameter: {z?: int, a?: int}\nout: {for k, v in parameter {(k): v}}",
  "a name that only the inputs declare": "out: [context.name, parameter]",
  "a conflict": "parameter: z: <2\nout: parameter.z",
  "an import": 'import "strings"\nout: strings.ToUpper(context.name)',
  "a package with a hidden field": "package main\n_name: context.name\nout: _name",
  "a let that an input clashes with": "let parameter = 1\nout: parameter",
  "an import that an input clashes with": 'import context "strings"\nout: context.ToUpper("a")',
  "an end in mid-field": "out:",
  "a syntax error": "out: {",
};

const inputs = [
  'parameter: {"z": 1, "a": 2}\ncontext: {"name": "a"}\n',
  'parameter: {"é": [1], "a": 2, "z": 3}\ncontext: {"name": "bb"}\n',
  'context: {"name": "c"}\n',
  'context: {"name": 4}\n',
  'context: {"name": out}\n',
  'context: {"name": \n',
  'parameter: {}\ncontext: {"name": "d"}\n',
];

/** In one job, so that earlier values are read after their tree has got other inputs. */
function resultsOf(on: Engine, text: string) {
  return on.run(async (cue) => {
    const compiled = [];
    for (const each of inputs) compiled.push(await cue("compile", { name: "t", text, inputs: each }));
    const results = [];
    for (const { value, errors } of compiled)
      results.push([
        errors,
        value && (await cue("validate", { value })),
        value && (await cue("marshal", { value })),
      ]);
    return results;
  });
}

suite("a kept syntax tree gives what the joined text gives", () => {
  for (const [name, template] of Object.entries(templates)) {
    test(`with ${name}`, async () => {
      assert.deepEqual(
        await resultsOf(engine, `${template}\n`),
        await resultsOf(joiningEngine, `${template}\n`),
      );
    });
  }
});

suite("a kept value", () => {
  const args = { name: "t", text: 'import "x.io/p"\nout: {a: p.n + parameter.n}\npatch: b: 1\n' };
  const patched = (n: number, inPackage: number) =>
    engine.run(async (cue) => {
      const packages = { "x.io/p": [`package p\nn: ${inPackage}`] };
      const value = (await cue("compile", { ...args, inputs: `parameter: {"n": ${n}}\n`, packages })).value!;
      const part = async (label: string) => (await cue("lookup", { value, path: [label] })).value!;
      const base = await part("out");
      const before = await cue("marshal", { value: base });
      const after = await cue("marshal", {
        value: (await cue("patch", { base, patch: await part("patch") })).value!,
      });
      return [before.json, after.json];
    });

  test("is not changed by the patches of earlier jobs", async () => {
    for (let round = 0; round < 20; round++)
      assert.deepEqual(await patched(1, 1), ['{"a":2}', '{"a":2,"b":1}']);
  });

  test("is not used for other inputs, or another package", async () => {
    const results = [await patched(1, 1), await patched(2, 1), await patched(2, 5), await patched(1, 1)];
    assert.deepEqual(
      results.map(([before]) => before),
      ['{"a":2}', '{"a":3}', '{"a":7}', '{"a":2}'],
    );
  });
});
