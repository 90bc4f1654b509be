/** Pairs the objects that an Application renders with those of a revision, or with the live ones. */
import { isDeepStrictEqual } from "node:util";
import { isObject, listAt, objectAt, parseJson, stringAt, stringifyJson, valueAt } from "../base/json";
import { messageOf } from "../base/problem";
import { withoutAdditions } from "../features/diff/live-object";
import type { Comparison, Pair } from "../features/diff/text";
import { withUnknownsOf } from "../features/diff/unknowns";
import type { PlacedObject, RenderedObjects } from "../features/revision-objects";
import { immutableChanges } from "../kubernetes/immutable";
import { withEncodedData } from "../kubernetes/secret-data";
import type { LiveName } from "../protocol";
import { hubCluster, placementOf } from "../vela/application/placements";
import type { Resource } from "../vela/model";
import { selectedCluster } from "../vela/render/dispatch";
import type { ClusterConnection } from "./connection";
import { contentOf } from "./content";
import { isFailure } from "./failure";
import { objectIn } from "./json-text";
import { readIfPresent } from "./read";
import { nameOf, resourcePath } from "./resources";
import { identityOf, trackedOf } from "./trackers";

/** So many objects are read at once. */
const batchSize = 8;

export function comparable(object: Resource): Resource {
  return withEncodedData(contentOf(object));
}

export function compareObjects(before: RenderedObjects, after: RenderedObjects): Pair[] {
  const [olds, news] = [byIdentity(before.objects), byIdentity(after.objects)];
  // What failed to render is not thereby added or removed.
  const keys = [...new Set([...news.keys(), ...olds.keys()])].filter(
    (key) => (olds.has(key) || before.complete) && (news.has(key) || after.complete),
  );
  return keys.map((key) => {
    const [old, now] = [olds.get(key), news.get(key)];
    return pairOf((now ?? old)?.name, old?.resource, now && withUnknownsOf(old?.resource, now.resource));
  });
}

/** `earlier` is what the current revision renders, which tells its fields from the API server's. */
export async function compareWithLiveObjects(
  connection: ClusterConnection,
  application: Resource | undefined,
  earlier: RenderedObjects | undefined,
  rendered: RenderedObjects,
): Promise<Comparison> {
  const notes: string[] = [];
  const clusters = await clustersFor(connection, [...rendered.objects, ...(earlier?.objects ?? [])]).catch(
    (error: unknown) => {
      notes.push(`The clusters that labels select are left out. ${messageOf(error)}`);
      return [];
    },
  );
  const [olds, news] = [earlier?.objects ?? [], rendered.objects].map((objects) =>
    byIdentity(objects.flatMap((each) => onNamedClusters(each, clusters))),
  );
  const names = new Map([...(news ?? [])].map(([key, { name }]) => [key, name]));
  const applied = listAt(application, "status", "appliedResources").map(trackedOf);
  if (rendered.complete && notes.length === 0)
    for (const name of [...[...(olds?.values() ?? [])].map((each) => each.name), ...applied])
      if (!names.has(identityOf(name))) names.set(identityOf(name), name);

  const read = async ([key, name]: [string, LiveName]): Promise<Pair[]> => {
    const [old, now] = [olds?.get(key)?.resource, news?.get(key)?.resource];
    try {
      const live = await readLive(connection, name);
      const guides = [old, live && lastApplied(live)].filter((each) => each !== undefined);
      if (!now && !live) return [];
      // A step's own objects are not rendered, so only a component's are known to go.
      if (!now && !old && !stringAt(live, "metadata", "labels", "app.oam.dev/component")) return [];
      const whole = live && comparable(live);
      const next = now && withUnknownsOf(whole, now);
      return [pairOf(name, whole && withoutAdditions(whole, next, guides), next)];
    } catch (error) {
      notes.push(`${name.kind} ${name.name} in ${placeOf(name)} is left out. ${messageOf(error)}`);
      return [];
    }
  };
  const pairs: Pair[] = [];
  for (const queue = [...names]; queue.length > 0;)
    pairs.push(...(await Promise.all(queue.splice(0, batchSize).map(read))).flat());
  return { pairs, notes, complete: notes.length === 0 };
}

function pairOf(name: LiveName | undefined, before: Resource | undefined, after: Resource | undefined): Pair {
  return {
    place: name && placeOf(name),
    before,
    after,
    immutable: before && after ? immutableChanges(before, after) : [],
  };
}

function placeOf({ cluster, namespace }: LiveName): string {
  return namespace ? `${cluster}/${namespace}` : cluster;
}

function byIdentity(objects: readonly PlacedObject[]): Map<string, { name: LiveName; resource: Resource }> {
  return new Map(
    objects.map(({ placement, resource }) => {
      const cluster = placement.id.slice(0, -placement.namespace.length - 1);
      const name = { ...nameOf(resource, ""), cluster };
      return [identityOf(name), { name, resource: comparable(resource) }];
    }),
  );
}

async function readLive(connection: ClusterConnection, name: LiveName): Promise<Resource | undefined> {
  // A kind that the cluster does not serve has no objects yet.
  const path = await resourcePath(connection, name).catch((error: unknown) => {
    if (isFailure(error, "refused") && error.status === undefined) return undefined;
    throw error;
  });
  return path === undefined ? undefined : readIfPresent(connection, path, name.cluster);
}

/** The controller's own note of what it applied. Secrets and ConfigMaps have none. */
function lastApplied(live: Resource): Resource | undefined {
  const text = stringAt(live, "metadata", "annotations", "app.oam.dev/last-applied-configuration");
  const noted = objectIn(text ?? "");
  return noted && noted.kind === live.kind ? comparable(noted) : undefined;
}

/** The hub's clusters, if a placement selects by labels. */
async function clustersFor(
  connection: ClusterConnection,
  objects: readonly PlacedObject[],
): Promise<Resource[]> {
  if (objects.every(({ placement }) => typeof placement.cluster === "string")) return [];
  const { body } = await connection.send({ path: "/apis/cluster.core.oam.dev/v1alpha1/virtualclusters" });
  const hub = { metadata: { name: hubCluster, labels: { "cluster.core.oam.dev/control-plane": "true" } } };
  return [hub, ...listAt(body, "items").filter(isObject)];
}

function onNamedClusters(object: PlacedObject, clusters: readonly Resource[]): PlacedObject[] {
  const { cluster: selector, namespace } = object.placement;
  if (typeof selector === "string") return [object];
  return clusters
    .filter((cluster) =>
      Object.entries(selector).every(([key, value]) =>
        isDeepStrictEqual(valueAt(cluster, "metadata", "labels", key), value),
      ),
    )
    .map((cluster) => {
      const name = stringAt(cluster, "metadata", "name") ?? "";
      const text = stringifyJson(object.resource).replaceAll(selectedCluster, () =>
        stringifyJson(name).slice(1, -1),
      );
      return { placement: placementOf(name, namespace), resource: objectAt(parseJson(text)) ?? {} };
    });
}
