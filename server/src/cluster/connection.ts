/**
 * JSON over HTTP to one context's API server. The client library's typed calls are no use for a user's
 * manifest, because they silently drop the fields that their models do not know.
 */
import { once } from "node:events";
import http, { type ClientRequest, type IncomingMessage } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { type JsonObject, stringifyJson } from "../base/json";
import type { ClusterTarget } from "../protocol";
import { Credentials, type Pass } from "./credentials";
import { ClusterError, networkError, statusError, timedOut } from "./failure";
import { objectIn } from "./json-text";
import { type Environment, readAccess } from "./kubeconfig";
import { tryKubectl } from "./login-plugin";
import { gatewayPath } from "./paths";

/** The name under which the API server records the fields that we set. */
export const fieldManager = "vela-ls";

export interface ApiRequest {
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  /** One behind the hub's gateway. The default is the hub itself. */
  readonly cluster?: string;
  /** With neither this nor `write`, the request is a GET. */
  readonly patch?: { readonly type: "apply-patch+yaml" | "merge-patch+json"; readonly body: JsonObject };
  readonly write?: { readonly method: "POST" | "PUT" | "DELETE"; readonly body: JsonObject };
  readonly signal?: AbortSignal;
  /** How long to wait for an answer. The default is the connection's. */
  readonly timeoutMs?: number;
}

export interface ApiResponse {
  readonly code: number;
  readonly body: JsonObject;
  readonly warnings: string[];
}

/** Every failure is a `ClusterError`. */
export class ClusterConnection {
  private credentials?: Credentials;
  private readonly agent: http.Agent;

  constructor(
    readonly target: ClusterTarget,
    private readonly env: Environment,
    private readonly timeoutMs = 30_000,
  ) {
    // A spare connection is closed before a router on the way is likely to have forgotten it.
    this.agent = new this.transport.Agent({ keepAlive: true, maxFreeSockets: 8, timeout: 15_000 });
  }

  private get transport(): typeof http | typeof https {
    return this.target.server.startsWith("http:") ? http : https;
  }

  async send(request: ApiRequest): Promise<ApiResponse> {
    const response = await this.open(request, request.timeoutMs ?? this.timeoutMs);
    const body = this.parse(await this.read(response));
    return { code: response.statusCode ?? 0, body, warnings: warningsOf(response) };
  }

  /** Resolves once the server has accepted. The objects, one a line, fail after `idleMs` of silence. */
  async stream(request: ApiRequest, idleMs: number): Promise<AsyncIterable<JsonObject>> {
    return this.objects(await this.open(request, idleMs));
  }

  /** As `stream`, for text such as a log. */
  async streamText(request: ApiRequest, idleMs: number): Promise<AsyncIterable<string>> {
    return this.chunks(await this.open(request, idleMs));
  }

  private async *chunks(response: IncomingMessage): AsyncIterable<string> {
    try {
      yield* response.setEncoding("utf8") as AsyncIterable<string>;
    } catch (error) {
      throw this.explain(error);
    }
  }

  private async *objects(response: IncomingMessage): AsyncIterable<JsonObject> {
    let unfinished = "";
    for await (const chunk of this.chunks(response)) {
      const lines = (unfinished + chunk).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (line.trim() !== "") yield this.parse(line);
    }
  }

  /** Gives a successful response, whose body may pause for `idleMs` at most. */
  private async open(request: ApiRequest, idleMs: number): Promise<IncomingMessage> {
    const pass = await this.authenticate(request.timeoutMs ?? this.timeoutMs);
    const response = await this.exchange(request, pass);
    response.setTimeout(idleMs, () => response.destroy(this.silence(request)));

    const code = response.statusCode ?? 0;
    // Behind the gateway, it may be the gateway's own credentials that are refused.
    if (!gatewayPath(request.cluster)) pass.judge(code !== 401);
    if (code < 300) return response;
    const status = objectIn(await this.read(response));
    throw statusError(this.addressee(request.cluster), code, status, response.headers["retry-after"]);
  }

