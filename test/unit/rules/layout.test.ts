import { misplacedBlock } from "../../../server/src/features/rules/layout/misplaced-block";
import { missingKind } from "../../../server/src/features/rules/layout/missing-kind";
import { checkFix, checkRule } from "../../support/rules";
import { definition } from "../../support/sources";

const component = (template: string) => definition("component", "a", template);
const trait = (template: string) => definition("trait", "a", template);

suite("misplaced-block", () => {
  test("a block inside another", () =>
    checkRule(
      misplacedBlock,
      component(`
      output: {kind: "A", outputs: b: kind: "B"}
      //                  ^^^^^^^ warning misplaced-block: outputs is inside output
      outputs: {parameter: {a: int}, c: {kind: "C", parameter: {b: int}}}
      //        ^^^^^^^^^ warning misplaced-block
      //                                            ^^^^^^^^^ warning misplaced-block
      parameter: {output: {kind: "D"}}
      //          ^^^^^^ warning misplaced-block`),
    ));

  test("a patch that comes after the workload is applied", () => {
    const staged = (stage: string, template: string) =>
      definition("trait", "a", template, { attributes: `stage: "${stage}"` });
    checkRule(
      misplacedBlock,
      staged(
        "PostDispatch",
        `
      if true {patch: spec: paused: true}
      //       ^^^^^ warning misplaced-block: this patch is lost
      patchOutputs: service: spec: type: "NodePort"`,
      ),
    );
    checkRule(misplacedBlock, staged("PreDispatch", "patch: spec: paused: true"));
  });

  test("a block of another kind, or a slip for one", () => {
    checkRule(
      misplacedBlock,
      trait(`
      if true {output: kind: "A"}
      //       ^^^^^^ warning misplaced-block: ignores a trait's output
      patc: {}
   // ^^^^ warning misplaced-block: Did you mean patch?
      healthPolicy: isHealth: true
   // ^^^^^^^^^^^^ warning misplaced-block: attributes.status`),
    );
    checkRule(
      misplacedBlock,
      component("   patch: {}\n// ^^^^^ warning misplaced-block: only a trait patches"),
    );
  });

  test("an object in outputs without a key", () =>
    checkRule(
      misplacedBlock,
      trait('   outputs: {apiVersion: "v1", kind: "A"}\n// ^^^^^^^ error misplaced-block: needs a key'),
    ));

  test("honest uses of those names", () => {
    checkRule(
      misplacedBlock,
      trait(
        'output: kind: "A"\noutputs: {x: output, patch: kind: "B"}\nparameter: {output: string, patch: {a: int}}',
      ),
    );
    checkRule(misplacedBlock, definition("workflow-step", "a", "output: {}\npatch: {}"));
  });

  test("the fix gives a trait's output a key", () =>
    checkFix(misplacedBlock, trait('output: kind: "A"'), 'outputs: "a": kind: "A"'));
});

suite("missing-kind", () => {
  test("also in a branch that is not taken", () =>
    checkRule(
      missingKind,
      component(`
      output: kind: "A"
      if false {outputs: extra: apiVersion: "v1"}
      //                 ^^^^^ error missing-kind
      outputs: {for x in [] {"\\(x)": {data: {}}}}
      //                     ^^^^^^ error missing-kind`),
    ));

  test("also in an object that is made of helpers", () =>
    checkRule(
      missingKind,
      component(`
      _base: apiVersion: "v1"
      output: _base & {data: {}}
   // ^^^^^^ error missing-kind
      outputs: given: _base & parameter
      parameter: {}`),
    ));

  test("not where it may come from elsewhere", () =>
    checkRule(
      missingKind,
      component(`
      #Base: kind: "A"
      output: {#Base, a: 1}
      outputs: {b: {a: 1}, c: {parameter.object}, d: {if true {kind: "D"}}}
      outputs: b: kind: "B"
      parameter: object: {...}`),
    ));

  test("the fix mends a slip", () =>
    checkFix(missingKind, component('output: Kind: "Pod"'), 'output: kind: "Pod"'));
});
