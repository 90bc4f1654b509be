import type { MappedText } from "../../../base/mapped-text";
import { memberOf } from "../../../cue/shapes/members";
import { type Declaration, type Shape, unknown } from "../../../cue/shapes/shape";
import { spelledObject } from "../../../vela/analysis/object-kinds";
import { unitsOfDefinition } from "../../../vela/analysis/unit";
import { isCuePath, pathOfKey } from "../../../vela/application/parameter-key";
import { findDefinition } from "../../../vela/application/resolve";
import type { Component, Entry } from "../../../vela/application/spec";
import { appliedBy } from "../../../vela/application/wiring";
import type { DefinitionKind } from "../../../vela/model";
import { textAt } from "../../../vela/read/yaml-form";
import { isHelmExpression } from "../../../yaml/helm";
import { itemsAt } from "../../../yaml/navigate";
import { withNote } from "./examples";
import { absenceRemark, absencesIn, shapesOf, syntaxRemark } from "./expression";
import type { ApplicationRule, Remark } from "./rule";
import { type Subject, writtenSteps } from "./subject";

export const invalidOutput: ApplicationRule = {
  code: "invalid-output",
  severity: "warning",
  summary: "A `valueFrom` names nothing in its step or component.",
  details:
    "The output is then `null`, or the step that deploys the component fails. A component's `valueFrom` reads " +
    "the live `output` and `outputs.<key>`; under a `deploy` step, anything but a plain path is an error. " +
    "A step's reads the fields of its template, where a call's result is under `$returns`.",
  example: withNote(
    "components:\n  - {name: a, type: example, outputs: [{name: text, valueFrom: outptu.spec.text}]}",
  ),

  *check(subject) {
    for (const component of subject.components) {
      const isDeployed = subject.waits.isDeployed(component);
      yield* checkOutputs(component, () => componentScope(subject, component), isDeployed);
    }
    for (const step of writtenSteps(subject)) {
      const component = appliedBy(step, subject.components);
      const isApplier = step.type === "apply-component";
      yield* checkOutputs(step, () =>
        component ? componentScope(subject, component) : isApplier ? unknown : stepScope(subject, step),
      );
    }
  },
};

function* checkOutputs(entry: Entry, scopeOf: () => Shape, isDeployed = false): Generator<Remark> {
  for (const output of itemsAt(entry.nodes[0], "outputs")) {
    const code = textAt(output, "valueFrom");
    const remark = code && (faultOf(code, entry, scopeOf()) ?? (isDeployed && faultUnderDeploy(code)));
    if (remark) yield remark;
  }
}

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
  const [absence] = absencesIn(text, shapes, scope);
  if (broken || absence === undefined) return broken;
  // KubeVela tries again below `$returns`, for the sake of Applications written before 1.10.
  const retried = text.includes("$returns.") ? text : text.replace("output.", () => "output.$returns.");
  const [again] = absencesIn(retried, shapesOf(retried, scope), scope);
  if (again === undefined) return undefined;
  const known =
    again.name === absence.name ? [...new Set([...again.known, ...absence.known])] : absence.known;
  return absenceRemark(
    code,
    { ...absence, known },
    `This valueFrom names nothing: ${absence.holder ?? type} has no field ${absence.name}.`,
  );
}

function templateOf({ environment }: Subject, kind: DefinitionKind, entry: Entry): Shape {
  const definition = findDefinition(environment, kind, entry).value;
  const unit =
    definition && unitsOfDefinition(definition, environment).find(({ role }) => role === "template");
  return unit && unit.syntax.errors.length === 0 ? unit.shapes.of(unit.syntax) : unknown;
}

function stepScope(subject: Subject, step: Entry): Shape {
  return templateOf(subject, "workflow-step", step).map((variant) => ({
    ...variant,
    fields: new Map([...(variant.fields ?? []), field("context", unknown), field("parameter", unknown)]),
  }));
}

/** The objects are live ones, so they have all the fields of their kinds. */
function componentScope(subject: Subject, component: Component): Shape {
  const live = (object: Shape | undefined): Shape =>
    (object && spelledObject(object, subject.environment.kinds)) ?? unknown;
  const own = templateOf(subject, "component", component);
  const templates = [own, ...component.traits.map((trait) => templateOf(subject, "trait", trait))];
  const structs = templates.flatMap((template) => memberOf(template, "outputs")?.shape ?? []);
  const keys = structs.flatMap((struct) =>
    [...(struct.fields?.keys() ?? [])].map((key) => field(key, live(memberOf([struct], key)?.shape))),
  );
  const mayGainTraits =
    subject.isPartial || subject.sites.some(({ isPatch, kind }) => isPatch && kind === "trait");
  const open =
    mayGainTraits ||
    [...templates.flat(), ...structs].some(
      ({ kind, open, patterns }) => kind !== "struct" || open || patterns?.length,
    );
  const fields = [
    field("output", live(memberOf(own, "output")?.shape)),
    field("outputs", [{ kind: "struct", fields: new Map(keys), open }]),
    ...["apply", "context", "parameter"].map((name) => field(name, unknown)),
  ];
  return [{ kind: "struct", fields: new Map(fields) }];
}

function field(name: string, shape: Shape): [string, Declaration[]] {
  return [name, [{ value: () => shape, optional: false, doc: [], conditions: [] }]];
}
