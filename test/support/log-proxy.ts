/** Stands for the kubelets: it answers `/log`, and passes all else on to a gateway. */
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import type { TestCluster } from "./cluster";
import type { Gateway } from "./gateway";

const logPath = /^(?:.*\/clustergateways\/([^/]+)\/proxy)?\/api\/v1\/namespaces\/[^/]+\/pods\/([^/]+)\/log$/;

/** A log is named `pod/container`, after its cluster unless that is the hub. */
export class LogProxy {
  /** The requests that follow a log now. */
  readonly open = new Map<ServerResponse, string>();
  private readonly logs = new Map<string, string[]>();
  private readonly listener: https.Server;
  private clock = Date.UTC(2026, 0, 1);

  private constructor(
    private readonly hub: TestCluster,
    private readonly gateway: Gateway,
  ) {
    this.listener = https.createServer(hub.tls, (request, response) => this.answer(request, response));
  }

  static async start(hub: TestCluster, gateway: Gateway) {
    const proxy = new LogProxy(hub, gateway);
    await once(proxy.listener.listen(0, "127.0.0.1"), "listening");
    writeFileSync(
      proxy.env.KUBECONFIG,
      readFileSync(hub.kubeconfig, "utf8").replace(hub.server, proxy.server),
    );
    return proxy;
  }

  get server() {
    return `https://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  get env() {
    return { ...this.hub.env, KUBECONFIG: `${this.gateway.kubeconfig}-logs` };
  }

  /** Lines that are printed together get the same time. */
  print(log: string, ...texts: string[]) {
    const time = new Date((this.clock += 100)).toISOString();
    const lines = texts.map((text) => `${time} ${text}\n`);
    this.logs.set(log, [...(this.logs.get(log) ?? []), ...lines]);
    for (const [response, followed] of this.open) if (followed === log) response.write(lines.join(""));
  }

  /** The container ends, and its log becomes the previous one. */
  crash(log: string) {
    this.logs.set(`${log} previous`, this.logs.get(log) ?? []).delete(log);
    for (const [response, followed] of this.open) if (followed === log) response.end();
  }

  cut() {
    for (const response of this.open.keys()) response.destroy();
  }

  async stop() {
    this.listener.close().closeAllConnections();
    await once(this.listener, "close");
  }

  private answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams: query } = new URL(request.url!, this.server);
    const [, cluster, pod] = logPath.exec(pathname) ?? [];
    if (pod === undefined) return this.forward(request, response);
    const log = [cluster, pod, query.get("container")].filter(Boolean).join("/");
    const since = Date.parse(query.get("sinceTime") ?? "1970");
    const lines = (this.logs.get(query.has("previous") ? `${log} previous` : log) ?? [])
      .filter((line) => Date.parse(line.slice(0, line.indexOf(" "))) >= since)
      .slice(-Number(query.get("tailLines") ?? Infinity));
    response.writeHead(200, { "Content-Type": "text/plain" }).flushHeaders();
    response.write(lines.join(""));
    if (!query.has("follow")) return void response.end();
    this.open.set(response, log);
    response.on("close", () => this.open.delete(response));
  }

  private forward(request: IncomingMessage, response: ServerResponse) {
    const { method, headers } = request;
    const onward = https.request(this.gateway.server + request.url, {
      method,
      headers,
      ca: this.hub.tls.cert,
    });
    onward.on("error", () => response.destroy());
    onward.on("response", (reply) => {
      response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      reply.on("error", () => response.destroy()).pipe(response);
    });
    response.on("close", () => response.writableFinished || onward.destroy());
    request.pipe(onward);
  }
}
