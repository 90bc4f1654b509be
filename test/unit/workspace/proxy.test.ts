import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import type { Duplex } from "node:stream";
import { downloadChart, downloadLimits } from "../../../server/src/host/chart-repository";
import { proxyFor } from "../../../server/src/host/proxy";

suite("choosing a proxy", () => {
  const chosen = (url: string, env: NodeJS.ProcessEnv) => proxyFor(new URL(url), env)?.host;

  test("each scheme has its variable, in either case", () => {
    const env = { https_proxy: "secure:1", HTTP_PROXY: "http://plain:2" };
    assert.deepEqual([chosen("https://a.test", env), chosen("http://a.test", env)], ["secure:1", "plain:2"]);
    assert.throws(() => chosen("https://a.test", { HTTPS_PROXY: "socks5://p" }), /HTTPS_PROXY must be/);
    assert.throws(() => chosen("https://a.test", { HTTPS_PROXY: "me:50%off@p" }), /HTTPS_PROXY.*%25/);
  });

  for (const [host, NO_PROXY, isDirect] of [
    ["a.test", "", false],
    ["a.test", "*", true],
    ["b.a.test", "other, A.test", true],
    ["ba.test", "a.test", false],
    ["a.test", ".a.test", false],
    ["b.a.test", "*.a.test", true],
    ["a.test", "a.test:443", true],
    ["a.test:8443", "a.test:443", false],
    ["10.1.2.3", "10.0.0.0/8", true],
    ["11.1.2.3", "10.0.0.0/8,11.0.0.0/99", false],
    ["127.0.0.1", "", true],
    ["[::1]", "", true],
  ] as const)
    test(`${host} is ${isDirect ? "direct" : "proxied"} with NO_PROXY=${NO_PROXY}`, () =>
      assert.equal(chosen(`https://${host}`, { HTTPS_PROXY: "p", NO_PROXY }), isDirect ? undefined : "p"));
});

/** The proxy answers by itself, so the repository's name is never looked up. */
suite("downloading through a proxy", () => {
  const saved = process.env;
  let proxy: Server;
  let asked: IncomingMessage[];
  const download = (url: string, timeoutMs = 5000) =>
    downloadChart(url, { pinned: "1.9.2" }, { ...downloadLimits, timeoutMs });

  setup(async () => {
    asked = [];
    proxy = createServer((request, response) => {
      asked.push(request);
      if (request.headers.host === "files.test") response.end("chart");
      else response.writeHead(302, { location: "http://files.test/core.tgz" }).end();
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const address = `http://gate:secret@127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    process.env = { HTTP_PROXY: address, HTTPS_PROXY: address };
  });
  teardown(() => {
    process.env = saved;
    proxy.close();
    proxy.closeAllConnections();
  });

  test("follows a redirect, and keeps the repository's password from another host", async () => {
    assert.equal(String((await download("http://me:word@charts.test")).archive), "chart");
    const gate = `Basic ${btoa("gate:secret")}`;
    assert.deepEqual(
      asked.map(({ url, headers }) => [url, headers.authorization, headers["proxy-authorization"]]),
      [
        ["http://charts.test/vela-core-1.9.2.tgz", `Basic ${btoa("me:word")}`, gate],
        ["http://files.test/core.tgz", undefined, gate],
      ],
    );
  });

  test("reaches a proxy at an IPv6 address", async function () {
    const hasIpv6 = Object.values(networkInterfaces()).some((all) =>
      all?.some(({ address }) => address === "::1"),
    );
    if (!hasIpv6) return this.skip();
    const address = `http://[::ffff:127.0.0.1]:${(proxy.address() as AddressInfo).port}`;
    process.env = { HTTP_PROXY: address, HTTPS_PROXY: address };
    assert.equal(String((await download("http://files.test")).archive), "chart");
    proxy.once("connect", (_, socket: Duplex) => socket.end("HTTP/1.1 407 No\r\n\r\n"));
    await assert.rejects(download("https://charts.test"), /407/);
  });

  test("asks for a tunnel for https, and tells of a refusal or a stall", async () => {
    proxy.once("connect", (request: IncomingMessage, socket: Duplex) => {
      asked.push(request);
      socket.end("HTTP/1.1 407 No\r\n\r\n");
    });
    await assert.rejects(download("https://charts.test"), /through the proxy 127\.0\.0\.1:\d+ failed: .*407/);
    assert.equal(asked[0].url, "charts.test:443");
    proxy.once("connect", (_, socket: Duplex) => socket.resume().on("end", () => socket.destroy()));
    await assert.rejects(download("https://charts.test", 50), /took more than 0\.05 seconds/);
  });
});
