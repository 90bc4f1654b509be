/** The steps that the controller runs: those written out, those of a Workflow resource, or those it makes up. */
import { type JsonObject, stringAt, stringsAt, valueAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { itemsAt, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { referenceType } from "../built-in";
import type { Application, Catalog } from "../model";
import { whyOutOfReach } from "./namespaces";
import { componentsOf, type Entry, entryOf, invalidApplication, policiesOf } from "./spec";

export type Mode = "DAG" | "StepByStep";

export interface Workflow {
  readonly origin: "explicit" | "referenced" | "generated";
  readonly mode: Mode;
  readonly steps: readonly Step[];
  /** What is wrong with `workflow.ref`. There are no steps then. */
  readonly problems: readonly Problem[];
}

/** A generated step's node is the component, policy or environment that it is made from. */
export interface Step extends Entry {
  readonly generated: boolean;
  /** Its own. `apply-component` also waits for its component's. */
  readonly dependsOn: readonly string[];
  readonly subSteps: readonly Step[];
  readonly isSubStep?: boolean;
  /** Of its sub-steps. */
  readonly mode: Mode;
}

export function workflowOf(application: Application, catalog: Catalog): Workflow {
  const own = nodeAt(application.form.node, "spec", "workflow");
  const { value: holder, problems } = holderOfSteps(own, application, catalog);
  const modes = valueAt(own?.value, "mode") ?? valueAt(holder?.value, "mode");
  const mode = modeOf(stringAt(modes, "steps"), own?.value ? "StepByStep" : "DAG");
  const subMode = modeOf(stringAt(modes, "subSteps"), "DAG");
  const steps = stepsUnder(holder, subMode);
  if (steps.length === 0 && problems.length === 0)
    return { origin: "generated", mode, steps: generatedSteps(application), problems };
  return { origin: stringAt(own?.value, "ref") ? "referenced" : "explicit", mode, steps, problems };
}

/** A Workflow resource, as an Application that sets no mode of its own would run it. */
export function workflowOfResource(node: YamlNode): Workflow {
  const mode = modeOf(stringAt(node.value, "mode", "steps"), "StepByStep");
  const subMode = modeOf(stringAt(node.value, "mode", "subSteps"), "DAG");
  return { origin: "explicit", mode, steps: stepsUnder(node, subMode), problems: [] };
}

/** The webhook names a step that has no name by its place. */
export function stepsUnder(holder: YamlNode | undefined, subMode: Mode = "DAG"): Step[] {
  return itemsAt(holder, "steps").map((node, index) => writtenStep(node, `step-${index}`, subMode));
}

/** Each step, followed by its sub-steps. */
export function allSteps({ steps }: Pick<Workflow, "steps">): Step[] {
  return steps.flatMap((step) => [step, ...step.subSteps]);
}

export function isSwitchedOff({ generated, nodes }: Step): boolean {
  return !generated && stringAt(nodes[0].value, "if")?.trim() === "false";
}

function holderOfSteps(
  own: YamlNode | undefined,
  application: Application,
  catalog: Catalog,
): { value?: YamlNode; problems: Problem[] } {
  const reference = stringAt(own?.value, "ref");
  if (!own || !reference) return { value: own, problems: [] };

  const place = locateValue(own, ["ref"]);
  if (Array.isArray(valueAt(own.value, "steps")))
    return { problems: [invalidApplication(place, "A workflow cannot have both ref and steps.")] };
  const resource = catalog.findReferable("Workflow", reference, application.location);
  if (resource) return { value: resource.node, problems: [] };
  const message =
    whyOutOfReach("Workflow", reference, application, catalog) ??
    `There is no Workflow named ${reference} among the files at hand.`;
  return { problems: [problem("error", "unknown-workflow", place, message)] };
}

function modeOf(text: string | undefined, otherwise: Mode): Mode {
  return text === "DAG" || text === "StepByStep" ? text : otherwise;
}

function writtenStep(node: YamlNode, place: string, subMode: Mode): Step {
  const entry = entryOf(node);
  return {
    ...entry,
    name: entry.name || place,
    generated: false,
    dependsOn: stringsAt(node.value, "dependsOn"),
    subSteps: itemsAt(node, "subSteps").map((sub, index) => ({
      ...writtenStep(sub, `${place}-${index}`, subMode),
      isSubStep: true,
    })),
    mode: modeOf(stringAt(node.value, "mode"), subMode),
  };
}

/** The first kind of step that gives any wins. */
function generatedSteps(application: Application): Step[] {
  const components = componentsOf(application);
  const policies = policiesOf(application);
  const ofType = (type: string): Entry[] => policies.filter((policy) => policy.type === type);
  const overrides = ofType("override").map(({ name }) => name);

  const toTopologies = ofType("topology").map(({ name, nodes }) =>
    generatedStep(`deploy-${name}`, "deploy", { policies: [...overrides, name] }, nodes[0]),
  );
  if (toTopologies.length > 0) return toTopologies;

  const cause = ofType("override")[0] ?? components.find(({ type }) => type === referenceType);
  if (cause) return [generatedStep("deploy", "deploy", { policies: overrides }, cause.nodes[0])];

  const toEnvironments = ofType("env-binding").flatMap(({ name: policy, nodes }) =>
    itemsAt(nodes[0], "properties", "envs").map((node) => {
      const env = stringAt(node.value, "name") ?? "";
      return generatedStep(`deploy-${policy}-${env}`, "deploy2env", { policy, env }, node);
    }),
  );
  if (toEnvironments.length > 0) return toEnvironments;

  return components.map(({ name, nodes, rest }) => ({
    ...generatedStep(name, "apply-component", { component: name }, nodes[0]),
    dependsOn: stringsAt(rest, "dependsOn"),
  }));
}

function generatedStep(name: string, type: string, properties: JsonObject, node: YamlNode): Step {
  return { name, type, properties, nodes: [node], generated: true, dependsOn: [], subSteps: [], mode: "DAG" };
}
