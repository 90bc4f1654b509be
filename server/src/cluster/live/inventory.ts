/** Which objects are an Application's: those of its newest version, and those that earlier ones left. */
import { type Json, listAt, stringAt, valueAt } from "../../base/json";
import type { ClusterFailure } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Resource } from "../../vela/model";
import { revisionLabel } from "../../vela/render/metadata";
import { objectIn } from "../json-text";
import { velaApiVersion } from "../resources";
import { isSettled } from "../summary-components";
import { identityOf, roleOf, type Tracked, trackedBy, trackedOf } from "../trackers";
import { type Listing, readNamed, type Reader } from "./reader";

export interface Member extends Tracked {
  /** Absent if it does not exist, or is not known. */
  readonly object?: Resource;
  /** Whether `object`, or its absence, is true now. */
  readonly isKnown: boolean;
  readonly failure?: ClusterFailure;
  readonly isWorkload: boolean;
  /** For the object of a trait that manages the workload, that workload. */
  readonly managed?: Member;
}

export interface Inventory {
  readonly current: readonly Member[];
  /** By revision. */
  readonly old: ReadonlyMap<string, readonly Member[]>;
  /** Trackers can be read, so what `current` lacks has not been applied. */
  readonly isTracked: boolean;
  /** The generation that the current tracker was made for. */
  readonly trackedGeneration?: Json;
}

export function labelOf(object: Resource | undefined, key: string): string | undefined {
  return stringAt(object, "metadata", "labels", key) || undefined;
}

/** `run` is the status, provided that it describes the newest version. */
export function inventoryOf(application: Resource, run: Json | undefined, reader: Reader): Inventory {
  const namespace = stringAt(application, "metadata", "namespace") ?? "";
  const hub = { cluster: hubCluster, apiVersion: velaApiVersion, namespace: "" };
  const trackers = reader.labelled({ ...hub, kind: "ResourceTracker" }).objects;
  const tracked = (...roles: string[]): Resource[] =>
    trackers.filter((each) => roles.includes(roleOf(each, application) ?? ""));
  const applied = listAt(application.status, "appliedResources").map(trackedOf);

  // Deleting raises the generation, but starts no new version.
  const isGoing = valueAt(application, "metadata", "deletionTimestamp") !== undefined;
  const entries = distinct([
    ...tracked("current", "root", ...(isGoing ? ["history"] : [])).flatMap(trackedBy),
    ...(run || isGoing ? applied : []),
  ]);
  const made = new Set((run ? applied : []).map(identityOf));
  // A tracker lists an object just before it is made.
  const found = entries
    .map((entry) => withManaged(find(entry, reader), reader))
    .filter((each) => each.object || !each.isKnown || isSettled(run) || made.has(identityOf(each)));
  const current = withOwners(found, application);
  const others = [...tracked("history").flatMap(trackedBy), ...applied, ...strays(entries, run, reader)];
  const kept = new Set([...current, ...current.flatMap(({ managed }) => managed ?? [])].map(identityOf));
  const left = [
    ...distinct(others)
      .filter((each) => !kept.has(identityOf(each)))
      .map((each) => ({ member: memberIn(reader.labelled(each), each), revision: undefined })),
    ...workingRevisions(namespace, reader),
  ];

  const old = new Map<string, Member[]>();
  for (const { member, revision } of left) {
    if ((member.object === undefined && member.isKnown) || kept.has(identityOf(member))) continue;
    kept.add(identityOf(member));
    const tracker = tracked("history").find((each) =>
      trackedBy(each).some((entry) => identityOf(entry) === identityOf(member)),
    );
    const name =
      revision ??
      labelOf(member.object, revisionLabel) ??
      labelOf(tracker, revisionLabel) ??
      "an earlier version";
    old.set(name, [...(old.get(name) ?? []), member]);
  }
  return {
    current,
    old,
    isTracked: trackers.length > 0,
    trackedGeneration: valueAt(tracked("current")[0], "spec", "applicationGeneration"),
  };
}

/** The first of each, since a tracker knows more than `appliedResources`. */
function distinct(entries: readonly Tracked[]): Tracked[] {
  const seen = new Set<string>();
  return entries.filter(
    (entry) => entry.kind !== "" && !seen.has(identityOf(entry)) && seen.add(identityOf(entry)),
  );
}

