/** The `outputs` of components and steps, each with what its `valueFrom` can read. */
import type { MappedText } from "../../../base/mapped-text";
import { memberOf } from "../../../cue/shapes/members";
import { type Declaration, lazily, type Member, type Shape, unknown } from "../../../cue/shapes/shape";
import { spelledObject } from "../../../vela/analysis/object-kinds";
import { unitsOfDefinition } from "../../../vela/analysis/unit";
import { findDefinition } from "../../../vela/application/resolve";
import type { Component, Entry } from "../../../vela/application/spec";
import { appliedBy } from "../../../vela/application/wiring";
import type { DefinitionKind } from "../../../vela/model";
import { textAt } from "../../../vela/read/yaml-form";
import { itemsAt } from "../../../yaml/navigate";
import { type Subject, writtenSteps } from "./subject";

export interface Output {
  readonly entry: Entry;
  readonly name?: string;
  readonly valueFrom: MappedText;
  /** The struct whose fields `valueFrom` can name. */
  readonly scope: () => Shape;
  /** A `deploy` step reads it. */
  readonly isDeployed: boolean;
}

export function outputsIn(subject: Subject): Output[] {
  const { components, waits } = subject;
  return [
    ...components.flatMap((each) =>
      outputsOf(each, () => componentScope(subject, each), waits.isDeployed(each)),
    ),
    ...writtenSteps(subject).flatMap((step) =>
      outputsOf(step, () => {
        const component = appliedBy(step, components);
        if (component) return componentScope(subject, component);
        return step.type === "apply-component" ? unknown : stepScope(subject, step);
      }),
    ),
  ];
}

function outputsOf(entry: Entry, scopeOf: () => Shape, isDeployed = false): Output[] {
  const scope = lazily(scopeOf);
  return itemsAt(entry.nodes[0], "outputs").flatMap((output) => {
    const valueFrom = textAt(output, "valueFrom");
    return valueFrom ? [{ entry, name: textAt(output, "name")?.text, valueFrom, scope, isDeployed }] : [];
  });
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
    fields: new Map([...(variant.fields ?? []), field("context", unknown), parameterOf([variant])]),
  }));
}

function parameterOf(template: Shape): [string, Declaration[]] {
  const declared = memberOf(template, "parameter");
  return field("parameter", declared?.shape ?? unknown, declared);
}

/** The objects are live ones, so they have all the fields of their kinds. */
function componentScope(subject: Subject, component: Component): Shape {
  const live = (holder: Shape, name: string): [string, Declaration[]] => {
    const declared = memberOf(holder, name);
    const object = declared && spelledObject(declared.shape, subject.environment.kinds);
    return field(name, object ?? unknown, declared);
  };
  const own = templateOf(subject, "component", component);
  const templates = [own, ...component.traits.map((trait) => templateOf(subject, "trait", trait))];
  const structs = templates.flatMap((template) => memberOf(template, "outputs")?.shape ?? []);
  const keys = structs.flatMap((struct) =>
    [...(struct.fields?.keys() ?? [])].map((key) => live([struct], key)),
  );
  const mayGainTraits =
    subject.isPartial || subject.sites.some(({ isPatch, kind }) => isPatch && kind === "trait");
  const open =
    mayGainTraits ||
    [...templates.flat(), ...structs].some(
      ({ kind, open, patterns }) => kind !== "struct" || open || patterns?.length,
    );
  const fields = [
    live(own, "output"),
    field("outputs", [{ kind: "struct", fields: new Map(keys), open }], memberOf(own, "outputs")),
    ...["apply", "context", "parameter"].map((name) => field(name, unknown)),
  ];
  return [{ kind: "struct", fields: new Map(fields) }];
}

/** It stands where `declared` does, so that navigation leads there. */
function field(name: string, shape: Shape, declared?: Member): [string, Declaration[]] {
  const plain: Declaration = { value: () => shape, optional: false, doc: [], conditions: [] };
  return [
    name,
    declared?.declarations.map(({ syntax, source }) => ({ ...plain, syntax, source })) ?? [plain],
  ];
}
