import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { ClusterConnection } from "../../../server/src/cluster/connection";
import { eventually } from "../../support/cluster";
import { kubeconfigOf, scratchHome } from "./scratch";

/** A server whose every answer the test writes, for the faults that a real one will not make on demand. */
export function fakeServer() {
  const home = scratchHome();
  let server: Server;
  let waiting: Exchange[];
  let address: string;

  setup(async () => {
    waiting = [];
    server = createServer((request, response) => waiting.push(new Exchange(request.url!, response)));
    await once(server.listen(0, "127.0.0.1"), "listening");
    address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    home.write("kubeconfig", kubeconfigOf("dev", address));
  });
  teardown(() => {
    server.close();
    server.closeAllConnections();
  });

  return {
    connect: (timeoutMs?: number) =>
      new ClusterConnection({ context: "dev", server: address, namespace: "team" }, home.env, timeoutMs),
    next: () =>
      eventually(() => {
        if (waiting.length === 0) throw new Error("No request came.");
        return waiting.shift()!;
      }),
  };
}

class Exchange {
  readonly path: string;
  readonly query: Record<string, string>;

  constructor(
    url: string,
    readonly response: ServerResponse,
  ) {
    const [path, query] = url.split("?");
    this.path = path;
    this.query = Object.fromEntries(new URLSearchParams(query));
  }

  answer(code: number, body: object | string, headers = {}) {
    this.response.writeHead(code, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  }

  /** Accepts a watch, and leaves it open. */
  emit(...events: [type: string, object: object][]) {
    this.response.flushHeaders();
    for (const [type, object] of events) this.response.write(`${JSON.stringify({ type, object })}\n`);
    return this.response;
  }
}
