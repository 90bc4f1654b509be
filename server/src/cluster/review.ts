/** What to ask before a file is applied. It reads the cluster, and writes nothing. */
import { isDeepStrictEqual } from "node:util";
import { objectAt, stringAt, withValueAt } from "../base/json";
import type { Problem } from "../base/problem";
import { touches } from "../base/span";
import type { Core } from "../features/core";
import { diagnoseItem } from "../features/diagnostics";
import { type Manifest, readManifests } from "../features/manifests";
import { type TypeUse, typesUsedBy } from "../features/used-definitions";
import type { ApplyFailure, OfferedDefinition, SwallowedEdit } from "../protocol";
import { locateType } from "../vela/application/spec";
import type { Application, Catalog, Resource, VelaFile } from "../vela/model";
import { followsDefinitions, splitType } from "../vela/revision";
import type { ClusterConnection } from "./connection";
import { isSame } from "./content";
import { type Found, Lookups } from "./lookups";
import { obstaclesTo } from "./obstacles";
import { swallowedEdit } from "./publish-version";
import { afterApplying } from "./rehearsal";
import { nameOf, resourcePath } from "./resources";
import { publishVersionPath } from "./switches";

export interface Review {
  /** The file's, without those about names that only the cluster knows. */
  readonly problems: readonly Problem[];
  readonly definitions: readonly Offer[];
  /** The cluster's copies of the workspace's other used definitions, which need no applying. */
  readonly inPlace: readonly Resource[];
  readonly swallowed: readonly (SwallowedEdit & Publication)[];
}

export interface Publication {
  readonly manifest: Manifest;
  readonly freshVersion: string;
  /** What has changed, if it is not the Application itself. */
  readonly changed?: readonly string[];
}

export interface Offer extends Manifest {
  readonly state: OfferedDefinition["state"];
  readonly problems: readonly Problem[];
}

export async function review(
  connection: ClusterConnection,
  core: Core,
  file: VelaFile,
  manifests: readonly Manifest[],
  problems: readonly Problem[],
): Promise<Review> {
  const definitions = new Map<string, Offer>();
  const inPlace = new Map<string, Resource>();
  const swallowed: Review["swallowed"][number][] = [];
  const excused = new Set<Problem>();
  for (const manifest of manifests) {
    const { application, resource } = manifest;
    if (application === undefined) continue;
    const { namespace } = nameOf(resource, connection.target.namespace);
    const lookups = new Lookups(connection, namespace);
    const uses = await lookups.withCatalog((cluster) =>
      typesUsedBy(application, withReferables(core.environment, cluster)),
    );
    const offers = await Promise.all(
      uses.map((use) => offerFor(connection, core, lookups, namespace, file, use)),
    );
    for (const offer of offers.flatMap((each) => each ?? [])) {
      const key = JSON.stringify([nameOf(offer.resource, ""), offer.definition?.revision]);
      if (offer.state === "same") inPlace.set(key, offer.resource);
      else definitions.set(key, offer);
    }
    for (const each of problems) {
      const { resource: found, isHidden } = await soughtBy(each, application, file, uses, lookups);
      if (found || isHidden) excused.add(each);
    }
    const edit = await swallowedEdit(connection, resource);
    if (edit) swallowed.push({ ...edit, manifest });
  }
  return {
    problems: problems.filter((each) => !excused.has(each)),
    definitions: [...definitions.values()],
    inPlace: [...inPlace.values()],
    swallowed,
  };
}

/** What applying would meet once the fresh versions are in the file. */
export function obstaclesToPublishing(
  connection: ClusterConnection,
  sent: readonly Manifest[],
  publications: readonly Publication[],
): Promise<ApplyFailure[]> {
  const published = sent.map((manifest) => {
    const version = publications.find((each) => each.manifest === manifest)?.freshVersion;
    const { resource } = manifest;
    return version ? (withValueAt(resource, publishVersionPath, version) as Resource) : resource;
  });
  return obstaclesTo(connection, published);
}

function withReferables(local: Catalog, cluster: Catalog): Catalog {
  return {
    ...cluster,
    findReferable: (...query) => local.findReferable(...query) ?? cluster.findReferable(...query),
  };
}

async function offerFor(
  connection: ClusterConnection,
  core: Core,
  lookups: Lookups,
  home: string,
  applied: VelaFile,
  { kind, entry }: TypeUse,
): Promise<Offer | (Manifest & { state: "same" }) | undefined> {
  const { environment } = core;
  const { definition, otherRevisions } = environment.lookUp(kind, entry.type, locateType(entry));
  if (!definition || otherRevisions || environment.isBorrowed(definition.location.uri)) return undefined;
  const file = environment.file(definition.location.uri);
  if (file === undefined || file.source.uri === applied.source.uri) return undefined;
  const manifest = (await readManifests(core, file)).value?.find((each) => each.definition === definition);
  if (manifest === undefined) return undefined;
  // A revision never changes, and applying an old one again would make it the latest.
  if (splitType(entry.type).revision !== undefined && (await lookups.definition(kind, entry.type)).resource)
    return undefined;

  let { resource } = manifest;
  // One beside the Application would shadow one in vela-system.
  const beside = await lookups.definitionIn(home, definition.kind, definition.name);
  if (beside.resource && !stringAt(resource, "metadata", "namespace"))
    resource = { ...resource, metadata: { ...objectAt(resource, "metadata"), namespace: home } };
  const name = nameOf(resource, home);
  const { resource: live, isHidden } = await lookups.definitionIn(name.namespace, definition.kind, name.name);
  if (isHidden) return undefined;
  if (
    live &&
    isSame(live, await afterApplying(connection, await resourcePath(connection, name), live, resource))
  )
    return { ...manifest, resource: live, state: "same" };
  const problems = await diagnoseItem(core, file, definition);
  return { ...manifest, resource, state: live ? "different" : "absent", problems };
}

/** What the cluster has of the thing that a problem says is not at hand. */
async function soughtBy(
  { code, location }: Problem,
  { form }: Application,
  file: VelaFile,
  uses: readonly TypeUse[],
  lookups: Lookups,
): Promise<Found> {
  if (code === "unknown-type" || code === "missing-built-ins") {
    const use = uses.find(({ entry }) => isDeepStrictEqual(locateType(entry), location));
    if (use === undefined) return {};
    const { kind, entry } = use;
    // Under autoUpdate a part of a version is enough, and the controller chooses the revision.
    const isRange = followsDefinitions(form.node.value);
    const found = await lookups.definition(kind, isRange ? splitType(entry.type).name : entry.type);
    return found.resource || found.isHidden || kind !== "component"
      ? found
      : lookups.definition("workload", entry.type);
  }
  const kind = code === "unknown-policy" ? "Policy" : code === "unknown-workflow" ? "Workflow" : undefined;
  if (!kind || location.uri !== file.source.uri || !touches(form.node.location.span, location.span.start))
    return {};
  return lookups.referable(
    kind,
    file.source.text.slice(location.span.start, location.span.end).replace(/["']/g, ""),
  );
}
