/** An Application's objects as they are shown, with their pods, and what they tell of a fault. */
import { listAt, objectAt, stringAt, valueAt } from "../../base/json";
import type { LiveName, ResourceSummary, Verdict } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Resource } from "../../vela/model";
import { auxiliaryType } from "../../vela/render/metadata";
import type { Member } from "./inventory";
import { complaintsOf, objectHealth } from "./object-health";
import type { Reader } from "./reader";

/** Whether a cluster behind the gateway fails to answer. The hub's faults mark the whole view instead. */
export function isUnreachable({ cluster, isKnown, failure }: Member): boolean {
  return cluster !== hubCluster && !isKnown && failure?.kind !== "forbidden";
}

export function whyUnreachable({ cluster, failure }: Member): string {
  return `The cluster ${cluster} ${failure ? `is unreachable. ${failure.message}` : "has not answered yet."}`;
}

/** With a `reader`, its pods are listed. */
export function summarizeResource(member: Member, reader?: Reader): ResourceSummary {
  const { cluster, apiVersion, kind, namespace, name, trait, isWorkload, managed, object } = member;
  const pods = reader && !isUnreachable(member) ? podsOf(member, reader) : [];
  return {
    ...{ cluster, apiVersion, kind, namespace, name },
    ...verdictOf(member),
    trait: trait === auxiliaryType ? undefined : trait,
    isWorkload,
    children: managed ? [summarizeResource(managed, reader)] : pods.map((pod) => summarizePod(member, pod)),
    containers: kind === "Pod" && object ? containersOf(object) : undefined,
  };
}

function verdictOf(member: Member): Verdict {
  if (isUnreachable(member)) return { health: "unreachable" };
  if (member.object) return objectHealth(member.object);
  return member.isKnown
    ? { health: "unhealthy", message: "It does not exist" }
    : { health: "unknown", message: member.failure?.message };
}

function summarizePod({ cluster, namespace }: LiveName, pod: Resource): ResourceSummary {
  const name = stringAt(pod, "metadata", "name") ?? "";
  return {
    cluster,
    apiVersion: "v1",
    kind: "Pod",
    namespace,
    name,
    ...objectHealth(pod),
    children: [],
    containers: containersOf(pod),
  };
}

function containersOf({ spec }: Resource): string[] {
  return [...listAt(spec, "containers"), ...listAt(spec, "initContainers")].flatMap(
    (each) => stringAt(each, "name") ?? [],
  );
}

/** Pods have only the labels that their template gives, so it is their owners that tell. */
export function podsOf(member: Member, reader: Reader): Resource[] {
  const { object } = member;
  const isCron = valueAt(object, "spec", "jobTemplate") !== undefined;
  if (
    object === undefined ||
    (!isCron && valueAt(object, "spec", "template", "spec", "containers") === undefined)
  )
    return [];
  const between = isCron
    ? ownedBy(member, [object], "batch/v1", "Job", reader)
    : replicaSetsOf(member, reader);
  const nameOf = (pod: Resource): string => stringAt(pod, "metadata", "name") ?? "";
  return ownedBy(member, [object, ...between], "v1", "Pod", reader).sort((a, b) =>
    nameOf(a).localeCompare(nameOf(b)),
  );
}

export function replicaSetsOf(member: Member, reader: Reader): Resource[] {
  const { object } = member;
  const ownsPods = ["StatefulSet", "DaemonSet", "ReplicaSet", "Job"].includes(stringAt(object, "kind") ?? "");
  return object && !ownsPods ? ownedBy(member, [object], "apps/v1", "ReplicaSet", reader) : [];
}

/** Among the objects that the member's selector matches. */
function ownedBy(
  { cluster, namespace, object }: Member,
  owners: readonly Resource[],
  apiVersion: string,
  kind: string,
  reader: Reader,
): Resource[] {
  const labels = Object.keys(objectAt(object, "spec", "selector", "matchLabels") ?? {});
  const labelSelector = labels
    .map((key) => `${key}=${stringAt(object, "spec", "selector", "matchLabels", key) ?? ""}`)
    .join(",");
  const uids = owners.map((owner) => stringAt(owner, "metadata", "uid"));
  const { objects } = reader.selected(
    { cluster, namespace, apiVersion, kind },
    labelSelector ? { labelSelector } : {},
  );
  return objects.filter((each) =>
    listAt(each, "metadata", "ownerReferences").some((owner) => uids.includes(stringAt(owner, "uid"))),
  );
}

function withDescendants(resources: readonly ResourceSummary[]): ResourceSummary[] {
  return resources.flatMap((each) => [each, ...withDescendants(each.children)]);
}

function isFailing({ health }: Verdict): boolean {
  return health === "unhealthy" || health === "failed";
}

/** The topmost, whose name outlasts its pods. The failed attempts of a Job that has completed do not count. */
export function firstFailing(resources: readonly ResourceSummary[]): ResourceSummary | undefined {
  const open = resources.filter(({ kind, health }) => kind !== "Job" || health !== "healthy");
  return withDescendants(open).find(isFailing);
}

/** Each different message once, the commonest first. */
export function podReasons(resources: readonly ResourceSummary[]): string[] {
  const ailing = withDescendants(resources).filter((each) => each.kind === "Pod" && isFailing(each));
  const counts = new Map<string, number>();
  // A message about a restart names its pod, and would otherwise never repeat.
  for (const { name, message = "" } of ailing) {
    const text = message.replace(new RegExp(` pod=${name.replaceAll(".", "\\.")}\\S*`), "");
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 3)
    .map(([text, count]) => `${count > 1 ? `${count} pods` : "A pod"}: ${text}`);
}

export function conditionReasons(members: readonly Member[]): string[] {
  return members.flatMap(({ kind, name, object }) =>
    (object ? complaintsOf(object) : []).map((text) => `${kind} ${name}: ${text}`),
  );
}

/** The newest warnings about these objects, or about the ReplicaSets and Jobs that are named after them. */
export function eventReasons(resources: readonly ResourceSummary[], reader: Reader): string[] {
  const all = withDescendants(resources).filter(
    ({ health }) => health !== "healthy" && health !== "unreachable",
  );
  const scopes = new Map(
    all.map(({ cluster, namespace }) => [`${cluster}/${namespace}`, { cluster, namespace }]),
  );
  const events = [...scopes.values()].flatMap((scope) =>
    reader
      .selected({ ...scope, apiVersion: "v1", kind: "Event" }, { fieldSelector: "type=Warning" })
      .objects.filter((event) => {
        const [kind, name = ""] = [
          stringAt(event, "involvedObject", "kind"),
          stringAt(event, "involvedObject", "name"),
        ];
        const isAbout = (each: ResourceSummary): boolean =>
          each.kind === kind
            ? each.name === name
            : (kind === "ReplicaSet" || kind === "Job") && name.replace(/-[^-]+$/, "") === each.name;
        return (
          event.type === "Warning" &&
          all.some(
            (each) => each.cluster === scope.cluster && each.namespace === scope.namespace && isAbout(each),
          )
        );
      }),
  );
  const timeOf = (event: Resource): string =>
    stringAt(event, "lastTimestamp") ?? stringAt(event, "eventTime") ?? "";
  const texts = events
    .sort((a, b) => timeOf(b).localeCompare(timeOf(a)))
    .map((event) => `Event ${stringAt(event, "reason") ?? ""}: ${stringAt(event, "message") ?? ""}`);
  return [...new Set(texts)].slice(0, 3);
}
