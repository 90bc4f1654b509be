/** What a workflow does, as tasks that wait for each other: its steps, and the components within a `deploy`. */
import { type Json, listAt, stringAt, stringsAt } from "../../base/json";
import type { Location } from "../../base/span";
import { applyOverride } from "../../vela/application/override";
import { type Component, componentsOf, type Entry, entryOf, policiesOf } from "../../vela/application/spec";
import type { Mode, Step } from "../../vela/application/workflow";
import type { Application, Catalog } from "../../vela/model";
import { locateKey, locateValue, nodeAt } from "../../yaml/navigate";
import { itemsAt } from "../../vela/read/yaml-form";
import type { YamlNode } from "../../yaml/node";

export interface Task {
  readonly kind: "step" | "component";
  readonly name: string;
  readonly detail: readonly string[];
  /** Why it cannot run. */
  readonly fault?: string;
  readonly location: Location;
  readonly dependsOn: readonly Mention[];
  readonly inputs: readonly Mention[];
  readonly outputs: readonly string[];
  readonly members: readonly Task[];
  /** Of its members. */
  readonly mode: Mode;
}

export interface Mention {
  readonly name: string;
  readonly location: Location;
}

/** An input's `from` is the name of an output, or a path into one. */
export function reads({ name }: Mention, output: string): boolean {
  return name === output || name.startsWith(`${output}.`);
}

/** A Workflow resource alone has no Application. */
export function tasksOf(steps: readonly Step[], catalog: Catalog, application?: Application): Task[] {
  const components = application ? componentsOf(application) : [];

  function taskOf(step: Step): Task {
    const [node] = step.nodes;
    const written = step.generated ? undefined : node;
    const wanted = step.type === "apply-component" ? stringAt(step.properties, "component") : undefined;
    const applied = components.find(({ name }) => name === wanted);
    const isMissing = application !== undefined && wanted !== undefined && applied === undefined;
    const deployed = application && step.type === "deploy" ? deployedBy(step, application, catalog) : [];
    return {
      kind: "step",
      name: step.name,
      detail: detailOf(step, written?.value),
      fault: isMissing ? `There is no component ${wanted}.` : undefined,
      location: locationOf(node),
      // The controller adds a component's wiring to its step's, and so takes the names in it for those of steps.
      ...wiringOf([written, applied?.nodes[0]].filter((each) => each !== undefined)),
      members: step.subSteps.length > 0 ? step.subSteps.map(taskOf) : componentTasks(deployed, components),
      mode: step.subSteps.length > 0 ? step.mode : "DAG",
    };
  }
  return steps.map(taskOf);
}

function detailOf({ type, properties, subSteps, mode }: Step, written: Json | undefined): string[] {
  const lines = {
    alias: stringAt(written, "meta", "alias"),
    component: written && type === "apply-component" && stringAt(properties, "component"),
    policies: type === "deploy" && stringsAt(properties, "policies").join(", "),
    env: type === "deploy2env" && stringAt(properties, "env"),
    if: stringAt(written, "if"),
    timeout: stringAt(written, "timeout"),
  };
  return [
    subSteps.length > 0 ? `${type} · ${mode}` : type || "no type",
    ...Object.entries(lines).flatMap(([key, text]) =>
      typeof text === "string" && text ? `${key}: ${text}` : [],
    ),
  ];
}

function deployedBy(step: Step, application: Application, catalog: Catalog): Component[] {
  const own = policiesOf(application);
  const policyNamed = (name: string): Entry[] => {
    const resource = catalog.findReferable("Policy", name, application.location.uri);
    const found = own.find((each) => each.name === name) ?? (resource && entryOf(resource.node));
    return found?.type === "override" ? [found] : [];
  };
  return stringsAt(step.properties, "policies")
    .flatMap(policyNamed)
    .reduce((components, policy) => applyOverride(components, policy), componentsOf(application));
}

/** They are worth drawing only if one waits for another. What a selector leaves out is not drawn as a fault. */
function componentTasks(deployed: readonly Component[], all: readonly Component[]): Task[] {
  const absent = all.filter(({ name }) => !deployed.some((each) => each.name === name));
  const absentOutputs = wiringOf(absent.map(({ nodes }) => nodes[0])).outputs;
  const tasks = deployed.map(({ name, type, nodes: [node] }): Task => {
    const { dependsOn, inputs, outputs } = wiringOf([node]);
    return {
      kind: "component",
      name,
      detail: [`component · ${type}`],
      location: locationOf(node),
      dependsOn: dependsOn.filter((wanted) => !absent.some((each) => each.name === wanted.name)),
      inputs: inputs.filter((wanted) => !absentOutputs.some((output) => reads(wanted, output))),
      outputs,
      members: [],
      mode: "DAG",
    };
  });
  return tasks.some(({ dependsOn, inputs }) => dependsOn.length + inputs.length > 0) ? tasks : [];
}

function wiringOf(nodes: readonly YamlNode[]): Pick<Task, "dependsOn" | "inputs" | "outputs"> {
  const mention = (node: YamlNode | undefined): Mention[] =>
    typeof node?.value === "string" && node.value !== ""
      ? [{ name: node.value, location: node.location }]
      : [];
  return {
    dependsOn: nodes.flatMap((node) => itemsAt(node, "dependsOn")).flatMap(mention),
    inputs: nodes
      .flatMap((node) => itemsAt(node, "inputs"))
      .flatMap((input) => mention(nodeAt(input, "from"))),
    outputs: nodes
      .flatMap(({ value }) => listAt(value, "outputs"))
      .flatMap((each) => stringAt(each, "name") ?? []),
  };
}

function locationOf(node: YamlNode): Location {
  return nodeAt(node, "name") ? locateValue(node, ["name"]) : locateKey(node, []);
}
