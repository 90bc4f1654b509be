/** A cluster's definitions and their revisions, as the YAML that a user would write. */
import { isObject, type JsonObject, objectAt, stringAt } from "../base/json";
import { definitionKinds, resourceKinds } from "../vela/model";
import { revisionKind, snapshotIn } from "../vela/revision";
import type { LibraryItem } from "../workspace/library";
import { writeYaml } from "../yaml/write";
import type { ClusterConnection } from "./connection";
import { collectionPath } from "./paths";
import { listAll } from "./read";
import { systemNamespace, velaApiVersion } from "./resources";

export interface ClusterDefinitions {
  readonly items: readonly LibraryItem[];
  /** If some lists failed, tells what they would have held. */
  readonly unread?: (item: LibraryItem) => boolean;
}

/** Nothing, if the user may list none of them or the cluster has no KubeVela. */
export async function readDefinitions(
  connection: ClusterConnection,
  signal?: AbortSignal,
): Promise<ClusterDefinitions | undefined> {
  async function listKind(kind: string): Promise<(JsonObject[] | undefined)[]> {
    const listIn = async (namespace?: string): Promise<JsonObject[] | undefined> => {
      const path = collectionPath(velaApiVersion, `${kind.toLowerCase()}s`, namespace);
      return (await listAll(connection, path, {}, signal))?.map((each) => asWritten(kind, each));
    };
    const everywhere = await listIn();
    return everywhere
      ? [everywhere]
      : Promise.all([...new Set([connection.target.namespace, systemNamespace])].map(listIn));
  }

  const kinds = [...Object.values(resourceKinds), revisionKind];
  const results = await Promise.allSettled(kinds.map(listKind));
  const lists = results.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
  const failure = results.find((each) => each.status === "rejected");
  if (lists.every((list) => list === undefined)) {
    if (failure) throw failure.reason;
    return undefined;
  }
  const unread = ({ kind, revision }: LibraryItem): boolean =>
    results[kinds.indexOf(revision === undefined ? resourceKinds[kind] : revisionKind)]?.status ===
    "rejected";
  return { items: lists.flatMap((list) => list ?? []).flatMap(itemOf), unread: failure && unread };
}

function itemOf(resource: JsonObject): LibraryItem[] {
  const kind = definitionKinds.find((each) => resourceKinds[each] === resource.kind);
  const what = kind ? { kind, name: stringAt(resource, "metadata", "name") ?? "" } : snapshotIn(resource);
  const namespace = stringAt(resource, "metadata", "namespace") ?? "";
  return what ? [{ ...what, namespace, text: writeYaml(resource) }] : [];
}

/** Without what the server adds. That of a revision's definition goes too. */
function asWritten(kind: string, resource: JsonObject): JsonObject {
  const { name = "", namespace = "", labels, annotations } = objectAt(resource, "metadata") ?? {};
  const notes = Object.entries(isObject(annotations) ? annotations : {}).filter(
    ([key]) => !/\/last-applied-/.test(key),
  );
  const spec = { ...objectAt(resource, "spec") };
  const snapshot = kind === revisionKind ? snapshotIn(resource) : undefined;
  if (snapshot)
    spec[snapshot.field] = asWritten(resourceKinds[snapshot.kind], objectAt(spec, snapshot.field) ?? {});
  return {
    apiVersion: velaApiVersion,
    kind,
    metadata: {
      name,
      ...(namespace !== "" && { namespace }),
      ...(isObject(labels) && { labels }),
      ...(notes.length > 0 && { annotations: Object.fromEntries(notes) }),
    },
    spec,
  };
}
