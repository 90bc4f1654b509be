/** What can be done with each part of an Application. */
import type { ResourceSummary } from "../../../server/src/protocol";
import type { Subject } from "./subject";

export type Part = Omit<Subject, "target">;

/** The words of a tree item's `contextValue`, which menus and the panel's buttons go by. */
export function abilitiesOf({ application, component, trait, resource, step }: Part): string[] {
  const pods = (resources: readonly ResourceSummary[]): string[] =>
    resources.some(hasPods) ? ["hasPods"] : [];
  const workflow = application.actions.map((action) => `can-${action}`);
  if (resource) return [isPod(resource) ? "pod" : "resource", ...pods([resource])];
  if (trait) return ["trait"];
  if (component) return ["component", ...pods(component.resources)];
  if (step)
    return ["step", ...(step.health === "suspended" ? workflow.filter((word) => word === "can-resume") : [])];
  const resources = [application, ...application.components].flatMap((each) => each.resources);
  return ["application", ...workflow, ...pods(resources)];
}

export function isPod({ apiVersion, kind }: ResourceSummary): boolean {
  return apiVersion === "v1" && kind === "Pod";
}

const podOwners = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob"];

/** Pods are listed only for an Application in focus, so the kind must tell too. */
function hasPods(resource: ResourceSummary): boolean {
  if (resource.health === "unreachable") return false;
  return isPod(resource) || podOwners.includes(resource.kind) || resource.children.some(hasPods);
}
