/** What a cluster adds to a comparison of two versions: its own version, and its Applications. It only reads. */
import { stringAt, stringifyJson } from "../base/json";
import type { Core } from "../features/core";
import { type Candidate, serves, withLookUp } from "../features/impact/users";
import { typesUsedBy } from "../features/used-definitions";
import { isObjectName } from "../kubernetes/name-syntax";
import { factsOf, locateType } from "../vela/application/spec";
import { storeDefinition } from "../vela/definition/stored";
import type { Application, Catalog, Definition, Resource, VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { followsDefinitions, newestUnder, splitType } from "../vela/revision";
import type { ClusterConnection } from "./connection";
import { applicationsSeeing } from "./definition-users";
import { ClusterError } from "./failure";
import { contextOfHub } from "./hub-context";
import { Lookups } from "./lookups";
import { systemNamespace, velaApiVersion } from "./resources";

export class ClusterSide {
  private readonly lookups = new Map<string, Lookups>();

  private constructor(
    private readonly connection: ClusterConnection,
    private readonly core: Core,
    private readonly definition: Definition,
    /** Where applying would put the definition. */
    private readonly home: string,
  ) {}

  static async of(connection: ClusterConnection, core: Core, definition: Definition): Promise<ClusterSide> {
    const { value } = await storeDefinition(core.evaluator, definition);
    const written = stringAt(value?.resource, "metadata", "namespace") ?? "";
    // Helm may be left to name it.
    if (isObjectName(written)) return new ClusterSide(connection, core, definition, written);
    const { namespace } = connection.target;
    const beside = await new Lookups(connection, namespace).definitionIn(
      namespace,
      definition.kind,
      definition.name,
    );
    return new ClusterSide(connection, core, definition, beside.resource ? namespace : systemNamespace);
  }

  /** The version that the edited one would replace, or shadow. */
  async version(): Promise<Definition | undefined> {
    const { kind, name } = this.definition;
    const { resource, isHidden } = await this.lookupsIn(this.home).definition(kind, name);
    if (isHidden)
      throw new ClusterError(
        "forbidden",
        `You may not read the definition ${name} on ${this.connection.target.context}.`,
      );
    return resource && read(resource).definitions[0];
  }

  /** The cluster's Applications that can see the definition, each with the cluster's other definitions. */
  async candidates(signal?: AbortSignal): Promise<{ candidates: Candidate[]; notes: string[] }> {
    const { context, namespace: own } = this.connection.target;
    const { items: some, isWhole } = await applicationsSeeing(this.connection, this.home, signal);
    const notes = isWhole
      ? []
      : [`Applications cannot be listed on ${context}${some ? `, except in ${own}` : ""}.`];

    const clusterContext = await contextOfHub(this.connection);
    const files = (some ?? []).map((item) =>
      read({ ...item, apiVersion: velaApiVersion, kind: "Application" }),
    );
    const written = files.flatMap((file) => file.applications.map((application) => ({ file, application })));
    const candidates: Candidate[] = [];
    for (const namespace of new Set(written.map(({ application }) => factsOf(application).namespace))) {
      signal?.throwIfAborted();
      const { kind, name } = this.definition;
      const lookups = this.lookupsIn(namespace);
      if (namespace !== this.home && (await lookups.definitionIn(namespace, kind, name)).resource) continue;
      const here = written.filter(({ application }) => factsOf(application).namespace === namespace);
      const cluster = await this.catalogFor(namespace, here);
      for (const each of here)
        candidates.push({ ...each, clusterContext, catalog: this.withEdit(cluster, each.application) });
    }
    return { candidates, notes };
  }

  /** The same candidates, with the cluster's definitions for the types that are not at hand. */
  async complete(candidates: readonly Candidate[]): Promise<Candidate[]> {
    const cluster = await this.catalogFor(this.connection.target.namespace, candidates);
    return candidates.map((each) => ({
      ...each,
      catalog: withLookUp(each.catalog, (...asked) => {
        const local = each.catalog.lookUp(...asked);
        return local.definition || (local.pin ?? "cluster") !== "cluster" ? local : cluster.lookUp(...asked);
      }),
    }));
  }

  /** It has read all that the users among these Applications ask for. */
  private catalogFor(
    namespace: string,
    candidates: readonly { application: Application; catalog?: Catalog }[],
  ): Promise<Catalog> {
    return this.lookupsIn(namespace).withCatalog((cluster) => {
      for (const { application, catalog } of candidates) {
        const uses = typesUsedBy(application, catalog ?? cluster);
        if (uses.some(({ entry }) => splitType(entry.type).name === this.definition.name))
          for (const { kind, entry } of uses) cluster.lookUp(kind, entry.type, locateType(entry));
      }
      return cluster;
    });
  }

  private withEdit(cluster: Catalog, application: Application): Catalog {
    const { definition } = this;
    const updatesItself = followsDefinitions(application.form.node.value);
    return withLookUp(cluster, (kind, type, at) => {
      const { name, revision } = splitType(type);
      const follows =
        revision === undefined ||
        revision === definition.revision ||
        (updatesItself && newestUnder(revision, [definition.revision ?? ""]) !== undefined);
      if (serves(definition, kind) && name === definition.name && follows) return { definition, rivals: [] };
      const found = cluster.lookUp(kind, type, at);
      // The user may not be allowed to read it.
      return found.definition ? found : this.core.environment.lookUp(kind, type, at);
    });
  }

  private lookupsIn(namespace: string): Lookups {
    const lookups = this.lookups.get(namespace) ?? new Lookups(this.connection, namespace);
    this.lookups.set(namespace, lookups);
    return lookups;
  }
}

function read(resource: Resource): VelaFile {
  const steps = [resource.kind, ...["namespace", "name"].map((key) => stringAt(resource, "metadata", key))];
  return readVelaFile(
    `cluster:${steps.filter((step) => typeof step === "string").join("/")}`,
    stringifyJson(resource),
    "yaml",
  );
}
