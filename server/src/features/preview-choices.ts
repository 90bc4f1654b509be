/** The placements and traits that an Application's previews can be narrowed to. */
import type { Span } from "../base/span";
import { guarded } from "../cue/engine/evaluator";
import type { PlacementChoice } from "../protocol";
import {
  type Delivery,
  type Placement,
  type PlacementPlan,
  planPlacements,
} from "../vela/application/placements";
import { type Component, componentsOf, entryOf } from "../vela/application/spec";
import type { Application } from "../vela/model";
import { contextFieldsNamed } from "../vela/reads";
import { renderPlacements } from "../vela/render/placements";
import { entryAt, itemsAt, locateKey, nodeAt } from "../yaml/navigate";
import type { Core } from "./core";
import { describePlacement, stepsOf } from "./placements";
import { templatesUsedBy } from "./used-definitions";

export interface Choices {
  readonly span: Span;
  /** The line that the placements are offered on. */
  readonly anchor: Span;
  readonly placements: PlacementChoice[];
  readonly components: readonly ComponentTraits[];
}

export interface ComponentTraits {
  readonly name: string;
  readonly span: Span;
  /** The line that the traits are offered on. */
  readonly anchor: Span;
  /** The traits that are written under the component. */
  readonly written: readonly { type: string; span: Span }[];
  /** One for each placement, since a policy may change them. */
  readonly variants: { placement?: string; traits: string[] }[];
}

export async function choicesOf(core: Core, application: Application): Promise<Choices> {
  const { node } = application.form;
  const { value: plan } = planPlacements(application, core.environment);
  const all = [...componentsOf(application), ...plan.deliveries.map(({ component }) => component)];
  const components = all.filter(({ name }, index) => all.findIndex((each) => each.name === name) === index);
  const cause = ["policies", "workflow"].find((key) => entryAt(node, "spec", key)) ?? "components";
  const readsCluster = templatesUsedBy(application, core.environment).some((text) =>
    contextFieldsNamed(text).has("cluster"),
  );
  return {
    span: node.location.span,
    anchor: locateKey(node, ["spec", cause]).span,
    placements: await placementChoices(core, application, plan),
    components: components.map((component) => traitsOf(component, application, plan, readsCluster)),
  };
}

/** A trait or a custom policy may add the hub to the plan's placements, and only rendering tells. */
async function placementChoices(
  { evaluator, environment }: Core,
  application: Application,
  plan: PlacementPlan,
): Promise<PlacementChoice[]> {
  const choice = (placement: Placement, steps: readonly string[]): PlacementChoice => ({
    id: placement.id,
    description: describePlacement(placement),
    steps: [...new Set(steps)],
  });
  const { value } = plan.placements.every(({ id }) => id === plan.home.id)
    ? {}
    : await guarded(application.location, () => renderPlacements(evaluator, environment, application));
  const planned = plan.placements.map((placement) =>
    choice(
      placement,
      plan.deliveries.filter((each) => each.placement.id === placement.id).map(({ step }) => step.name),
    ),
  );
  const added = value?.placements.slice(planned.length) ?? [];
  return [...planned, ...added.map((placement) => choice(placement, stepsOf(placement)))];
}

function traitsOf(
  component: Component,
  { location, form }: Application,
  { deliveries, home }: PlacementPlan,
  readsCluster: boolean,
): ComponentTraits {
  const [node] = component.nodes;
  const sent = deliveries.filter((each) => each.component.name === component.name);
  const isAsWritten = ({ component: { nodes }, placement, replicaKey }: Delivery): boolean =>
    !readsCluster && placement.id === home.id && nodes.length === 1 && nodes[0] === node && replicaKey === "";
  const types = ({ traits }: Component): string[] => traits.map(({ type }) => type);
  const variants = sent.every(isAsWritten)
    ? [{ traits: types(component) }]
    : sent
        .filter(
          ({ placement }, index) => sent.findIndex((each) => each.placement.id === placement.id) === index,
        )
        .map((each) => ({ placement: each.placement.id, traits: types(each.component) }));
  // A Policy resource in another file may add a component.
  const here =
    node.location.uri === location.uri ? node : (nodeAt(form.node, "spec", "workflow") ?? form.node);
  return {
    name: component.name,
    span: here.location.span,
    anchor: locateKey(here, ["traits"]).span,
    written: itemsAt(here, "traits").map((item) => ({ type: entryOf(item).type, span: item.location.span })),
    variants,
  };
}
