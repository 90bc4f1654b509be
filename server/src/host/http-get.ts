/** A GET that follows redirects and the environment's proxy. Node's own `fetch` knows no proxy. */
import http, { type IncomingMessage, type OutgoingHttpHeaders, type RequestOptions } from "node:http";
import https from "node:https";
import { HttpsProxyAgent } from "hpagent";
import { proxyFor, withoutBrackets } from "./proxy";

const maxRedirects = 20;

/** The user and password of `home` go to its origin alone. */
export async function httpGet(url: URL, home: URL, signal: AbortSignal): Promise<IncomingMessage> {
  for (let redirects = 0; redirects <= maxRedirects; redirects++) {
    const login = url.origin === home.origin ? loginOf(home, "Authorization") : {};
    const response = await send(url, { "User-Agent": "vela-ls", Accept: "*/*", ...login }, signal);
    const { location } = response.headers;
    if (location === undefined || ![301, 302, 303, 307, 308].includes(response.statusCode ?? 0))
      return response;
    response.destroy();
    const next = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
    if (next === undefined || !/^https?:$/.test(next.protocol))
      throw new Error("The server redirects to what is no web address.");
    url = next;
  }
  throw new Error("The server redirects too often.");
}

function send(url: URL, headers: OutgoingHttpHeaders, signal: AbortSignal): Promise<IncomingMessage> {
  const proxy = proxyFor(url, process.env);
  const options = { ...routeTo(url, proxy, headers, signal), signal };
  return new Promise((resolve, reject) => {
    (options.protocol === "https:" ? https : http)
      .get(options, resolve)
      .on("error", (error: NodeJS.ErrnoException) => {
        const through = proxy ? ` through the proxy ${proxy.host}` : "";
        reject(
          new Error(`The connection${through} failed: ${error.message || error.code}.`, { cause: error }),
        );
      });
  });
}

function routeTo(
  url: URL,
  proxy: URL | undefined,
  headers: OutgoingHttpHeaders,
  signal: AbortSignal,
): RequestOptions {
  const path = url.pathname + url.search;
  if (proxy === undefined) return { ...serverOf(url), path, headers };
  if (url.protocol === "https:") {
    // The library would keep an IPv6 address's brackets, and wait for a silent proxy for ever. Its types omit both.
    const proxyRequestOptions = { hostname: withoutBrackets(proxy.hostname), signal } as object;
    const agent = new HttpsProxyAgent({ proxy, proxyRequestOptions });
    return { ...serverOf(url), path, headers, agent };
  }
  // Most proxies open tunnels only for TLS.
  return {
    ...serverOf(proxy),
    path: url.origin + path,
    headers: { ...headers, Host: url.host, ...loginOf(proxy, "Proxy-Authorization") },
  };
}

function serverOf({ protocol, hostname, port }: URL): RequestOptions {
  return { protocol, host: withoutBrackets(hostname), port };
}

function loginOf({ username, password }: URL, header: string): OutgoingHttpHeaders {
  const login = Buffer.from(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`);
  return username === "" ? {} : { [header]: `Basic ${login.toString("base64")}` };
}
