/** Which components the controller sends to which cluster and namespace. Nothing is evaluated here. */
import {
  type JsonObject,
  listAt,
  objectAt,
  sortedEntries,
  stringAt,
  stringsAt,
  valueAt,
  without,
} from "../../base/json";
import { distinct, hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { unknown } from "../../cue/shapes/shape";
import { isHelmExpression } from "../../yaml/helm";
import { terraformShape } from "../analysis/terraform";
import { builtInTypes, internalSteps } from "../built-in";
import type { Application, Catalog } from "../model";
import { inputsOfStep } from "./deferred";
import {
  absentPolicies,
  deployStructure,
  listedPolicies,
  loadedPolicies,
  overridden,
  policyProblems,
  type Replica,
  replicated,
  unreplicated,
  untypedProblems,
} from "./deploy-step";
import { bindEnvironment } from "./env-binding";
import { findDefinition } from "./resolve";
import {
  type Component,
  componentsOf,
  decodingProblems,
  type Entry,
  factsOf,
  invalidApplication,
  locateProperty,
} from "./spec";
import { followsWiring } from "./wiring";
import { allSteps, isSwitchedOff, type Step, workflowOf } from "./workflow";

/** The cluster that KubeVela itself runs on. */
export const hubCluster = "local";

export interface Placement {
  /** Such as `local/prod`, or `{region=eu}/prod`. */
  readonly id: string;
  /** A name, or the labels of clusters that only the hub can list. */
  readonly cluster: string | JsonObject;
  readonly namespace: string;
}

/** One component, sent by one step to one placement. */
export interface Delivery extends Replica {
  readonly step: Step;
  readonly placement: Placement;
  /** The step names the namespace, which then replaces each object's own. */
  readonly forcesNamespace: boolean;
  /** False for a step that names no cluster, and so leaves the objects' cluster label empty. */
  readonly namesCluster: boolean;
}

export interface PlacementPlan {
  /** In the order of the steps. A step that would fail has none. */
  readonly deliveries: readonly Delivery[];
  /** Also those that a step names but sends nothing to. */
  readonly placements: readonly Placement[];
  /** The Application's own namespace on the hub. */
  readonly home: Placement;
  readonly policies: readonly Entry[];
  /** Those written out, sub-steps included. */
  readonly steps: readonly Step[];
  /** False if a step fails, or may deploy what the plan cannot tell. */
  readonly isWhole: boolean;
  /** The components that no step deploys. Only a whole plan names any. */
  readonly unsent: readonly Component[];
  /** Sentences about what the plan cannot tell, or leaves out. */
  readonly notes: readonly string[];
}

/** As a step or a policy writes it: empty where it says nothing. */
type Target = Omit<Placement, "id">;

/** The calls by which a step's template applies components, or gets their objects to apply them itself. */
const applyingCall = /#(Apply(Component|Application|Remaining|EnvBindApp)|Deploy|RenderComponent)/;

export function placementOf(cluster: Placement["cluster"], namespace: string): Placement {
  return {
    id: `${typeof cluster === "string" ? cluster : `{${selectorText(cluster)}}`}/${namespace}`,
    cluster,
    namespace,
  };
}

export function selectorText(labels: JsonObject): string {
  return sortedEntries(labels)
    .map(([key]) => `${key}=${stringAt(labels, key) ?? ""}`)
    .join(",");
}

export function planPlacements(application: Application, catalog: Catalog): Required<Outcome<PlacementPlan>> {
  return new Planner(application, catalog).plan();
}

class Planner {
  private readonly deliveries: Delivery[] = [];
  private readonly placements = new Map<string, Placement>();
  private readonly problems: Problem[] = [];
  private readonly notes: string[] = [];
  /** Every step has been followed to its end. */
  private isFollowed = true;
  private readonly workflow;
  private readonly components;
  private readonly policies;
  private readonly home;

  constructor(
    private readonly application: Application,
    private readonly catalog: Catalog,
  ) {
    this.workflow = workflowOf(application, catalog);
    this.components = componentsOf(application);
    this.policies = loadedPolicies(application, catalog, this.workflow);
    this.home = placementOf(hubCluster, factsOf(application).namespace);
  }

  plan(): Required<Outcome<PlacementPlan>> {
    this.problems.push(...this.workflow.problems);
    for (const step of this.workflow.steps) this.follow(step);
    const { deliveries, home, policies, notes } = this;
    const isSent = ({ name }: Component): boolean =>
      deliveries.some(({ component }) => component.name === name);
    const isWhole = this.isFollowed && this.problems.length === 0;
    const unsent = isWhole ? this.components.filter((each) => !isSent(each)) : [];
    if (unsent.length > 0) notes.push(`No step deploys ${unsent.map(({ name }) => name).join(", ")}.`);
    const steps = allSteps(this.workflow).filter(({ generated }) => !generated);
    const placements = [...this.placements.values()];
    return {
      value: { deliveries, placements, home, policies, steps, isWhole, unsent, notes },
      problems: distinct(this.problems),
    };
  }

  private follow(step: Step): void {
    if (isSwitchedOff(step)) return;
    const condition = step.generated ? undefined : stringAt(step.nodes[0].value, "if")?.trim();
    const before = this.deliveries.length;
    if (this.awaitsProperties(step))
      this.giveUp(`What the step ${step.name} deploys depends on properties that it gets later.`);
    else this.followType(step);
    if (condition && !["always", "true"].includes(condition) && this.deliveries.length > before)
      this.notes.push(`The step ${step.name} runs only if ${condition}.`);
  }

  private followType(step: Step): void {
    const anywhere = [{ cluster: "", namespace: "" }];
    switch (step.type.replace(/@v.*/s, "")) {
      case "step-group":
        return step.subSteps.forEach((subStep) => this.follow(subStep));
      case "deploy":
        return this.deploy(step);
      case "deploy2env":
        return this.deployToEnvironment(step);
      case "apply-component":
        return this.applyComponent(step);
      case "apply-application":
      case "apply-application-in-parallel":
        return this.send(step, anywhere, unreplicated(this.components));
      case "apply-remaining": {
        const exceptions = stringsAt(step.properties, "exceptions");
        return this.send(
          step,
          anywhere,
          unreplicated(this.components.filter(({ name }) => !exceptions.includes(name))),
        );
      }
      default: {
        const template = findDefinition(this.catalog, "workflow-step", step).value?.template;
        // Anyone's own step may load the components, and apply their objects itself.
        const isKnown =
          internalSteps.has(step.type) || (template && builtInTypes["workflow-step"].has(step.type));
        if (step.type === "builtin-apply-component" || applyingCall.test(template?.text ?? ""))
          this.giveUp(`The step ${step.name} applies components in its own way, which is not shown.`);
        else if (!isKnown) this.isFollowed = false;
      }
    }
  }

  /** An input or Helm supplies one of the properties that decide what goes where. */
  private awaitsProperties(step: Step): boolean {
    if (step.generated || !["deploy", "deploy2env"].includes(step.type)) return false;
    const deciding = ["policies", "policy", "env"];
    const values = deciding.flatMap((key) => [
      valueAt(step.properties, key),
      ...listAt(step.properties, key),
    ]);
    return (
      inputsOfStep(step).some(([key]) => deciding.includes(String(key))) ||
      (this.application.form.templated &&
        values.some((each) => typeof each === "string" && isHelmExpression(each)))
    );
  }

  private deploy(step: Step): void {
    const policies = listedPolicies(step, this.policies);
    // Only a step at the top is decoded strictly.
    const isStrict = !step.isSubStep;
    const faults = [
      ...(step.generated ? [] : decodingProblems(step.nodes[0], ["properties"], deployStructure, isStrict)),
      ...parallelismProblems(step),
      ...absentPolicies(step, this.policies, this.application, this.catalog),
      ...policies.flatMap(policyProblems),
    ];
    if (this.fails(faults)) return;

    const skipsTerraform = step.properties?.ignoreTerraformComponent !== false;
    const kept = this.components.filter((component) => !skipsTerraform || !this.isTerraform(component));
    const patched = overridden(kept, policies);
    if (this.fails(untypedProblems(patched, kept))) return;
    const replicas = replicated(patched, policies);
    if (this.fails(replicas.problems)) return;
    const topologies = policies.filter(({ type }) => type === "topology");
    const targets =
      topologies.length > 0 ? topologies.flatMap(targetsOf) : [{ cluster: hubCluster, namespace: "" }];
    this.send(step, targets, replicas.value ?? []);
  }

  private deployToEnvironment(step: Step): void {
    const { value, problems } = bindEnvironment(step, this.policies, this.components);
    if (value === undefined) this.isFollowed = false;
    if (this.fails(problems) || value === undefined) return;
    this.send(
      step,
      [{ cluster: value.cluster || hubCluster, namespace: value.namespace }],
      unreplicated(value.components),
    );
  }

  private applyComponent(step: Step): void {
    const [name, cluster = "", namespace = ""] = ["component", "cluster", "namespace"].map((key) =>
      stringAt(step.properties, key),
    );
    const component = this.components.find((each) => each.name === name);
    if (component) this.send(step, [{ cluster, namespace }], unreplicated([component]));
    else if (!(this.application.form.templated && isHelmExpression(name ?? ""))) {
      const message = name
        ? `There is no component named ${name}.`
        : "This step needs the name of a component.";
      this.problems.push(problem("error", "unknown-name", locateProperty(step, ["component"]), message));
    }
  }

  private send(step: Step, targets: readonly Target[], replicas: readonly Replica[]): void {
    const reached = new Set<string>();
    const sent = replicas.map((each) => ({ ...each, component: asAppliedBy(step, each.component) }));
    for (const { cluster, namespace } of targets) {
      const placement = placementOf(cluster || hubCluster, namespace || this.home.namespace);
      if (reached.has(placement.id)) continue;
      reached.add(placement.id);
      this.placements.set(placement.id, placement);
      const route = { step, placement, forcesNamespace: namespace !== "", namesCluster: cluster !== "" };
      this.deliveries.push(...sent.map((replica) => ({ ...route, ...replica })));
    }
  }

  private isTerraform(component: Component): boolean {
    const definition = findDefinition(this.catalog, "component", component).value;
    return definition !== undefined && terraformShape(definition) !== unknown;
  }

  private giveUp(note: string): void {
    this.notes.push(note);
    this.isFollowed = false;
  }

  private fails(problems: readonly Problem[]): boolean {
    this.problems.push(...problems);
    return hasErrors(problems);
  }
}

function asAppliedBy(step: Step, component: Component): Component {
  if (followsWiring(step) || component.rest.inputs === undefined) return component;
  return { ...component, rest: without(component.rest, [["inputs"]]) };
}

function parallelismProblems(step: Step): Problem[] {
  const { parallelism } = without(step.properties ?? {}, inputsOfStep(step));
  if (typeof parallelism !== "number" || parallelism > 0) return [];
  return [invalidApplication(locateProperty(step, ["parallelism"]), "parallelism must be at least 1.")];
}

/** `clusters` wins, even if empty. The older `clusterSelector` is read only behind a feature gate. */
function targetsOf({ properties }: Entry): Target[] {
  const namespace = stringAt(properties, "namespace") ?? "";
  if (Array.isArray(properties?.clusters))
    return stringsAt(properties, "clusters").map((cluster) => ({ cluster, namespace }));
  return [{ cluster: objectAt(properties, "clusterLabelSelector") ?? hubCluster, namespace }];
}
