import assert from "node:assert/strict";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { checkDiagnostics, projectOf } from "../../support/core";
import { definition } from "../../support/sources";

const check = (template: string) => checkDiagnostics({ "a.cue": definition("component", "a", template) });

async function errorsIn(kind: "component" | "trait", template: string) {
  const { core, file } = projectOf({ "a.cue": definition(kind, "a", template) });
  const problems = await diagnoseFile(core, file);
  return problems.filter(({ severity }) => severity === "error").map(({ message }) => message);
}

suite("a default that is a constant elsewhere", () => {
  test("is not made up", async () => {
    const template = 'output: {kind: "A", a: [1][parameter.n]}\n_two: 2\nparameter: n: *_two | int';
    assert.match((await errorsIn("component", template)).join(), /out of range/);
  });
});

suite("what fails only for the sample's values is no diagnostic", () => {
  const cases = {
    "a parsed string": ['import "strconv"', "a: strconv.Atoi(parameter.text)", "text: string"],
    "a default that is made of it": [
      'import "strconv"',
      "a: strconv.Atoi(parameter.n)",
      "text: string, n: *text | string",
    ],
    "a key to look up": ["", "_sizes: small: 1, _key: parameter.size, a: _sizes[_key]", "size: string"],
    "two keys": ["", '(parameter.one): "a", (parameter.two): "b"', "one: string, two: string"],
    "a field of an open struct": ["", "a: parameter.object.spec", "object: {...}"],
    "a field of anything": ["", "a: parameter.object.spec", "object: _"],
    "a second element": ["", "a: parameter.zones[1]", "zones: [...string]"],
    "a sum": ['import "list"', "_total: list.Sum(parameter.weights) & 100", "weights: [...int]"],
    "a bound on a length": ["", "_count: len(parameter.zones) & >=2", "zones: [...string]"],
    "a bound that is declared apart": ["", "n: parameter.n, n: >=3", "n: int"],
    "a bound in a definition": ["", "#Port: {n: >1024}, port: #Port & {n: parameter.n}", "n: int"],
    "a pattern": ["", 'a: parameter.text & =~"^x-"', "text: string"],
    "a narrower enum": ["", 'a: parameter.text & ("x" | "y")', "text: string"],
    "a sum within parameter": ["", "", "a: int, b: int, _total: (a + b) & 100"],
    "a parsed document": [
      'import "encoding/json"',
      "#Config: {host: string}, a: #Config & json.Unmarshal(parameter.text)",
      "text: string",
    ],
    "a default that a sampled condition reaches": [
      "",
      "if parameter.n > 0 {a: 1 / parameter.parts}",
      "n: int, parts: *0 | int",
    ],
    "a label": ["", 'a: context.appLabels["team"]', ""],
  };
  for (const [name, [imports, fields, parameter]] of Object.entries(cases)) {
    test(name, () =>
      checkDiagnostics({
        "a.cue": `${imports}\na: type: "component"\ntemplate: {\noutput: {kind: "A", ${fields}}\nparameter: {${parameter}}\n}`,
      }),
    );
  }

  test("the same faults are reported where no input has a part", () =>
    check(`
      output: {kind: "A", name: parameter.name, a: ["x"][1]}
      //                                                 ^ error evaluation-error: index out of range
      parameter: name: string`));

  const faults = {
    "another type": ['a: parameter.n & "x"', "n: int"],
    "a value outside the enum": ['a: parameter.mode & "c"', 'mode: "a" | "b"'],
    "a constant out of bounds": ["a: parameter.n & >5", "n: 1"],
    "two constants": ["a: parameter.n & 1 & 2", "n: int"],
    "a field that is set twice": ["a: parameter.n, a: 3", "n: int"],
    "a helper that is overridden": [
      '_ns: "default", if parameter.n > 0 {_ns: parameter.ns}, a: _ns',
      "n: int, ns: string",
    ],
    "a bound that the defaults break": ["a: (parameter.n - 1) & >=1", "n: *1 | int"],
    "a division that the defaults break": ["a: 1 / parameter.parts", "parts: *0 | int"],
    "a pattern that the template's own text breaks": [
      'a: "\\(parameter.name)_svc" & =~"^[a-z-]+$"',
      "name: string",
    ],
    "a bound beside an input": ["a: {b: parameter.n, c: 1} & {c: >5}", "n: int"],
  };
  for (const [name, [fields, parameter]] of Object.entries(faults))
    test(`but ${name} is a fault`, async () => {
      const template = `output: {kind: "A", ${fields}}\nparameter: {${parameter}}`;
      assert.equal((await errorsIn("component", template)).length, 1);
    });

  for (const patch of ["replicas: >=1", "minReadySeconds: >=10"])
    test(`the stand-in lacks what the patch ${patch} constrains`, async () =>
      assert.deepEqual(await errorsIn("trait", `patch: spec: ${patch}`), []));

  for (const template of [
    "patch: spec: {replicas: >=1, team: string}",
    "patch: spec: team: int\nparameter: team: int",
    "#Spec: {paused: bool, team: int & >0}\npatch: spec: #Spec & {paused: true}",
  ])
    test(`but a value is forgotten in ${template.replace("\n", ", ")}`, async () =>
      assert.match((await errorsIn("trait", template)).join("\n"), /^patch\.spec\.team: .*$/));

  test("a component has no workload to read", async () =>
    assert.deepEqual(
      await errorsIn("component", 'output: kind: "A"\noutputs: b: kind: context.output.kind'),
      ["context.output does not exist."],
    ));

  test("a type is wrong for any value", () =>
    check(`
      output: {kind: "A", a: parameter.name + 1}
      //                     ^^^^^^^^^^^^^^^^^^ error mismatched-operands
      parameter: name: string`));

  test("a definition that is open within can be sampled", () =>
    check(`
      #Trigger: {type: string, metadata: {...}, ...}
      output: {kind: "A", trigger: parameter.trigger}
      parameter: trigger: #Trigger`));
});
