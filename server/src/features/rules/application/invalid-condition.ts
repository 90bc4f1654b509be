import type { MappedText } from "../../../base/mapped-text";
import { nearestTo } from "../../../base/spelling";
import { shapeOfText, type Shapes } from "../../../cue/shapes/infer";
import type { Shape } from "../../../cue/shapes/shape";
import { contextFields } from "../../../vela/analysis/context-fields";
import { pickedName, pickedNode, referencesIn } from "../../../vela/analysis/references";
import { named } from "../../../vela/application/waits";
import { appliedBy, inputsOf, namesOfStep } from "../../../vela/application/wiring";
import type { Step } from "../../../vela/application/workflow";
import { textAt } from "../../../vela/read/yaml-form";
import { withSteps } from "./examples";
import {
  type Absence,
  absenceRemark,
  absencesIn,
  picking,
  replacingIn,
  shapesOf,
  syntaxRemark,
} from "./expression";
import { idleComparisons } from "./idle-comparison";
import type { ApplicationRule, Remark } from "./rule";
import { type Subject, writtenSteps } from "./subject";

const stepStatus = `#Status: {
  succeeded: bool, failed: bool, skipped: bool, timeout: bool, failedAfterRetries: bool, terminate: bool
  id: string, name: string, type: string, message: string, reason: string
  phase: "succeeded" | "failed" | "skipped" | "running" | "pending" | "suspending"
  firstExecuteTime: string, lastExecuteTime: string
}`;

const context = contextFields
  .filter(({ places }) => places.includes("workflow-step"))
  .map(({ name, type }) => `${name}: ${type}`)
  .join("\n");

export const invalidCondition: ApplicationRule = {
  code: "invalid-condition",
  severity: "error",
  summary: "A step's `if` cannot be evaluated.",
  details:
    "KubeVela accepts it, and then skips the step. The condition is `always`, or a CUE expression that gives a " +
    'boolean from `status.<step>`, the step\'s `inputs`, `context` and `parameter`. A name with a hyphen needs brackets: `status["my-step"].failed`. ' +
    "These are warnings: a comparison whose sides are never equal, the status of a step that this one does not wait for, and an unknown field of `context`.",
  example: withSteps(
    "{name: first-look, type: suspend}",
    "{name: again, type: suspend, if: status.first-look.failed}",
  ),

  *check(subject) {
    for (const step of writtenSteps(subject)) {
      const code = textAt(step.nodes[0], "if");
      const remark = code && code.text !== "always" ? faultOf(subject, step, code) : undefined;
      if (remark) yield remark;
    }
  },
};

/** Only the first, since what follows a hyphen is read as further names. */
function faultOf(subject: Subject, step: Step, code: MappedText): Remark | undefined {
  const { text } = code;
  const whole = { start: 0, end: text.length };
  if (text.trim() === "always" || nearestTo(text, ["always"]))
    return {
      location: code.locate(whole),
      message: `The if ${JSON.stringify(text)} is no condition. Did you mean always?`,
      fixes: replacingIn(code, whole, "always"),
    };

  const steps = writtenSteps(subject).flatMap(namesOfStep);
  const inputs = [step, appliedBy(step, subject.components) ?? []]
    .flat()
    .flatMap(inputsOf)
    .map((input) => input.text);
  const scope = scopeOf(
    steps,
    inputs,
    subject.isPartial,
    subject.kind === "Workflow" && step.type === "apply-component",
  );
  const shapes = shapesOf(text, scope);
  const fault = hyphenFault(code, [...steps, ...inputs]) ?? syntaxRemark(code, shapes, "This if");
  if (fault) return fault;
  const [absence] = absencesIn(text, shapes, scope);
  if (absence) {
    const remark = absenceRemark(code, absence, factOf(absence));
    // Another version of KubeVela may have more in its context.
    return absence.holder?.startsWith("context") ? { ...remark, severity: "warning" } : remark;
  }
  if (shapes.of(shapes.file).some(({ kind }) => kind === "bool" || kind === "any"))
    return idleComparisons(code, shapes)[0] ?? earlyReading(subject, step, code, shapes);
  return {
    location: code.locate(whole),
    message: "This if must give true or false, as status.<step>.succeeded does.",
  };
}

/** The status of a step that need not have ended. KubeVela reads an `if` once, and does not wait for it. */
function earlyReading({ waits }: Subject, step: Step, code: MappedText, shapes: Shapes): Remark | undefined {
  const own = waits.all.find((task) => task.step === step);
  const steps = waits.all.filter((task) => task.step);
  for (const node of referencesIn({ syntax: shapes.file })) {
    if (node.kind === "identifier" || node.target.kind !== "identifier" || node.target.name !== "status")
      continue;
    const [other, ...rivals] = named(pickedName(node) ?? "", steps);
    if (!own || !other || rivals.length > 0 || waits.chain(own, other)) continue;
    const [first] = waits.chain(other, own) ?? [];
    if (first?.reason === "member") continue;
    return {
      location: code.locate(pickedNode(node)),
      severity: "warning",
      message: first
        ? `${other.name} runs after ${step.name}, so it has no result when this if is read.`
        : `${step.name} does not wait for ${other.name}, which may have no result when this if is read. Add it to dependsOn.`,
    };
  }
  return undefined;
}

function scopeOf(
  steps: readonly string[],
  inputs: readonly string[],
  isPartial: boolean,
  hasMoreInputs: boolean,
): Shape {
  const fields = (names: readonly string[], value: string, isOpen: boolean): string =>
    `{${names.map((name) => `${JSON.stringify(name)}: ${value}\n`).join("")}${isOpen ? "..." : ""}}`;
  return shapeOfText(
    `${stepStatus}\nstatus: ${fields(steps, "#Status", isPartial)}\ninputs: ${fields(inputs, "_", isPartial || hasMoreInputs)}\ncontext: {\n${context}\n}\nparameter: _`,
  );
}

function hyphenFault(code: MappedText, names: readonly string[]): Remark | undefined {
  for (const { 1: name = "", index } of code.text.matchAll(/(?<=(?<![\w."])(?:status|inputs))\.([\w-]+)/g)) {
    if (!names.includes(name) || picking(name).startsWith(".")) continue;
    const span = { start: index, end: index + name.length + 1 };
    const message = `In an if, ${name} is not read as one name. Write ${picking(name)}.`;
    return {
      location: code.locate({ ...span, start: index + 1 }),
      message,
      fixes: replacingIn(code, span, picking(name)),
    };
  }
  return undefined;
}

function factOf({ holder, name }: Absence): string {
  if (holder === "status") return `This if reads the status of ${name}, and there is no such step.`;
  if (holder === "inputs") return `This if reads ${name}, which is none of the step's inputs.`;
  return holder === undefined ? `An if cannot read ${name}.` : `${holder} has no field ${name}.`;
}
