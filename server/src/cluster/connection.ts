/**
 * JSON over HTTP to one context's API server. The client library's typed calls are no use for a user's
 * manifest, because they silently drop the fields that their models do not know.
 */
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https, { type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject, parseJson, stringifyJson } from "../base/json";
import type { ClusterTarget } from "../protocol";
import { Credentials } from "./credentials";
import { ClusterError, networkError, statusError, timedOut } from "./failure";
import { type Environment, readAccess } from "./kubeconfig";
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
}

export interface ApiResponse {
  readonly code: number;
  readonly body: JsonObject;
  readonly warnings: string[];
}

/** Every failure is a `ClusterError`. */
export class ClusterConnection {
  private credentials?: Credentials;

  constructor(
    readonly target: ClusterTarget,
    private readonly env: Environment,
    private readonly timeoutMs = 30_000,
  ) {}

  async send(request: ApiRequest): Promise<ApiResponse> {
    const response = await this.open(request, this.timeoutMs);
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
  private async open(
    { path, query, cluster, patch, write, signal }: ApiRequest,
    idleMs: number,
  ): Promise<IncomingMessage> {
    const options = await this.authenticate();
    signal?.throwIfAborted();
    const content = patch ?? write;
    const body = content && stringifyJson(content.body);
    const url = new URL(`${this.target.server}${gatewayPath(cluster)}${path}`);
    url.search = new URLSearchParams(query).toString();
    const request = (url.protocol === "http:" ? http : https).request(url, {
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
    const deadline = setTimeout(() => request.destroy(timedOut(this.target)), this.timeoutMs);
    let response: IncomingMessage;
    try {
      request.end(body);
      [response] = (await once(request, "response")) as [IncomingMessage];
    } catch (error) {
      throw this.explain(error);
    } finally {
      clearTimeout(deadline);
    }
    // From here on a fault reaches whoever reads the response.
    request.on("error", (error) => response.destroy(error));
    request.setTimeout(idleMs, () => response.destroy(timedOut(this.target)));

    const code = response.statusCode ?? 0;
    if (code < 300) return response;
    // A plugin's token can be revoked before it expires.
    if (code === 401) this.credentials = undefined;
    throw statusError(
      this.target,
      code,
      objectIn(await this.read(response)),
      response.headers["retry-after"],
    );
  }

  /** Reads the kubeconfig each time, so that logging in again in a terminal is enough. */
  private async authenticate(): Promise<RequestOptions> {
    const access = await readAccess(this.target, this.env);
    if (this.credentials === undefined || !isDeepStrictEqual(access, this.credentials.access)) {
      this.credentials = new Credentials(this.target, access);
    }
    const message = `The login plugin of ${this.target.context} has not finished. Try kubectl in a terminal.`;
    let deadline: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      deadline = setTimeout(() => reject(new ClusterError("credentials", message)), this.timeoutMs);
    });
    return Promise.race([this.credentials.requestOptions(), late]).finally(() => clearTimeout(deadline));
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

function objectIn(json: string): JsonObject | undefined {
  try {
    const value = parseJson(json);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Deprecations and the remarks of admission webhooks, each sent as `299 - "text"`. */
function warningsOf(response: IncomingMessage): string[] {
  const headers = response.headersDistinct.warning ?? [];
  return headers.map((header) => header.replace(/^\d+ \S+ "(.*)"$/, "$1").replace(/\\(.)/g, "$1"));
}
