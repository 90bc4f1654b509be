/** A proxy on loopback that stands for a hub with its cluster gateway, and for all that can go wrong on the way. */
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import path from "node:path";
import type { TestCluster } from "./cluster";

/** `refuse` cuts the connection, `hang` goes silent, and a number is an HTTP status. */
export type Fault = "refuse" | "hang" | number;

export interface Passage {
  /** `local` for the hub. */
  readonly cluster: string;
  readonly method: string;
  /** Without the gateway's prefix, and with the query. */
  readonly path: string;
  readonly isWatch: boolean;
}

const prefix = /^\/apis\/cluster\.core\.oam\.dev\/v1alpha1\/clustergateways\/([^/]+)\/proxy/;

export class Gateway {
  /** Every request so far. */
  readonly requests: Passage[] = [];
  /** How many connections clients have made so far. */
  connections = 0;
  private readonly open = new Map<ServerResponse, { passage: Passage; silence?: () => void }>();
  private readonly agent = new https.Agent({ keepAlive: true });
  private readonly listener: https.Server;
  private faults: { fault: Fault; hits: (passage: Passage) => boolean }[] = [];

  private constructor(
    private readonly hub: TestCluster,
    private readonly members: Record<string, TestCluster>,
  ) {
    this.listener = https.createServer(hub.tls, (request, response) => this.pass(request, response));
    this.listener.on("secureConnection", () => this.connections++);
  }

  /** `members` are the clusters behind it, by name. One server may stand for several. */
  static async start(hub: TestCluster, members: Record<string, TestCluster> = {}) {
    const gateway = new Gateway(hub, members);
    await once(gateway.listener.listen(0, "127.0.0.1"), "listening");
    writeFileSync(
      gateway.kubeconfig,
      readFileSync(hub.kubeconfig, "utf8").replace(hub.server, gateway.server),
    );
    return gateway;
  }

  get server() {
    return `https://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  /** The hub's contexts, through this proxy. */
  get kubeconfig() {
    return path.join(this.hub.home, `kubeconfig-${new URL(this.server).port}`);
  }

  get env() {
    return { ...this.hub.env, KUBECONFIG: this.kubeconfig };
  }

  /** Those that are open now. */
  get watches() {
    return [...this.open.values()].map(({ passage }) => passage).filter(({ isWatch }) => isWatch);
  }

  /** Until `mend`, for a cluster's requests or those that a function picks. Open ones are hit too. */
  fail(fault: Fault, which: string | ((passage: Passage) => boolean) = () => true) {
    const hits = typeof which === "string" ? ({ cluster }: Passage) => cluster === which : which;
    this.faults.push({ fault, hits });
    for (const [response, { passage, silence }] of this.open) {
      if (!hits(passage)) continue;
      silence?.();
      if (fault === "refuse") response.destroy();
      else if (fault !== "hang") answer(response, fault);
    }
  }

  /** What has gone silent stays so, as after a change of network. */
  mend() {
    this.faults = [];
  }

  async stop() {
    this.listener.close().closeAllConnections();
    this.agent.destroy();
    await once(this.listener, "close");
  }

  private pass(request: IncomingMessage, response: ServerResponse) {
    const [matched = "", cluster = "local"] = prefix.exec(request.url!) ?? [];
    const url = request.url!.slice(matched.length);
    const passage = { cluster, method: request.method!, path: url, isWatch: /[?&]watch=true/.test(url) };
    this.requests.push(passage);
    this.open.set(response, { passage });
    response.on("close", () => this.open.delete(response));

    const target = matched ? this.members[cluster] : this.hub;
    const fault = this.faults.findLast(({ hits }) => hits(passage))?.fault;
    if (fault === "refuse") response.destroy();
    else if (fault === "hang") request.resume();
    else if (fault !== undefined || target === undefined) answer(response, fault ?? 404);
    else this.forward(request, response, target, passage);
  }

  private forward(request: IncomingMessage, response: ServerResponse, target: TestCluster, passage: Passage) {
    // The gateway has credentials of its own for each cluster.
    const own = target !== this.hub && { authorization: `Bearer ${target.tokens.admin}` };
    const onward = https.request(target.server + passage.path, {
      method: request.method,
      headers: { ...request.headers, ...own },
      agent: this.agent,
      ca: target.tls.cert,
    });
    let isSilent = false;
    const silence = () => {
      isSilent = true;
      onward.destroy();
    };
    const cut = () => {
      if (isSilent) return;
      if (response.headersSent || target === this.hub) response.destroy();
      else answer(response, 502);
    };
    this.open.set(response, { passage, silence });
    response.on("close", () => response.writableFinished || silence());
    onward.on("error", cut).on("response", (reply) => {
      response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      reply.on("error", cut);
      reply.on("data", (chunk) => isSilent || response.write(chunk));
      reply.on("end", () => isSilent || response.end());
    });
    request.pipe(onward);
  }
}

/** A stream that has begun gets it as an event. */
function answer(response: ServerResponse, code: number) {
  const status = { kind: "Status", apiVersion: "v1", status: "Failure", code, message: `status ${code}` };
  if (response.writableEnded) return;
  if (response.headersSent)
    return void response.end(`${JSON.stringify({ type: "ERROR", object: status })}\n`);
  response.writeHead(code, {
    "Content-Type": "application/json",
    ...(code === 429 && { "Retry-After": "1" }),
  });
  response.end(JSON.stringify(status));
}
