import { LRUCache } from "lru-cache";
import { type Json, stringAt, valueAt } from "../../base/json";
import { hubCluster } from "../../vela/application/placements";
import type { ClusterConnection } from "../connection";
import { ClusterError, noGateway } from "../failure";
import { collectionPath } from "../paths";
import { discover } from "../resources";
import type { Scope } from "./reader";

/** What each cluster calls its kinds. The answers are shared, and forgotten soon, since a CRD may come. */
export class Discovery {
  private readonly known = new LRUCache<string, Promise<Json[]>>({ max: 500, ttl: 5000 });

  constructor(private readonly connection: ClusterConnection) {}

  /** An empty namespace stands for all. */
  async collectionPath({ cluster, apiVersion, kind, namespace }: Scope): Promise<string> {
    const served = (await this.typesOf(cluster, apiVersion)).find((type) => stringAt(type, "kind") === kind);
    if (served !== undefined) {
      const scope = valueAt(served, "namespaced") === true ? namespace || undefined : undefined;
      return collectionPath(apiVersion, stringAt(served, "name") ?? "", scope);
    }
    // A gateway answers 404 for a cluster that it does not know, as a cluster does for a kind.
    if (cluster !== hubCluster && (await this.typesOf(cluster, "v1")).length === 0) throw noGateway(cluster);
    throw new ClusterError("notFound", `${cluster} has no ${kind} in ${apiVersion}.`);
  }

  private typesOf(cluster: string, apiVersion: string): Promise<Json[]> {
    const key = JSON.stringify([cluster, apiVersion]);
    const known = this.known.get(key);
    if (known) return known;
    const types = discover(this.connection, apiVersion, cluster);
    // A question that goes unanswered must not hold up those who ask once the cluster is back.
    this.known.set(key, types, { ttl: 500 });
    types.then(
      () => this.known.set(key, types),
      () => this.known.delete(key),
    );
    return types;
  }
}
