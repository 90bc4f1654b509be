/** The cluster's Applications that follow some definitions. It only reads. */
import { stringifyJson } from "../base/json";
import { typesUsedBy } from "../features/used-definitions";
import type { ResourceName } from "../protocol";
import { type Resource, resourceKinds } from "../vela/model";
import { readVelaFile } from "../vela/read";
import type { ClusterConnection } from "./connection";
import { Lookups } from "./lookups";
import { collectionPath } from "./paths";
import { listAll } from "./read";
import { nameOf, systemNamespace, velaApiVersion } from "./resources";

export class DefinitionUsers {
  private readonly lookups = new Map<string, Lookups>();

  constructor(
    private readonly connection: ClusterConnection,
    private readonly definitions: readonly ResourceName[],
  ) {}

  /** All that may be listed, which can be those of the context's namespace alone. */
  async candidates(): Promise<Resource[]> {
    if (this.definitions.length === 0) return [];
    const list = (namespace?: string): Promise<Resource[] | undefined> =>
      listAll(this.connection, collectionPath(velaApiVersion, "applications", namespace), {});
    return (await list()) ?? (await list(this.connection.target.namespace)) ?? [];
  }

  /** Those of the definitions that it uses. A type that pins a revision uses none of them. */
  async usedBy(resource: Resource): Promise<ResourceName[]> {
    const { namespace } = nameOf(resource, "");
    const visible = this.definitions.filter((each) => [namespace, systemNamespace].includes(each.namespace));
    if (visible.length === 0) return [];
    const text = stringifyJson({
      apiVersion: velaApiVersion,
      kind: "Application",
      spec: resource.spec ?? {},
    });
    const [application] = readVelaFile("", text, "yaml").applications;
    const lookups = this.lookups.get(namespace) ?? new Lookups(this.connection, namespace);
    this.lookups.set(namespace, lookups);
    const uses = application ? await lookups.withCatalog((catalog) => typesUsedBy(application, catalog)) : [];

    const used: ResourceName[] = [];
    for (const definition of visible) {
      const { kind, name, namespace: home } = definition;
      const use = uses.find((each) => resourceKinds[each.kind] === kind && each.entry.type === name);
      // One beside the Application shadows one in vela-system.
      if (use && (home === namespace || !(await lookups.definitionIn(namespace, use.kind, name)).resource))
        used.push(definition);
    }
    return used;
  }
}
