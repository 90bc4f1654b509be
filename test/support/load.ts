/**
 * Measures the built server under many Applications whose workloads keep changing.
 * Usage: tsx test/support/load.ts [APPLICATIONS] [EVENTS_A_SECOND] [SECONDS] [distinct]
 * With `distinct`, no two events write the same status, so that each must be evaluated.
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import pLimit from "p-limit";
import { applicationsNotification } from "../../server/src/protocol";
import { eventually, TestCluster } from "./cluster";
import { corpusPath } from "./corpus";
import { create, deployment, labelsOf, reference, running, setReady } from "./deployed";
import { Gateway } from "./gateway";
import { watchByLsp } from "./watching";

const [count = 500, rate = 50, seconds = 180] = process.argv.slice(2, 5).map(Number);
const isDistinct = process.argv[5] === "distinct";
const replicas = 1_000_000;
const apiVersion = "core.oam.dev/v1beta1";

/** Each has a Deployment, a tracker, and a revision that holds the real `webservice`. */
async function populate(cluster: TestCluster) {
  await cluster.installDefinitions("webservice");
  const webservice = await cluster.get("componentdefinition", "webservice", "vela-system");
  const packed = (content: object) => ({
    type: "gzip",
    data: gzipSync(JSON.stringify(content)).toString("base64"),
  });
  const definitions = packed({ componentDefinitions: { webservice } });
  const components = [{ name: "web", type: "webservice", properties: { image: "shop" } }];
  const add = async (index: number) => {
    const name = `app-${index}`;
    const workload = deployment(1, name, labelsOf(name));
    workload.spec.replicas = workload.status.replicas = workload.status.updatedReplicas = replicas;
    await create(cluster, workload);
    await create(cluster, {
      apiVersion,
      kind: "ResourceTracker",
      metadata: { name, labels: labelsOf(name) },
      spec: { type: "versioned", applicationGeneration: 1, compression: packed([reference(workload)]) },
    });
    await create(cluster, {
      apiVersion,
      kind: "ApplicationRevision",
      metadata: { name: `${name}-v1`, namespace: "default" },
      spec: { application: {}, compression: definitions },
    });
    await create(cluster, running([reference(workload)], name, { components }));
  };
  const inTurn = pLimit(8);
  await Promise.all(Array.from({ length: count }, (_, index) => inTurn(add, index)));
}

function spread(times: number[]) {
  const sorted = times.splice(0).sort((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(0);
  return `${at(0.5)}/${at(0.95)}/${at(1)} ms of ${sorted.length}`;
}

function serverUsage() {
  const rows = execFileSync("ps", ["-A", "-o", "ppid=,rss=,time=,args="], { encoding: "utf8" }).split("\n");
  const own = rows.find((row) => parseInt(row) === process.pid && row.includes("lsp --stdio"))!;
  const [, kilobytes, time] = own.trim().split(/\s+/);
  return `${Math.round(Number(kilobytes) / 1024)} MB, CPU ${time}`;
}

async function measure(cluster: TestCluster, gateway: Gateway) {
  const began = performance.now();
  const server = await watchByLsp({ ...gateway.env, XDG_CACHE_HOME: path.join(cluster.home, "cache") });
  const readyIn = (summary) => Number(/^Ready:(\d+)/.exec(summary.components[0].message ?? "")?.[1]);
  await server.focus(["app-0"], true);
  await eventually(() => {
    if (
      server.seen.names.length < count ||
      !server.seen.names.every((name) => readyIn(server.seen.summary(name)))
    )
      throw new Error("Not all are judged yet.");
  }, 120_000);
  console.log(
    `All ${count} judged after ${((performance.now() - began) / 1000).toFixed(1)} s; ${serverUsage()}`,
  );

  // An event is known by the number of ready replicas that it writes, which only rises.
  const unseen = new Set<{ name: string; ready: number; since: number }>();
  const [delays, hovers]: number[][] = [[], []];
  server.connection.onNotification(applicationsNotification, ({ changed, stale }) => {
    if (stale) console.log(`Stale: ${stale.message}`);
    for (const summary of changed)
      for (const event of unseen)
        if (event.name === summary.name && event.ready <= readyIn(summary) && unseen.delete(event))
          delays.push(performance.now() - event.since);
  });

  const uri = pathToFileURL(path.join(cluster.home, "webservice.cue")).href;
  const text = readFileSync(corpusPath("definitions/1.11/webservice.cue"), "utf8");
  const before = text.slice(0, text.indexOf("parameter.image") + 12).split("\n");
  const position = { line: before.length - 1, character: before.at(-1)!.length };
  const hover = async () => {
    const since = performance.now();
    if (!(await server.connection.sendRequest("textDocument/hover", { textDocument: { uri }, position })))
      throw new Error("The hover is empty.");
    hovers.push(performance.now() - since);
  };
  await server.open(uri, text);
  await server.diagnostics(uri);

  const start = performance.now();
  const work: Promise<unknown>[] = [];
  for (let event = 1; event <= rate * seconds; event++) {
    await sleep(start + (event * 1000) / rate - performance.now());
    const name = `app-${event % count}`;
    const ready = 1 + (isDistinct ? event : Math.ceil(event / count));
    unseen.add({ name, ready, since: performance.now() });
    work.push(setReady(cluster, name, ready));
    if (event % Math.ceil(rate / 5) === 0) work.push(hover());
    if (event % (rate * 20) === 0)
      console.log(
        `${event / rate} s: delay ${spread(delays)}; hover ${spread(hovers)};`,
        `${unseen.size} on their way; ${gateway.watches.length} watches; ${serverUsage()}`,
      );
  }
  await Promise.all(work);
  await server.stop();
}

async function main() {
  const cluster = await TestCluster.start();
  const gateway = await Gateway.start(cluster);
  try {
    await populate(cluster);
    console.log("Times are median/95th percentile/longest.");
    await measure(cluster, gateway);
  } finally {
    await gateway.stop();
    await cluster.stop();
  }
}

void main();
