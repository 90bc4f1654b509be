/** Compares a file with what is live, or with a kept revision. It writes nothing. */
import { isDeepStrictEqual } from "node:util";
import { type JsonPath, objectAt, stringAt } from "../base/json";
import { messageOf } from "../base/problem";
import type { Core } from "../features/core";
import { policyCaveats } from "../features/diff/caveats";
import { immutableProperties } from "../features/diff/immutable-properties";
import { changedPart, withoutAdditions } from "../features/diff/live-object";
import type { Comparison, Pair } from "../features/diff/text";
import { withoutNameless } from "../features/diff/unknowns";
import type { Manifest } from "../features/manifests";
import {
  applicationOf,
  type RenderedObjects,
  renderResource,
  renderRevision,
} from "../features/revision-objects";
import { immutableChanges } from "../kubernetes/immutable";
import type { ResourceName } from "../protocol";
import type { Catalog, Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { isSameSpec } from "../vela/application/stored-spec";
import { contentOf, isSameVersion } from "./content";
import { compareObjects, comparable, compareWithLiveObjects } from "./diff-objects";
import { ClusterError, unlessForbidden } from "./failure";
import { contextOfHub } from "./hub-context";
import { Lookups } from "./lookups";
import { foreseen, isVelaKind } from "./ownership";
import { swallowedEdit } from "./publish-version";
import { readIfPresent } from "./read";
import { rehearse } from "./rehearsal";
import { isApplication, nameOf, resourcePath } from "./resources";
import { listRevisions } from "./revisions";
import { causeIn } from "./step-message";

export async function compareWithLive(
  connection: ClusterConnection,
  core: Core,
  manifests: readonly Manifest[],
): Promise<Comparison> {
  const parts: Comparison[] = [];
  for (const manifest of manifests) {
    const name = nameOf(manifest.resource, connection.target.namespace);
    const path = await resourcePath(connection, name);
    const live = await readIfPresent(connection, path);
    if (!isVelaKind(manifest.resource)) {
      parts.push(await comparePlain(connection, path, live, manifest.resource));
      continue;
    }
    const next = live
      ? await rehearse(connection, path, live, manifest.resource).then(
          ({ after }) => after,
          // Someone who may only read, or whose edit would be refused, still wants to see it.
          () => foreseen(live, manifest.resource),
        )
      : inNamespace(manifest.resource, name);
    const pair = { before: live && contentOf(live), after: contentOf(next), immutable: [] };
    parts.push(
      isApplication(name)
        ? await compareApplication(connection, core, manifest, pair, live)
        : { pairs: [pair], notes: [], complete: true },
    );
  }
  return {
    pairs: parts.flatMap(({ pairs }) => pairs),
    notes: parts.flatMap(({ notes }) => notes),
    complete: parts.every(({ complete }) => complete),
  };
}

/** Only a dry run tells a field that an apply removes from one that the server or others have added. */
async function comparePlain(
  connection: ClusterConnection,
  path: string,
  live: Resource | undefined,
  manifest: Resource,
): Promise<Comparison> {
  const after = comparable(manifest);
  if (live === undefined) return { pairs: [{ after, immutable: [] }], notes: [], complete: true };
  const notes: string[] = [];
  const rehearsal = await rehearse(connection, path, live, manifest).catch((error: unknown) => {
    const { kind, name } = nameOf(manifest, "");
    notes.push(`What an apply would remove from ${kind} ${name} is left out. ${causeIn(messageOf(error))}`);
  });
  const lost = rehearsal && objectAt(changedPart(comparable(live), comparable(rehearsal.after)));
  const before = withoutAdditions(comparable(live), after, lost ? [lost] : []);
  const pairs = [{ before, after, immutable: immutableChanges(before, after) }];
  return { pairs, notes, complete: notes.length === 0 };
}

export async function compareWithRevision(
  connection: ClusterConnection,
  core: Core,
  manifest: Manifest,
  revisionName: string,
): Promise<Comparison> {
  const name = nameOf(manifest.resource, connection.target.namespace);
  const revision = (await listRevisions(connection, name)).find((each) => each.name === revisionName);
  if (revision === undefined)
    throw new ClusterError(
      "notFound",
      `${connection.target.context} no longer keeps the revision ${revisionName}.`,
    );
  const before = contentOf(applicationOf(revision.resource));
  const after = contentOf(inNamespace(manifest.resource, name));
  const old = await renderRevision(core.evaluator, revision.resource, await contextOfHub(connection));
  const { rendered, immutable } = await renderNext(connection, core, manifest, before, after, revision.name);
  return {
    pairs: [{ before, after, immutable }, ...compareObjects(old, rendered)],
    notes: [
      ...old.notes
        .filter((note) => !rendered.notes.includes(note))
        .map((note) => `${revision.name}: ${note}`),
      ...rendered.notes,
    ],
    complete: old.complete && rendered.complete,
  };
}

async function compareApplication(
  connection: ClusterConnection,
  core: Core,
  manifest: Manifest,
  { before, after }: Pair & { after: Resource },
  live: Resource | undefined,
): Promise<Comparison> {
  const name = nameOf(after, connection.target.namespace);
  const revisions = (await unlessForbidden(listRevisions(connection, name))) ?? [];
  const current = revisions.find((each) => each.current);
  const latest = stringAt(live, "status", "latestRevision", "name") ?? `${name.name}-v0`;
  const revision = isSameSpec(before?.spec, after.spec)
    ? latest
    : latest.replace(/\d+$/, (number) => `${Number(number) + 1}`);
  const { rendered, immutable } = await renderNext(connection, core, manifest, before, after, revision);
  const earlier =
    current && (await renderRevision(core.evaluator, current.resource, await contextOfHub(connection)));
  const objects = await compareWithLiveObjects(connection, live, earlier, rendered);
  const swallowed = await swallowedEdit(connection, manifest.resource);
  return {
    pairs: [{ before, after, immutable }, ...objects.pairs],
    notes: [
      ...(swallowed ? [swallowed.message] : []),
      ...(current ? idleLabels(applicationOf(current.resource), after, objects.pairs) : []),
      ...policyCaveats(after, objects.pairs),
      ...rendered.notes,
      ...objects.notes,
    ],
    complete: rendered.complete && objects.complete,
  };
}

function idleLabels(running: Resource, after: Resource, pairs: readonly Pair[]): string[] {
  const isRelabelled = !isDeepStrictEqual(contentOf(running).metadata, after.metadata);
  const shows = pairs.some((pair) => !isDeepStrictEqual(pair.before?.metadata, pair.after?.metadata));
  return isRelabelled && shows && isSameVersion(running, after)
    ? ["Labels and annotations start no new revision. The objects get the changed ones with the next."]
    : [];
}

async function renderNext(
  connection: ClusterConnection,
  core: Core,
  manifest: Manifest,
  before: Resource | undefined,
  after: Resource,
  revision: string,
): Promise<{ rendered: RenderedObjects; immutable: JsonPath[] }> {
  const known = await contextOfHub(connection);
  const lookups = new Lookups(connection, stringAt(after, "metadata", "namespace") ?? "");
  return lookups.withCatalog(async (cluster) => {
    const catalog = catalogAfterApplying(core, manifest, cluster);
    return {
      rendered: withoutNameless(await renderResource(core.evaluator, catalog, after, revision, known)),
      immutable: before ? await immutableProperties(core, catalog, before, after) : [],
    };
  });
}

/** The workspace's definitions are offered with an apply. For all else, what the cluster has will count. */
function catalogAfterApplying({ environment }: Core, { location }: Manifest, cluster: Catalog): Catalog {
  const lookUp: Catalog["lookUp"] = (kind, type) => {
    const local = environment.lookUp(kind, type, location);
    if (local.definition && !local.otherRevisions && !environment.isBorrowed(local.definition.location.uri))
      return local;
    const remote = cluster.lookUp(kind, type, location);
    return remote.definition ? remote : local;
  };
  return {
    lookUp,
    find: (kind, type) => lookUp(kind, type, location).definition,
    list: (kind) => environment.list(kind, location.uri),
    findReferable(kind, name) {
      const local = environment.findReferable(kind, name, location);
      return local?.node.location.uri === location.uri
        ? local
        : (cluster.findReferable(kind, name, location) ?? local);
    },
  };
}

function inNamespace(manifest: Resource, { namespace }: ResourceName): Resource {
  return { ...manifest, metadata: { ...objectAt(manifest, "metadata"), namespace } };
}
