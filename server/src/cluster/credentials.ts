import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import type { KubeConfig } from "@kubernetes/client-node";
import { type JsonObject, listAt, objectAt, stringAt, stringsAt, valueAt } from "../base/json";
import { messageOf } from "../base/problem";
import type { ClusterTarget } from "../protocol";
import { ClusterError } from "./failure";
import type { Access, Environment } from "./kubeconfig";
import { LoginPlugin } from "./login-plugin";

/** The way in for one request. */
export interface Pass {
  readonly options: RequestOptions;
  /** To be told whether the server took it. */
  judge(isAccepted: boolean): void;
}

/** Turns one context into the options of a request: certificates, tokens, login plugins and proxies. */
export class Credentials {
  private readonly cluster: JsonObject;
  private readonly user: JsonObject;
  private readonly plugin?: LoginPlugin;
  /** Holds the tokens that an identity provider has renewed. */
  private config?: Promise<KubeConfig>;
  private pending?: Promise<Pass>;

  constructor(
    private readonly target: ClusterTarget,
    readonly access: Access,
    env: Environment = {},
    pluginLimitMs = 60_000,
  ) {
    // Like kubectl, send no credentials over plain HTTP, as to `kubectl proxy`.
    const plain = target.server.startsWith("http:");
    const { exec, ...user } = plain ? {} : access.user;
    this.user = user;
    this.cluster = {
      ...access.cluster,
      server: target.server,
      ...(plain && { "insecure-skip-tls-verify": true }),
    };
    const plugin = objectAt(exec);
    if (plugin) this.plugin = new LoginPlugin(plugin, execInfo(plugin, this.cluster), env, pluginLimitMs);
  }

  pass(): Promise<Pass> {
    this.pending ??= this.authenticate()
      .catch((error: unknown) => {
        // A parser's message would quote a token.
        const reason = error instanceof SyntaxError ? "its credential cannot be read." : messageOf(error);
        throw new ClusterError("credentials", `Cannot log in to ${this.target.context}: ${reason}`);
      })
      .finally(() => (this.pending = undefined));
    return this.pending;
  }

  private async authenticate(): Promise<Pass> {
    const headers = await headersOf(this.user);
    const options: RequestOptions = { headers };
    const [config, login] = await Promise.all([
      (this.config ??= load(this.cluster, this.user)),
      this.plugin?.current(),
    ]);
    if (login?.token) headers.Authorization = `Bearer ${login.token}`;
    if (login?.cert) Object.assign(options, { cert: login.cert, key: login.key });
    await config.applyToHTTPSOptions(options);
    // The library makes a new agent each time, which only a proxy needs.
    if (!this.cluster["proxy-url"]) delete options.agent;
    return { options, judge: (isAccepted) => login && this.plugin?.judge(login, isAccepted) };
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
      users: [{ name, user }],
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

/** Tells a login plugin that it has no terminal to ask on and, if it wants to know, about the cluster. */
function execInfo(exec: JsonObject, { extensions, ...cluster }: JsonObject): JsonObject {
  if (exec.provideClusterInfo !== true) return { interactive: false };
  const own = listAt(extensions).find(
    (each) => stringAt(each, "name") === "client.authentication.k8s.io/exec",
  );
  return { interactive: false, cluster: { ...cluster, config: valueAt(own, "extension") ?? null } };
}