  private async exchange(asked: ApiRequest, pass: Pass): Promise<IncomingMessage> {
    asked.signal?.throwIfAborted();
    let request: ClientRequest | undefined;
    const deadline = setTimeout(
      () => request?.destroy(this.silence(asked)),
      asked.timeoutMs ?? this.timeoutMs,
    );
    try {
      request = this.start(asked, pass);
      const [response] = (await once(request, "response")) as [IncomingMessage];
      // From here on a fault reaches whoever reads the response.
      request.on("error", (error) => response.destroy(error));
      return response;
    } catch (error) {
      // The server may have closed a spare connection just as we took it.
      const wasClosed = request?.reusedSocket && (error as NodeJS.ErrnoException).code === "ECONNRESET";
      if (!wasClosed) throw this.explain(error);
    } finally {
      clearTimeout(deadline);
    }
    return this.exchange(asked, pass);
  }

  private start(
    { path, query, cluster, patch, write, signal }: ApiRequest,
    { options }: Pass,
  ): ClientRequest {
    const content = patch ?? write;
    const body = content && stringifyJson(content.body);
    const url = new URL(`${this.target.server}${gatewayPath(cluster)}${path}`);
    url.search = new URLSearchParams(query).toString();
    const request = this.transport.request(url, {
      // A write cannot safely be sent twice, so it takes no spare connection.
      agent: content ? false : this.agent,
      ...options,
      method: patch ? "PATCH" : (write?.method ?? "GET"),
      headers: {
        ...options.headers,
        Accept: "application/json",
        "User-Agent": fieldManager,
        ...(body && {
          "Content-Type": `application/${patch?.type ?? "json"}`,
          "Content-Length": Buffer.byteLength(body),
        }),
      },
      signal,
    });
    return request.end(body);
  }

  /** What has silenced one connection has most likely silenced the spare ones. */
  private silence(request: ApiRequest): ClusterError {
    for (const socket of Object.values(this.agent.freeSockets).flat()) socket?.destroy();
    return timedOut(this.addressee(request.cluster));
  }

  /** Who a message says has failed. */
  addressee(cluster: string | undefined): ClusterTarget {
    const { target } = this;
    return gatewayPath(cluster) ? { ...target, context: `${cluster} (behind ${target.context})` } : target;
  }

  /** Reads the kubeconfig each time, so that logging in again in a terminal is enough. */
  private async authenticate(timeoutMs: number): Promise<Pass> {
    const access = await readAccess(this.target, this.env);
    if (this.credentials === undefined || !isDeepStrictEqual(access, this.credentials.access)) {
      // A plugin outlasts the request that started it, because the user may be logging in in a browser.
      this.credentials = new Credentials(this.target, access, this.env, 2 * this.timeoutMs);
    }
    const message = `The login plugin of ${this.target.context} has not finished. ${tryKubectl}`;
    let deadline: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      deadline = setTimeout(() => reject(new ClusterError("credentials", message)), timeoutMs);
    });
    return Promise.race([this.credentials.pass(), late]).finally(() => clearTimeout(deadline));
  }

  private read(response: IncomingMessage): Promise<string> {
    return text(response).catch((error: unknown) => Promise.reject(this.explain(error)));
  }

  private parse(json: string): JsonObject {
    const object = objectIn(json);
    if (object !== undefined) return object;
    const message = `${this.target.server} does not answer like a Kubernetes API server. Check your proxy.`;
    throw new ClusterError("unreachable", message);
  }

  private explain(error: unknown): ClusterError {
    return error instanceof ClusterError ? error : networkError(this.target, error);
  }
}

/** Deprecations and the remarks of admission webhooks, each sent as `299 - "text"`. */
function warningsOf(response: IncomingMessage): string[] {
  const headers = response.headersDistinct.warning ?? [];
  return headers.map((header) => header.replace(/^\d+ \S+ "(.*)"$/, "$1").replace(/\\(.)/g, "$1"));
}
