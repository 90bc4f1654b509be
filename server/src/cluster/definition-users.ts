/** The cluster's Applications that follow some definitions. It only reads. */
import { stringifyJson } from "../base/json";
import { typesUsedBy } from "../features/used-definitions";
import { type Resource, resourceKinds } from "../vela/model";
import { readVelaFile } from "../vela/read";
import type { ClusterConnection } from "./connection";
import { Lookups } from "./lookups";
import { collectionPath } from "./paths";
import { listAll } from "./read";
import { nameOf, systemNamespace, velaApiVersion } from "./resources";

/**
 * The Applications that can see a definition in `home`. Where not all may be listed, `items` has those of the
 * context's namespace, or is absent.
 */
export async function applicationsSeeing(
  connection: ClusterConnection,
  home: string,
  signal?: AbortSignal,
): Promise<{ items?: Resource[]; isWhole: boolean }> {
  const list = (namespace?: string): Promise<Resource[] | undefined> =>
    listAll(connection, collectionPath(velaApiVersion, "applications", namespace), {}, signal);
  const isShared = home === systemNamespace;
  const all = await list(isShared ? undefined : home);
  return {
    items: all ?? (isShared ? await list(connection.target.namespace) : undefined),
    isWhole: all !== undefined,
  };
}

export class DefinitionUsers {
  private readonly lookups = new Map<string, Lookups>();

  constructor(
    private readonly connection: ClusterConnection,
    private readonly definitions: readonly Resource[],
  ) {}

  async candidates(): Promise<Resource[]> {
    const homes = new Set(this.definitions.map((each) => nameOf(each, "").namespace));
    const lists = (homes.has(systemNamespace) ? [systemNamespace] : [...homes]).map((home) =>
      applicationsSeeing(this.connection, home),
    );
    return (await Promise.all(lists)).flatMap(({ items }) => items ?? []);
  }

  /** Those of the definitions that it uses. A type that pins a revision uses none of them. */
  async usedBy(resource: Resource): Promise<Resource[]> {
    const { namespace } = nameOf(resource, "");
    const visible = this.definitions.filter((each) =>
      [namespace, systemNamespace].includes(nameOf(each, "").namespace),
    );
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

    const used: Resource[] = [];
    for (const definition of visible) {
      const { kind, name, namespace: home } = nameOf(definition, "");
      const use = uses.find((each) => resourceKinds[each.kind] === kind && each.entry.type === name);
      // One beside the Application shadows one in vela-system.
      if (use && (home === namespace || !(await lookups.definitionIn(namespace, use.kind, name)).resource))
        used.push(definition);
    }
    return used;
  }
}
