import { checkDiagnostics } from "../../support/core";
import { definition } from "../../support/sources";

const check = (template: string) => checkDiagnostics({ "a.cue": definition("component", "a", template) });

suite("what fails only for the sample's values is no diagnostic", () => {
  const cases = {
    "a parsed string": ['import "strconv"', "a: strconv.Atoi(parameter.text)", "text: string"],
    "a key to look up": ["", "_sizes: small: 1, _key: parameter.size, a: _sizes[_key]", "size: string"],
    "two keys": ["", '(parameter.one): "a", (parameter.two): "b"', "one: string, two: string"],
    "a field of an open struct": ["", "a: parameter.object.spec", "object: {...}"],
    "a field of anything": ["", "a: parameter.object.spec", "object: _"],
    "a second element": ["", "a: parameter.zones[1]", "zones: [...string]"],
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
