/** The containers whose logs a scope stands for. */
import { listAt, stringAt } from "../../base/json";
import type { ComponentPlace, LiveName, LogScope } from "../../protocol";
import { hubCluster } from "../../vela/application/placements";
import type { Resource } from "../../vela/model";
import { inventoryOf, type Member } from "../live/inventory";
import { type Listing, readNamed, type Reader } from "../live/reader";
import { podsOf } from "../live/resources";
import { withManagedWorkloads } from "../live/status-context";
import { runOf } from "../summary";
import type { Container } from "./container-log";
import { followApplication } from "./follower";

export interface Found {
  /** By the pod's uid and the container's name, the newest pods first. */
  readonly containers: ReadonlyMap<string, Container>;
  /** Why there may be more. */
  readonly troubles: readonly string[];
}

export function findContainers(scope: LogScope, source: Reader): Found {
  const troubles = new Set<string>();
  const heed = (cluster: string, listing: Listing): Listing => {
    if (listing.failure)
      troubles.add(`${cluster === hubCluster ? "" : `Cluster ${cluster}: `}${listing.failure.message}`);
    return listing;
  };
  const reader: Reader = {
    ...source,
    selected: (where, by) => heed(where.cluster, source.selected(where, by)),
  };

  const { application, trouble } = followApplication(source, scope.application);
  if (trouble) troubles.add(trouble);
  const pods = (application ? membersIn(scope, application, reader) : []).flatMap((member) => {
    heed(member.cluster, { objects: [], isLoading: false, failure: member.failure });
    const own = member.kind === "Pod" && member.object ? [member.object] : podsOf(member, reader);
    return own.map((pod) => ({ pod, cluster: member.cluster }));
  });
  const created = ({ metadata }: Resource): string => stringAt(metadata, "creationTimestamp") ?? "";
  pods.sort((a, b) => created(b.pod).localeCompare(created(a.pod)));
  return {
    containers: new Map(pods.flatMap(({ pod, cluster }) => containersIn(pod, cluster))),
    troubles: [...troubles],
  };
}

/** Earlier versions' objects count for as long as they run. */
function membersIn({ component, resource }: LogScope, application: Resource, reader: Reader): Member[] {
  const alone = (name: LiveName): Member[] => [
    { ...name, object: readNamed(reader, name).objects[0], isKnown: true, isWorkload: true },
  ];
  if (resource?.kind === "Pod") return alone(resource);
  const { current, old } = inventoryOf(application, runOf(application), reader);
  const all = [...current, ...[...old.values()].flat()];
  const chosen = resource
    ? all.filter((each) =>
        (["cluster", "kind", "namespace", "name"] as const).every((key) => each[key] === resource[key]),
      )
    : component
      ? membersOf(component, all)
      : all;
  if (resource && chosen.length === 0) return alone(resource);
  return withManagedWorkloads(chosen);
}

/** An object may lie outside its component's namespace. It is another place's only if the workload is there too. */
export function membersOf({ name, cluster, namespace }: ComponentPlace, all: readonly Member[]): Member[] {
  const own = all.filter((each) => each.component === name && each.cluster === (cluster ?? each.cluster));
  const places = own.filter(({ isWorkload, managed }) => isWorkload || managed).map((each) => each.namespace);
  if (namespace === undefined || !places.includes(namespace)) return own;
  return own.filter((each) => each.namespace === namespace || !places.includes(each.namespace));
}

function containersIn({ metadata, spec, status }: Resource, cluster: string): [string, Container][] {
  const text = (field: string): string => stringAt(metadata, field) ?? "";
  const pod = { cluster, namespace: text("namespace"), name: text("name") };
  const statuses = [...listAt(status, "initContainerStatuses"), ...listAt(status, "containerStatuses")];
  return [...listAt(spec, "initContainers"), ...listAt(spec, "containers")].map((container) => {
    const name = stringAt(container, "name") ?? "";
    const source = `${cluster === hubCluster ? "" : `${cluster}/`}${pod.name}/${name}`;
    const state = statuses.find((each) => stringAt(each, "name") === name);
    return [`${cluster}/${text("uid")}/${name}`, { pod, name, source, status: state }];
  });
}
