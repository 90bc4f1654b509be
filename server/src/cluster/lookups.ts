/** Finds by name what an Application refers to, where the controller would look for it. */
import { objectAt } from "../base/json";
import { catalogOf } from "../features/revision-objects";
import {
  type Catalog,
  type DefinitionKind,
  type Referable,
  type Resource,
  resourceKinds,
} from "../vela/model";
import { snapshotIn, splitType } from "../vela/revision";
import { isObjectName } from "../kubernetes/name-syntax";
import type { ClusterConnection } from "./connection";
import { isFailure } from "./failure";
import { collectionPath } from "./paths";
import { readIfPresent } from "./read";
import { systemNamespace, velaApiVersion } from "./resources";

export interface Found {
  readonly resource?: Resource;
  /** The user may not look, so it may well be there. */
  readonly isHidden?: boolean;
}

/** Each object is read once. */
export class Lookups {
  private readonly readings = new Map<string, Promise<Found>>();

  constructor(
    private readonly connection: ClusterConnection,
    /** The Application's. */
    private readonly namespace: string,
  ) {}

  async definition(kind: DefinitionKind, type: string): Promise<Found> {
    const { name, revision } = splitType(type);
    let isHidden = false;
    for (const namespace of [this.namespace, systemNamespace]) {
      const found = await (revision === undefined
        ? this.definitionIn(namespace, kind, name)
        : this.read(velaApiVersion, "definitionrevisions", namespace, `${name}-v${revision}`));
      const snapshot = found.resource && snapshotIn(found.resource);
      if (found.resource)
        return snapshot ? { resource: objectAt(found.resource, "spec", snapshot.field) } : found;
      isHidden ||= found.isHidden ?? false;
    }
    return { isHidden };
  }

  definitionIn(namespace: string, kind: DefinitionKind, name: string): Promise<Found> {
    return this.read(velaApiVersion, `${resourceKinds[kind].toLowerCase()}s`, namespace, name);
  }

  referable(kind: Referable["kind"], name: string): Promise<Found> {
    return this.read(
      "core.oam.dev/v1alpha1",
      kind === "Policy" ? "policies" : "workflows",
      this.namespace,
      name,
    );
  }

  /** A catalog cannot wait, so `work` is done again until all that it asks for has been read. */
  async withCatalog<T>(work: (catalog: Catalog) => T | Promise<T>): Promise<T> {
    const known = new Map<string, Resource | undefined>();
    for (;;) {
      const wanted = new Map<string, () => Promise<Found>>();
      const ask = (key: string, read: () => Promise<Found>): Resource | undefined => {
        if (!known.has(key)) wanted.set(key, read);
        return known.get(key);
      };
      const result = await work(
        catalogOf(
          (kind, type) => ask(`${kind}/${type}`, () => this.definition(kind, type)),
          (kind, name) => ask(`${kind}/${name}`, () => this.referable(kind, name)),
        ),
      );
      if (wanted.size === 0) return result;
      await Promise.all([...wanted].map(async ([key, read]) => known.set(key, (await read()).resource)));
    }
  }

  private read(apiVersion: string, plural: string, namespace: string, name: string): Promise<Found> {
    if (!isObjectName(name) || !isObjectName(namespace)) return Promise.resolve({});
    const path = `${collectionPath(apiVersion, plural, namespace)}/${name}`;
    const reading =
      this.readings.get(path) ??
      readIfPresent(this.connection, path).then(
        (resource) => ({ resource }),
        (error: unknown) => {
          if (isFailure(error, "forbidden")) return { isHidden: true };
          throw error;
        },
      );
    this.readings.set(path, reading);
    return reading;
  }
}
