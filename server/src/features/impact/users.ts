/** The Applications that use a definition. */
import { startOf } from "../../base/span";
import { locateType } from "../../vela/application/spec";
import type { Context } from "../../vela/context";
import { type Environment, ownFiles } from "../../vela/environment";
import type { Application, Catalog, Definition, DefinitionKind, VelaFile } from "../../vela/model";
import { splitType } from "../../vela/revision";
import { type TypeUse, typesUsedBy } from "../used-definitions";

/** Two versions of a definition. */
export interface Versions {
  readonly before: Definition;
  /** Absent if the edit removes it. */
  readonly after?: Definition;
}

export interface Candidate {
  readonly file: VelaFile;
  readonly application: Application;
  /** It resolves all of the Application's types, the edited one included. */
  readonly catalog: Catalog;
  /** Set if it lies on a cluster: what that tells of `context`. */
  readonly clusterContext?: Context;
}

export interface User extends Candidate {
  readonly uses: readonly TypeUse[];
}

export function candidatesIn(environment: Environment): Candidate[] {
  return ownFiles(environment, ({ applications }) => applications.length > 0).flatMap((file) =>
    file.applications.map((application) => ({ file, application, catalog: environment })),
  );
}

export function usersAmong(candidates: readonly Candidate[], versions: Versions): User[] {
  return candidates.flatMap((candidate) => {
    const uses = typesUsedBy(candidate.application, candidate.catalog).filter(({ kind, entry }) =>
      isAbout(versions, candidate.catalog, kind, entry.type, locateType(entry)),
    );
    return uses.length > 0 ? [{ ...candidate, uses }] : [];
  });
}

/** The catalog as it is with one of the versions. */
export function catalogWith(catalog: Catalog, versions: Versions, side: keyof Versions): Catalog {
  const lookUp: Catalog["lookUp"] = (kind, type, at) => {
    const found = catalog.lookUp(kind, type, at);
    // A name that the edit has taken away stays unknown.
    const isReplaced = isAbout(versions, catalog, kind, type, at) && (side === "before" || found.definition);
    const definition = versions[side];
    return isReplaced && definition ? { definition, rivals: [] } : found;
  };
  return withLookUp(catalog, lookUp);
}

export function withLookUp(catalog: Catalog, lookUp: Catalog["lookUp"]): Catalog {
  return {
    lookUp,
    find: (kind, type, uri) => lookUp(kind, type, startOf(uri)).definition,
    list: (kind, from) => catalog.list(kind, from),
    findReferable: (...query) => catalog.findReferable(...query),
  };
}

/** Whether a `type` of that kind can name the definition. */
export function serves(definition: Definition, kind: DefinitionKind): boolean {
  return definition.kind === kind || (definition.kind === "workload" && kind === "component");
}

/** The earlier version may be a file of the workspace too, and nearer to the Application. */
function isAbout(
  { before, after }: Versions,
  catalog: Catalog,
  ...[kind, type, at]: Parameters<Catalog["lookUp"]>
): boolean {
  const { name, revision } = splitType(type);
  if (!serves(after ?? before, kind) || (name !== after?.name && name !== before.name)) return false;
  const { definition, otherRevisions } = catalog.lookUp(kind, type, at);
  if (definition === undefined) return name !== after?.name && revision === undefined;
  if (after === undefined) return false;
  const isStillOffered = revision === undefined || before.revision === after.revision;
  return (
    otherRevisions === undefined &&
    (isSame(definition, after) || (name === after.name && isStillOffered && isSame(definition, before)))
  );
}

/** Not by identity, because the user may go on typing while the comparison runs. */
function isSame(a: Definition, b: Definition): boolean {
  return (
    a.location.uri === b.location.uri &&
    a.name === b.name &&
    a.revision === b.revision &&
    a.isSnapshot === b.isSnapshot
  );
}