/** Nearly all have the Application's labels. Only the others get a watch of their own. */
function find(entry: Tracked, reader: Reader): Member {
  const member = memberIn(reader.labelled(entry), entry);
  if (member.object || !member.isKnown) return member;
  return memberIn(readNamed(reader, entry), entry);
}

function memberIn({ objects, isLoading, failure }: Listing, entry: Tracked): Member {
  const object = objects.find(
    ({ metadata }) =>
      stringAt(metadata, "name") === entry.name &&
      (stringAt(metadata, "namespace") ?? entry.namespace) === entry.namespace,
  );
  const trait = labelOf(object, "trait.oam.dev/type") ?? entry.trait;
  const component = labelOf(object, "app.oam.dev/component") ?? entry.component;
  const role = labelOf(object, "app.oam.dev/resourceType");
  const isWorkload = role ? role === "WORKLOAD" : component !== undefined && trait === undefined;
  return { ...entry, component, trait, object, isKnown: !isLoading && !failure, failure, isWorkload };
}

/** With neither labels nor a tracker, as for an object that is gone, a component owns what has its name. */
function withOwners(members: readonly Member[], application: Resource): Member[] {
  const names = listAt(application.spec, "components").map((component) => stringAt(component, "name"));
  const result = [...members];
  for (const [index, member] of members.entries()) {
    if (member.component !== undefined || !names.includes(member.name)) continue;
    const isTaken = result.some(
      ({ component, cluster, namespace, isWorkload }) =>
        isWorkload &&
        component === member.name &&
        cluster === member.cluster &&
        namespace === member.namespace,
    );
    result[index] = { ...member, component: member.name, isWorkload: !isTaken };
  }
  return result;
}

/** The controller does not apply a workload that a trait manages, so only the trait's object names it. */
function withManaged(member: Member, reader: Reader): Member {
  const annotation = (key: string): string | undefined =>
    stringAt(member.object, "metadata", "annotations", `trait.oam.dev/${key}`);
  const gvk = objectIn(annotation("workload-gvk") ?? "");
  const [apiVersion, kind] = [stringAt(gvk, "apiVersion"), stringAt(gvk, "kind")];
  const name = annotation("workload-name") || member.component;
  if (!apiVersion || !kind || !name) return member;
  const { cluster, namespace, component } = member;
  return {
    ...member,
    managed: {
      ...find({ cluster, namespace, apiVersion, kind, name, component }, reader),
      trait: undefined,
      isWorkload: true,
    },
  };
}

/** For a user who may not read trackers: what has an older revision's label, among the kinds that are watched anyway. */
function strays(entries: readonly Tracked[], run: Json | undefined, reader: Reader): Tracked[] {
  const revision = stringAt(run, "latestRevision", "name");
  return entries.flatMap(({ cluster, apiVersion, kind, namespace }) =>
    reader
      .labelled({ cluster, apiVersion, kind, namespace })
      .objects.filter(
        (object) =>
          revision && (labelOf(object, revisionLabel) ?? revision) !== revision && !isControlled(object),
      )
      .map((object) => ({
        cluster,
        apiVersion,
        kind,
        namespace: stringAt(object, "metadata", "namespace") ?? namespace,
        name: stringAt(object, "metadata", "name") ?? "",
      })),
  );
}

function isControlled(object: Resource): boolean {
  return listAt(object, "metadata", "ownerReferences").some(
    (owner) => !stringAt(owner, "apiVersion")?.startsWith("core.oam.dev/"),
  );
}

/** Despite its name, `currentWorkingRevision` marks an old revision that still runs. 1.1 lists those apart. */
function workingRevisions(namespace: string, reader: Reader): { member: Member; revision?: string }[] {
  const scope = {
    cluster: hubCluster,
    apiVersion: "core.oam.dev/v1alpha2",
    kind: "ApplicationConfiguration",
    namespace,
  };
  return reader.namesakes(scope).objects.flatMap(({ status }) =>
    [
      ...listAt(status, "workloads").filter((each) => valueAt(each, "currentWorkingRevision") === true),
      ...listAt(status, "historyWorkloads"),
    ].map((each) => ({
      member: find(
        {
          ...trackedOf(valueAt(each, "workloadRef") ?? {}),
          namespace,
          component: stringAt(each, "componentName"),
        },
        reader,
      ),
      revision: stringAt(each, "revision") ?? stringAt(each, "componentRevisionName"),
    })),
  );
}
