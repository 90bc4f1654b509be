import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import type { KubeConfig } from "@kubernetes/client-node";
import { type JsonObject, listAt, objectAt, stringAt, stringsAt } from "../base/json";
import { messageOf } from "../base/problem";
import type { ClusterTarget } from "../protocol";
import { ClusterError } from "./failure";
import type { Access } from "./kubeconfig";

/** Turns one context into the options of a request: certificates, tokens, login plugins and proxies. */
export class Credentials {
  /** Holds the tokens that a plugin has issued, until they expire. */
  private config?: KubeConfig;
  private pending?: Promise<RequestOptions>;

  constructor(
    private readonly target: ClusterTarget,
    readonly access: Access,
  ) {}

  /** Callers share one attempt, so that a plugin that waits for the user opens one login page. */
  requestOptions(): Promise<RequestOptions> {
    this.pending ??= this.authenticate()
      .catch((error: unknown) => {
        // A parser's message would quote the plugin's output, and with it the token.
        const reason =
          error instanceof SyntaxError ? "its login plugin printed no credential" : messageOf(error);
        const message = `Cannot log in to ${this.target.context}: ${reason.trim() || "its login plugin failed"}`;
        throw new ClusterError("credentials", message);
      })
      .finally(() => (this.pending = undefined));
    return this.pending;
  }

  private async authenticate(): Promise<RequestOptions> {
    // Like kubectl, send no credentials over plain HTTP, as to `kubectl proxy`.
    const plain = this.target.server.startsWith("http:");
    const user = plain ? {} : this.access.user;
    const cluster = { ...this.access.cluster, server: this.target.server };
    this.config ??= await load(plain ? { ...cluster, "insecure-skip-tls-verify": true } : cluster, user);
    const options = { headers: await headersOf(user) };
    await this.config.applyToHTTPSOptions(options);
    return options;
  }
}

async function load(cluster: JsonObject, user: JsonObject): Promise<KubeConfig> {
  // Loaded on first use, and from its own module: the package's index brings megabytes of generated clients.
  const { KubeConfig } = await import("@kubernetes/client-node/dist/config.js");
  const name = "pinned";
  const config = new KubeConfig();
  config.loadFromString(
    JSON.stringify({
      "current-context": name,
      contexts: [{ name, context: { cluster: name, user: name } }],
      clusters: [{ name, cluster }],
      users: [{ name, user: withExecInfo(user) }],
    }),
  );
  return config;
}

/** What kubectl makes of a user and the library overlooks. */
async function headersOf(user: JsonObject): Promise<Record<string, string | string[]>> {
  const tokenFile = stringAt(user, "tokenFile");
  const groups = stringsAt(user, "as-groups");
  return {
    ...(tokenFile && { Authorization: `Bearer ${(await readFile(tokenFile, "utf8")).trim()}` }),
    ...(groups.length > 0 && { "Impersonate-Group": groups }),
  };
}

/** Tells a login plugin which version to answer in, and that it has no terminal to ask on. */
function withExecInfo(user: JsonObject): JsonObject {
  const exec = objectAt(user, "exec");
  if (exec === undefined) return user;
  const info = { apiVersion: exec.apiVersion, kind: "ExecCredential", spec: { interactive: false } };
  const env = [...listAt(exec, "env"), { name: "KUBERNETES_EXEC_INFO", value: JSON.stringify(info) }];
  return { ...user, exec: { ...exec, env } };
}
