/** An Application's health now: the controller's account of its workflow, and the live objects' of the rest. */
import { stringAt, valueAt } from "../../base/json";
import type { Evaluator } from "../../cue/engine/evaluator";
import type { ApplicationSummary, ComponentSummary, Health, PlaceSummary, Verdict } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Resource } from "../../vela/model";
import { quote, runOf, summarize } from "../summary";
import { hasSucceeded, isSettled, namedByPlace } from "../summary-components";
import { publishVersionPath } from "../switches";
import { observeComponent, type Setting } from "./components";
import { type Inventory, inventoryOf, type Member } from "./inventory";
import type { Reader } from "./reader";
import { summarizeResource } from "./resources";
import { RunningVersion } from "./version";

/** `inDepth` adds pods and events. */
export async function observe(
  application: Resource,
  reader: Reader,
  evaluator: Evaluator,
  inDepth: boolean,
): Promise<ApplicationSummary> {
  if (stringAt(application.status, "latestRevision", "name") === undefined) return summarize(application);
  const run = runOf(application);
  const version = run === undefined ? undefined : new RunningVersion(application, reader);
  const inventory = inventoryOf(application, run, reader);
  const undeployed = whyUndeployed(application, version, inventory);
  const reported = summarize(undeployed ? { ...application, spec: version?.spec ?? {} } : application);

  const details = inDepth ? reader : undefined;
  const setting: Setting = {
    evaluator,
    appName: reported.name,
    revision: reported.revision,
    version,
    isSettled: isSettled(run),
    unfinished: hasSucceeded(run) ? undefined : inventory,
    ownerless: inventory.current.filter(({ component }) => component === undefined),
    inDepth: details,
  };
  const components: ComponentSummary[] = [];
  const claimed = new Set<Member>();
  for (const [component, members] of withMembers(reported.components, inventory.current)) {
    components.push(await observeComponent(component, members, setting));
    for (const member of members) claimed.add(member);
  }
  const unclaimed = inventory.current.filter((member) => !claimed.has(member));
  const named = namedByPlace(components);
  const verdict = verdictOf(reported, named);
  return {
    ...reported,
    ...verdict,
    ...(undeployed && verdict.health === "healthy" && { health: "undeployed", message: undeployed }),
    controller:
      verdict.health !== reported.health && reported.health !== "unknown"
        ? { health: reported.health, message: reported.message }
        : undefined,
    warning:
      [
        reported.warning,
        whyUnconfirmed(application, version),
        whyUnseen(inventory),
        whyGone(unclaimed),
        whyAiling(verdict, named),
        components.find(({ warning }) => warning)?.warning,
      ]
        .filter(Boolean)
        .join(" ") || undefined,
    undeployed,
    components,
    places: placesOf(components),
    resources: unclaimed.map((member) => summarizeResource(member, details)),
    oldRevisions: [...inventory.old].map(([revision, members]) => ({
      revision,
      resources: members.map((member) => summarizeResource(member, details)),
    })),
  };
}

/** No health policy covers what a step or a policy has made, and a Job among those may go when it is done. */
function whyGone(members: readonly Member[]): string | undefined {
  const gone = members.find(({ kind, object, isKnown }) => isKnown && !object && kind !== "Job");
  return gone && `The ${gone.kind} ${gone.name} does not exist.`;
}

/** A workflow can stand still for days, and its message says nothing of what runs meanwhile. */
function whyAiling({ health }: Verdict, components: readonly ComponentSummary[]): string | undefined {
  const worst = worstOf(components);
  const standsStill = health === "suspended" || health === "terminated" || health === "failed";
  return standsStill && worst.health === "unhealthy" ? worst.message : undefined;
}

function whyUnconfirmed(application: Resource, version: RunningVersion | undefined): string | undefined {
  const mayBeIgnored =
    stringAt(application, ...publishVersionPath) && valueAt(application, "metadata", "generation") !== 1;
  return mayBeIgnored && version?.isForbidden
    ? "Its revision may not be read, so an edit that its publishVersion keeps from being deployed would not show."
    : undefined;
}

function whyUnseen({ current }: Inventory): string | undefined {
  // Without trackers or labels, any of them may be a workload.
  const suspects = current.some(({ isWorkload }) => isWorkload)
    ? current.filter(({ isWorkload }) => isWorkload)
    : current;
  const hidden = suspects.find(({ failure }) => failure?.kind === "forbidden");
  return hidden && `The health of ${hidden.name} is only the controller's view. ${hidden.failure?.message}`;
}

