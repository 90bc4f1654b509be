/** The requests about a cluster. Only applying and watching contact one. */
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Connection } from "vscode-languageserver";
import { stringAt, stringifyJson } from "../base/json";
import type { Outcome } from "../base/problem";
import { ApplicationFeed } from "../cluster/application-feed";
import { applyAll } from "../cluster/apply";
import { ClusterConnection } from "../cluster/connection";
import { FactsFollower } from "../cluster/facts-follower";
import { listContexts } from "../cluster/kubeconfig";
import { nameOf } from "../cluster/resources";
import { DefinitionCache } from "../host/definition-cache";
import {
  applicationsNotification,
  applyPlanRequest,
  applyRequest,
  type ApplyResult,
  type ClusterTarget,
  contextsRequest,
  unwatchRequest,
  watchApplicationsRequest,
} from "../protocol";
import type { Resource } from "../vela/model";
import type { ClusterFacts } from "../workspace/workspace";

export interface ClusterHost {
  /** The resources to apply for the newest text of a document, with the problems found locally. */
  manifests(uri: string): Promise<Outcome<Resource[]>>;
  /** Told of the cluster that is being watched, and with empty facts when none is any more. */
  learn(facts: ClusterFacts): void;
}

export function registerCluster(connection: Connection, host: ClusterHost): { dispose(): void } {
  const feeds = new Map<number, { feed: ApplicationFeed; cluster: ClusterConnection }>();
  const cache = new DefinitionCache();
  const facts = new FactsFollower(
    (read) => host.learn(read),
    (cluster, definitions) => cache.storeCluster(cluster, definitions),
  );
  let latest: ClusterConnection | undefined;

  /** Requests for one target share a connection, and with it a login. */
  function connect(target: ClusterTarget): ClusterConnection {
    if (latest === undefined || !isDeepStrictEqual(latest.target, target)) {
      latest = new ClusterConnection(target, process.env);
    }
    return latest;
  }

  function unwatch(id: number): void {
    feeds.get(id)?.feed.dispose();
    feeds.delete(id);
    facts.follow([...feeds.values()].at(-1)?.cluster);
  }

  const handlers = [
    connection.onRequest(contextsRequest, ({ kubeconfig }) => listContexts(kubeconfig, process.env)),

    connection.onRequest(applyPlanRequest, async ({ textDocument, target }) => {
      const { value = [], problems } = await host.manifests(textDocument.uri);
      return {
        resources: value.map((manifest) => nameOf(manifest, target.namespace)),
        errors: problems.filter((each) => each.severity === "error").map((each) => each.message),
        digest: digestOf(value),
      };
    }),

    connection.onRequest(applyRequest, async ({ textDocument, target, takeOver, digest }) => {
      const { value = [] } = await host.manifests(textDocument.uri);
      if (value.length === 0) return refusal("The file has nothing to apply.");
      if (digest !== undefined && digest !== digestOf(value))
        return refusal("The file has changed since you confirmed. Apply it again.");
      const result = await applyAll(connect(target), value, takeOver);
      if (value.some((manifest) => stringAt(manifest, "kind")?.endsWith("Definition"))) facts.refresh();
      return result;
    }),

    connection.onRequest(watchApplicationsRequest, ({ id, target }) => {
      unwatch(id);
      const cluster = connect(target);
      const feed = new ApplicationFeed(cluster, (changes) => {
        if (changes.stale === undefined) facts.retry();
        void connection.sendNotification(applicationsNotification, { id, ...changes });
      });
      feeds.set(id, { feed, cluster });
      facts.follow(cluster);
    }),

    connection.onRequest(unwatchRequest, ({ id }) => unwatch(id)),
  ];

  return {
    dispose() {
      for (const id of feeds.keys()) unwatch(id);
      for (const handler of handlers) handler.dispose();
    },
  };
}

function digestOf(manifests: readonly Resource[]): string {
  return createHash("sha256").update(stringifyJson(manifests)).digest("hex");
}

function refusal(message: string): ApplyResult {
  return { applied: [], failure: { kind: "refused", message } };
}
