/** What each cluster and namespace get from the controller, once the workflow has run. */
import { isDeepStrictEqual } from "node:util";
import { stringAt } from "../../base/json";
import { distinct, hasErrors, type Outcome } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import { componentsJson } from "../application/components-json";
import { type Delivery, type Placement, planPlacements } from "../application/placements";
import { withOneOffer } from "../application/resolve";
import { type Component, componentsOf } from "../application/spec";
import type { Step } from "../application/workflow";
import { type Context, contextOf } from "../context";
import type { Application, Catalog } from "../model";
import { followsDefinitions } from "../revision";
import type { RenderedObject } from "./component";
import {
  clusterName,
  dispatchComponent,
  type Dispatched,
  dispatchPolicy,
  identityOf,
  trackingKeyOf,
} from "./dispatch";
import { type Group, Renderer, type TraitStop, whyUnreadable } from "./renderer";
import { assumedCluster } from "./sample-context";

export interface RenderedPlacements {
  readonly placements: readonly RenderedPlacement[];
  /** Sentences about the workflow as a whole. */
  readonly notes: readonly string[];
  /** False if KubeVela would fail, or a definition is not at hand. */
  readonly complete: boolean;
  /** Each component whose trait fails, as it is before that trait. */
  readonly remains: readonly Group[];
}

export interface RenderedPlacement extends Placement {
  readonly groups: readonly PlacedGroup[];
}

/** Its objects are those that end up in one placement, as the controller applies them. */
export interface PlacedGroup extends Group {
  /** A policy has none. */
  readonly delivery?: Delivery;
  /** Those that are left out of `objects`, because a later one takes their place. */
  readonly replaced?: readonly RenderedObject[];
}

export interface PlacementOptions {
  /** Needs a `placement`, and then nothing is rendered for the others. */
  readonly stop?: TraitStop;
  readonly placement?: string;
  /** The fields of `context` that a cluster has told, such as `clusterVersion`. */
  readonly known?: Context;
}

export async function renderPlacements(
  evaluator: Evaluator,
  catalog: Catalog,
  application: Application,
  { stop, placement, known }: PlacementOptions = {},
): Promise<Outcome<RenderedPlacements>> {
  const unreadable = whyUnreadable(application);
  if (unreadable) return { problems: unreadable };
  const { value: plan, problems } = planPlacements(application, catalog);
  const renderer = new Renderer(evaluator, catalog, application, stop);
  const ledger = new Ledger(plan.placements);

  // Templates see the components as written, and a policy sees none of their objects.
  const written = componentsOf(application);
  const shared = { ...assumedCluster, ...known, components: componentsJson(written) };
  for (const policy of plan.policies) {
    for (const group of await renderer.renderPolicy(policy, "", { ...shared, artifacts: "{}" }))
      ledger.apply(group, dispatchPolicy(group, plan.home), plan.home);
  }
  const updatesItself = followsDefinitions(application.form.node.value);
  for (const delivery of plan.deliveries) {
    const { component, replicaKey, step, placement: target } = delivery;
    if (stop && target.id !== placement) continue;
    const context = {
      ...shared,
      ...contextOf({ cluster: clusterName(target), namespace: target.namespace, replicaKey }),
    };
    for (const rendered of await renderer.renderComponent(component, ` on ${target.id}`, context, [step])) {
      const group = { ...rendered, delivery };
      const objects = dispatchComponent(group, delivery, plan.home);
      const insists = step.type !== "deploy" && (updatesItself || isPatched(component, written));
      // One component's whole output is wanted, wherever it goes.
      if (stop) ledger.list(group, objects, target);
      else if (insists || !ledger.hasFromEarlierStep(objects, step)) ledger.apply(group, objects, target);
      else
        ledger.list(
          withNote(group, `The step ${step.name} finds these objects in place, and leaves them as they are.`),
          [],
          target,
        );
    }
  }
  renderer.requireDefinitions(plan.policies, plan.steps);
  return {
    value: {
      placements: ledger.placements(),
      notes: plan.notes,
      complete: renderer.complete && !hasErrors(problems),
      remains: renderer.remains,
    },
    problems: withOneOffer(distinct([...application.form.problems, ...problems, ...renderer.problems])),
  };
}

/** The controller applies what is in place again only if its type or properties differ from those written. */
function isPatched({ name, type, properties = {} }: Component, written: readonly Component[]): boolean {
  const original = written.find((each) => each.name === name);
  return original?.type !== type || !isDeepStrictEqual(original.properties ?? {}, properties);
}

function withNote(group: PlacedGroup, note: string): PlacedGroup {
  return { ...group, unknowns: [...group.unknowns, note] };
}

interface Row {
  readonly placement: Placement;
  group: PlacedGroup;
}

/** Who applied which object last. */
class Ledger {
  private readonly rows: Row[] = [];
  private readonly applied = new Map<string, Dispatched & { row: Row }>();
  /** The first step that applied each. */
  private readonly tracked = new Map<string, Step | undefined>();

  constructor(private readonly planned: readonly Placement[]) {}

  hasFromEarlierStep(objects: readonly Dispatched[], step: Step): boolean {
    const isTracked = (each: Dispatched): boolean => (this.tracked.get(trackingKeyOf(each)) ?? step) !== step;
    return objects.length > 0 && objects.every(isTracked);
  }

  list(group: PlacedGroup, objects: readonly Dispatched[], placement: Placement): Row {
    const row = { placement, group: { ...group, objects: objects.map(({ object }) => object) } };
    this.rows.push(row);
    return row;
  }

  apply(group: PlacedGroup, objects: readonly Dispatched[], target: Placement): void {
    const placements = new Map(
      [target, ...objects.map((each) => each.placement)].map((each) => [each.id, each]),
    );
    for (const [id, placement] of placements) {
      const arriving = objects.filter((each) => each.placement.id === id);
      const row = this.list(group, arriving, placement);
      for (const each of arriving) {
        const earlier = this.applied.get(identityOf(each));
        if (earlier) this.replace(earlier, each, row);
        this.applied.set(identityOf(each), { ...each, row });
        if (!this.tracked.has(trackingKeyOf(each)))
          this.tracked.set(trackingKeyOf(each), group.delivery?.step);
      }
    }
  }

  placements(): RenderedPlacement[] {
    const all = [...this.planned, ...this.rows.map(({ placement }) => placement)];
    return [...new Map(all.map((each) => [each.id, each])).values()].map((placement) => ({
      ...placement,
      groups: this.rows.filter((row) => row.placement.id === placement.id).map(({ group }) => group),
    }));
  }

  private replace({ row, object }: Dispatched & { row: Row }, later: Dispatched, by: Row): void {
    const subject = `The ${stringAt(object.resource, "kind")} ${stringAt(object.resource, "metadata", "name")}`;
    const step = by.group.delivery?.step;
    const isRace =
      row.group.delivery?.step === step && !isDeepStrictEqual(object.resource, later.object.resource);
    const note = isRace
      ? `${subject} is made more than once in this step. Any one may win; the last is shown.`
      : `${subject} is applied again${step ? ` by the step ${step.name}` : ""}, and shown there.`;
    row.group = {
      ...withNote(row.group, note),
      objects: row.group.objects.filter((each) => each !== object),
      replaced: [...(row.group.replaced ?? []), object],
    };
  }
}