/** The controller stores an edit under an unchanged `publishVersion`, and its status does not say that it ignores it. */
function whyUndeployed(
  application: Resource,
  version: RunningVersion | undefined,
  { trackedGeneration }: Inventory,
): string | undefined {
  const published = stringAt(application, ...publishVersionPath);
  const isTracked = trackedGeneration === valueAt(application, "metadata", "generation");
  if (!published || isTracked || !version?.isSuperseded) return undefined;
  return `The last edit is not deployed, because app.oam.dev/publishVersion is still "${published}"`;
}

/** After a rollback the controller reports no component, and only the objects tell where each one runs. */
function withMembers(
  components: readonly ComponentSummary[],
  all: readonly Member[],
): [ComponentSummary, Member[]][] {
  return components.flatMap((component): [ComponentSummary, Member[]][] => {
    const own = all.filter((member) => member.component === component.name);
    const reported = components.filter(
      ({ name, cluster }) => name === component.name && cluster !== undefined,
    );
    const found = own
      .filter(({ isWorkload, managed }) => isWorkload || managed)
      .map(({ cluster, namespace }) => ({ ...component, cluster, namespace }));
    const places =
      reported.length > 0
        ? reported
        : [...new Map(found.map((each) => [`${each.cluster}/${each.namespace}`, each])).values()];
    if (places.length === 0) return [[component, own]];

    // An object may lie outside its component's namespace, or on the hub whatever the placement.
    const placeOf = ({ cluster, namespace }: Member): ComponentSummary | undefined =>
      places.find((each) => each.cluster === cluster && each.namespace === namespace) ??
      places.find((each) => each.cluster === cluster) ??
      (cluster === hubCluster ? places[0] : undefined);
    return (reported.length > 0 ? [component] : places).map((place) => [
      place,
      own.filter((member) => placeOf(member) === place),
    ]);
  });
}

/** Worst first. */
const ranks: readonly Health[] = ["unhealthy", "progressing", "unreachable", "healthy"];

function worstOf(components: readonly ComponentSummary[]): Verdict {
  const worst = ranks.map((health) => components.find((each) => each.health === health)).find(Boolean);
  // One without objects is simply not deployed.
  const unjudged = components.find(({ health, resources }) => health === "unknown" && resources.length > 0);
  if (unjudged && worst?.health === "healthy")
    return { health: "unknown", message: `The health of ${unjudged.name} cannot be told` };
  if (worst === undefined || worst.health === "healthy") return { health: worst?.health ?? "unknown" };
  if (worst.health === "unreachable") return { health: "unreachable", message: worst.message };
  return { health: worst.health, message: [quote(worst), worst.reasons[0]].filter(Boolean).join(" — ") };
}

/** The workflow's own states stand, unless it waits for a failing rollout. Once it has succeeded, the components decide. */
function verdictOf(reported: ApplicationSummary, components: readonly ComponentSummary[]): Verdict {
  const { health, message } = reported;
  const stalled = components.filter(({ isStalled }) => isStalled);
  if (health === "progressing" && stalled.length > 0) return worstOf(stalled);
  const worst = worstOf(components);
  if (health === "progressing" && reported.revision && worst.health !== "unknown" && worst.message)
    return { health, message: worst.message };
  if (
    health === "progressing" &&
    reported.revision &&
    worst.health === "healthy" &&
    reported.components.some((each) => each.health === "progressing")
  )
    return { health, message: "Waiting for the controller to go on" };
  if (!["healthy", "unhealthy", "unknown"].includes(health) || (worst.health === "unknown" && !worst.message))
    return { health, message };
  // The phase may be owed to something that no component shows.
  const isUnexplained =
    health === "unhealthy" &&
    worst.health === "healthy" &&
    reported.components.every((each) => each.health !== "unhealthy");
  return isUnexplained
    ? { health, message }
    : { ...worst, message: worst.message, health: worst.health === "unreachable" ? "unknown" : worst.health };
}

function placesOf(components: readonly ComponentSummary[]): PlaceSummary[] {
  const keyOf = ({ cluster, environment }: ComponentSummary): string =>
    JSON.stringify([cluster, environment]);
  const placed = components.filter(({ cluster }) => cluster !== undefined);
  if (placed.every(({ cluster, environment }) => cluster === hubCluster && environment === undefined))
    return [];
  return [...new Map(placed.map((each) => [keyOf(each), each])).values()].map((first) => ({
    cluster: first.cluster ?? hubCluster,
    environment: first.environment,
    ...worstOf(namedByPlace(placed.filter((each) => keyOf(each) === keyOf(first)))),
  }));
}
