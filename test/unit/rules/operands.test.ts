import {
  impossibleComparison,
  mismatchedOperands,
} from "../../../server/src/features/rules/references/operands";
import { checkFix, checkRule } from "../../support/rules";
import { definition } from "../../support/sources";

const component = (template: string) => definition("component", "a", template);

suite("mismatched-operands", () => {
  test("in a branch that is not taken, and through a loop", () =>
    checkRule(
      mismatchedOperands,
      component(`
      if parameter.port != _|_ {a: "p" + parameter.port}
      //                           ^^^^^^^^^^^^^^^^^^^^ warning mismatched-operands: + cannot take a string and a number
      b: [for x in parameter.flags if x == "true" {1}]
      //                              ^^^^^^^^^^^ warning mismatched-operands: a bool and a string
      parameter: {port?: int, flags: [...bool]}`),
    ));

  test("not where the types may agree, or the failure is absorbed", () =>
    checkRule(
      mismatchedOperands,
      component(`
      a: parameter.either + 1
      b: parameter.count + 0.5
      c: parameter.count != null
      d: "-" * parameter.count
      e: *(parameter.count + "s") | "none"
      parameter: {either: int | string, count: int}`),
    ));
});

suite("impossible-comparison", () => {
  const parameters =
    'parameter: {stage: *"dev" | "prod", free: *"dev" | string, l: [...{t: "a"} | {t: "b"}]}';

  test("only where the alternatives are all spelled out", () =>
    checkRule(
      impossibleComparison,
      component(`
      a: "prd" != parameter.stage
      // ^^^^^ warning impossible-comparison: Did you mean "prod"?
      b: parameter.stage == "prod"
      c: parameter.free == "prd"
      d: [for x in parameter.l {x.t == "b"}]
      ${parameters}`),
    ));

  test("the fix", () =>
    checkFix(impossibleComparison, component(`a: parameter.stage == "prd"\n${parameters}`), '== "prod"'));
});
