/** What each cluster and namespace get from an Application, as data and as commented YAML. */
import type { JsonObject } from "../base/json";
import type { Outcome } from "../base/problem";
import { type Placement, selectorText } from "../vela/application/placements";
import type { Application } from "../vela/model";
import { selectedCluster } from "../vela/render/dispatch";
import {
  type PlacedGroup,
  type RenderedPlacement,
  type RenderedPlacements,
  renderPlacements,
} from "../vela/render/placements";
import type { Core } from "./core";
import { groupDocuments } from "./render";
import { type Answer, comment, documents, notes } from "./text";

export async function placements(
  { evaluator, environment }: Core,
  application: Application,
): Promise<Outcome<Answer>> {
  const { value, problems } = await renderPlacements(evaluator, environment, application);
  if (value === undefined) return { problems };
  const data = value.placements.map((placement) => placementData(placement, value.notes));
  return { value: { data, text: placementsText(application, value), partial: !value.complete }, problems };
}

export function placementsText(application: Application, rendered: RenderedPlacements): string {
  const body =
    rendered.placements.length > 0
      ? documents(rendered.placements.map((placement) => placementText(application, placement)))
      : notes(`The Application ${application.name} has no placements.`);
  return notes(...rendered.notes) + body;
}

export function placementText({ name }: Application, placement: RenderedPlacement): string {
  const heading =
    comment(`Application ${name} on ${describePlacement(placement)}`) + notes(...placementNotes(placement));
  const parts = placement.groups.flatMap((group) => groupDocuments(groupTitle(group), group));
  return heading + (parts.length > 0 ? comment("") + documents(parts) : comment("It gets no objects."));
}

export function describePlacement({ cluster, namespace }: Placement): string {
  if (typeof cluster === "string") return `cluster ${cluster}, namespace ${namespace}`;
  const labels = selectorText(cluster);
  return `every cluster${labels && ` labelled ${labels}`}, namespace ${namespace}`;
}

/** The names of the steps that send something there. */
export function stepsOf({ groups }: RenderedPlacement): string[] {
  return [...new Set(groups.flatMap(({ delivery }) => delivery?.step.name ?? []))];
}

function placementNotes({ cluster }: Placement): string[] {
  if (typeof cluster === "string") return [];
  return [
    `Only the hub knows which clusters those are. Here ${selectedCluster} stands for the name of each.`,
  ];
}

function groupTitle({ kind, name, delivery }: PlacedGroup): string {
  const replica = delivery?.replicaKey ? `, replica ${delivery.replicaKey}` : "";
  return `${kind === "policy" ? "Policy" : "Component"} ${name}${replica}`;
}

function placementData(placement: RenderedPlacement, general: readonly string[]): JsonObject {
  const { id, cluster, namespace, groups } = placement;
  const all = [...general, ...placementNotes(placement), ...groups.flatMap(({ unknowns }) => unknowns)];
  return {
    id,
    cluster: typeof cluster === "string" ? cluster : null,
    clusterLabelSelector: typeof cluster === "string" ? null : cluster,
    namespace,
    steps: stepsOf(placement),
    notes: [...new Set(all)],
    resources: groups.flatMap(({ objects }) => objects.map(({ resource }) => resource)),
  };
}
