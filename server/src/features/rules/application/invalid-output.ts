import type { MappedText } from "../../../base/mapped-text";
import type { Shapes } from "../../../cue/shapes/infer";
import type { Shape } from "../../../cue/shapes/shape";
import { isCuePath, pathOfKey } from "../../../vela/application/parameter-key";
import type { Entry } from "../../../vela/application/spec";
import { isHelmExpression } from "../../../yaml/helm";
import { withNote } from "./examples";
import { type Absence, absenceRemark, absencesIn, shapesOf, syntaxRemark } from "./expression";
import { outputsIn } from "./outputs";
import type { ApplicationRule, Remark } from "./rule";

export const invalidOutput: ApplicationRule = {
  code: "invalid-output",
  severity: "warning",
  summary: "A `valueFrom` names nothing in its step or component.",
  details:
    "The output is then `null`, or the step that deploys the component fails. A component's `valueFrom` reads " +
    "the live `output` and `outputs.<key>`; under a `deploy` step, anything but a plain path is an error. " +
    "If one of the keys has a hyphen, that step can read no path at all, and passes only if all is healthy at once. " +
    "A step's reads the fields of its template, where a call's result is under `$returns`.",
  example: withNote(
    "components:\n  - {name: a, type: example, outputs: [{name: text, valueFrom: outptu.spec.text}]}",
  ),

  *check(subject) {
    for (const { entry, valueFrom, scope, isDeployed } of outputsIn(subject)) {
      const remark = faultOf(valueFrom, entry, scope()) ?? (isDeployed && faultUnderDeploy(valueFrom));
      if (remark) yield remark;
    }
  },
};

function faultUnderDeploy(code: MappedText): Remark | undefined {
  const { text } = code;
  if (isHelmExpression(text) || (isCuePath(text) && /^outputs?$/.test(String(pathOfKey(text)[0]))))
    return undefined;
  return {
    location: code.locate({ start: 0, end: text.length }),
    severity: "error",
    message:
      "A deploy step takes a valueFrom only as a path into output or outputs, and fails on this one. " +
      "Only apply-component evaluates an expression.",
  };
}

function faultOf(code: MappedText, { type }: Entry, scope: Shape): Remark | undefined {
  const { text } = code;
  const shapes = shapesOf(text, scope);
  const broken = syntaxRemark(code, shapes, "This valueFrom");
  const absence = firstAbsence(text, shapes, scope);
  if (broken || absence === undefined) return broken;
  // KubeVela tries again below `$returns`, for the sake of Applications written before 1.10.
  const retried = text.includes("$returns.") ? text : text.replace("output.", () => "output.$returns.");
  const again = firstAbsence(retried, shapesOf(retried, scope), scope);
  if (again === undefined) return undefined;
  const known =
    again.name === absence.name ? [...new Set([...again.known, ...absence.known])] : absence.known;
  return absenceRemark(
    code,
    { ...absence, known },
    `This valueFrom names nothing: ${absence.holder ?? type} has no field ${absence.name}.`,
  );
}

/** A step's properties are in `parameter`, declared or not. */
function firstAbsence(text: string, shapes: Shapes, scope: Shape): Absence | undefined {
  return absencesIn(text, shapes, scope).find(({ holder = "" }) => !/^parameter\b/.test(holder));
}
