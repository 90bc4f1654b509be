/** Replays a real controller's recordings, and checks what a panel shows at each moment. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { ApplicationSummary } from "../../../server/src/protocol";
import { corpusPath, corpusRows, corpusSuite } from "../../support/corpus";
import { World } from "../../support/live";

const replays = new Map<string, Promise<{ seconds: number; summary?: ApplicationSummary }[]>>();

/** The recordings leave the definitions out, so the cluster is given those of the same release. */
async function record(stream: string) {
  const world = new World();
  for (const { definition, resource } of corpusRows("resources"))
    if (definition.startsWith("definitions/1.11/"))
      world.put({ ...resource, metadata: { ...resource.metadata, namespace: "vela-system" } });
  const moments = [];
  for (const line of readFileSync(corpusPath("streams", `${stream}.jsonl`), "utf8")
    .trim()
    .split("\n")) {
    const { ms, type, object } = JSON.parse(line);
    if (type === "ACTION") continue;
    if (type === "DELETED") world.remove(object);
    else world.put(object);
    moments.push({ seconds: ms / 1000, summary: await world.summary() });
  }
  return moments;
}

function replay(stream: string) {
  if (!replays.has(stream)) replays.set(stream, record(stream));
  return replays.get(stream)!;
}

/** The summary on show at that moment. */
async function at(stream: string, seconds: number) {
  return (await replay(stream)).findLast((each) => each.seconds <= seconds)!.summary!;
}

const verdict = ({ health, message }) => [health, message];
const old = ({ oldRevisions }: ApplicationSummary) =>
  oldRevisions.flatMap(({ revision, resources }) =>
    resources.map(({ name, health }) => `${revision} ${name} ${health}`),
  );

/** Every change of health, with its time. So a wrong answer fails even if it lasts for one event. */
const timelines = {
  healthy: "0.0 progressing, 3.1 healthy",
  update: "0.0 progressing, 3.0 healthy, 5.1 progressing, 9.9 healthy",
  "unknown-type": "0.0 progressing, 0.1 failed, 4.0 progressing, 6.4 healthy, 8.6 progressing, 8.6 failed",
  "bad-properties": "0.1 progressing, 51.9 failed, 54.3 progressing, 57.1 healthy",
  degraded: "0.0 progressing, 3.0 healthy, 8.1 unhealthy, 72.1 healthy",
  "suspend-resume": "0.0 progressing, 2.8 suspended, 6.2 progressing, 8.9 healthy",
  "terminate-restart":
    "0.0 progressing, 2.7 suspended, 5.3 progressing, 8.0 terminated, 14.8 progressing, 15.1 healthy",
  "publish-version":
    "0.0 progressing, 2.5 healthy, 4.6 progressing, 4.7 undeployed, 9.6 progressing, 13.9 suspended, 16.9 progressing, 17.3 healthy",
  "old-revision-kept": "0.0 progressing, 3.5 healthy, 5.9 progressing, 8.5 healthy",
  "gc-failure":
    "0.0 progressing, 3.0 healthy, 8.4 progressing, 11.2 healthy, 16.4 progressing, 19.1 healthy, 23.8 progressing, 24.0 healthy",
  delete: "0.0 progressing, 3.1 healthy, 5.5 deleting, 5.6 gone",
};

corpusSuite("recorded streams", () => {
  for (const [stream, expected] of Object.entries(timelines)) {
    test(`${stream}: each change of health`, async () => {
      const changes = (await replay(stream)).filter(
        (each, i, all) => each.summary?.health !== all[i - 1]?.summary?.health,
      );
      assert.equal(
        changes.map((each) => `${each.seconds.toFixed(1)} ${each.summary?.health ?? "gone"}`).join(", "),
        expected,
      );
    });
  }

  test("a component has its objects, and a workload its pods", async () => {
    assert.deepEqual(verdict((await at("healthy", 0.7)).components[0]), ["progressing", "Ready:0/2"]);
    const [web] = (await at("healthy", 3.2)).components;
    assert.deepEqual(verdict(web), ["healthy", "Ready:2/2"]);
    assert.deepEqual(
      web.resources.map(({ kind, name, children }) => `${kind} ${name} ${children.length}`),
      ["Deployment web 2", "Service web 0", "Ingress web 0"],
    );
  });

  test("an update hides the old components until its own run starts", async () => {
    assert.deepEqual(verdict((await at("update", 5.15)).components[0]), ["unknown", undefined]);
    assert.deepEqual(verdict((await at("update", 5.3)).components[0]), [
      "progressing",
      "Rolling out (Ready:2/2)",
    ]);
    assert.equal((await at("update", 10)).revision, "shop-v2");
  });

  test("a parse error gives its message until the next edit, and the old workload runs on", async () => {
    assert.match((await at("unknown-type", 1)).message!, /webservise/);
    assert.equal((await at("unknown-type", 4.1)).message, "Waiting for the workflow");
    assert.equal((await at("unknown-type", 6.5)).revision, "shop-v1");
    assert.match((await at("unknown-type", 9)).message!, /scalar/);
    assert.deepEqual(old(await at("unknown-type", 9)), ["shop-v1 web healthy"]);
  });

  test("a failing step warns while it is retried, then fails the Application", async () => {
    assert.match((await at("bad-properties", 1)).warning!, /^Retrying step web: .*parameter\.image/s);
    assert.match((await at("bad-properties", 52)).message!, /^web: .*parameter\.image/s);
    assert.equal((await at("bad-properties", 54.4)).steps.length, 0);
  });

  test("crashed pods show at once, beside the controller's view for as long as that differs", async () => {
    const crashed = await at("degraded", 8.2);
    assert.match(crashed.message!, /^web: Ready:0\/2 — 2 pods: CrashLoopBackOff/);
    assert.deepEqual(crashed.components[0].controller, { health: "healthy", message: "Ready:2/2" });
    const views = await Promise.all(
      [8.2, 68, 68.7, 72.2, 78.8].map(async (seconds) => (await at("degraded", seconds)).controller?.health),
    );
    assert.deepEqual(views, ["healthy", "healthy", undefined, "unhealthy", undefined]);
  });

  test("steps and components that are not reached come from the spec", async () => {
    const { message, steps, components, actions } = await at("suspend-resume", 3);
    assert.equal(message, "Suspended at approve");
    assert.deepEqual(
      steps.map((step) => step.phase),
      ["succeeded", "suspending", undefined],
    );
    assert.deepEqual(
      components.map((each) => each.health),
      ["healthy", "unknown"],
    );
    assert.ok(actions.includes("resume"));
    assert.equal((await at("suspend-resume", 6.25)).message, "Resuming");
    const { subSteps } = (await at("suspend-resume", 6.5)).steps[2];
    assert.deepEqual(subSteps.map((step) => step.health).sort(), ["healthy", "progressing"]);
  });

  test("a terminated workflow can only be restarted, and its pods go on", async () => {
    const { actions, steps } = await at("terminate-restart", 8.2);
    assert.deepEqual([actions, steps.at(-1)!.phase], [["restart"], "skipped"]);
    const [web] = (await at("terminate-restart", 10.8)).components;
    assert.deepEqual([verdict(web), web.controller?.message], [["healthy", "Ready:1/1"], "Ready:0/1"]);
  });

  test("an ignored edit is not deployed, and after a rollback health comes from the workload", async () => {
    assert.match((await at("publish-version", 5)).message!, /not deployed.*"alpha"/);
    assert.deepEqual(verdict((await at("publish-version", 18)).components[0]), ["healthy", "Ready:1/1"]);
    assert.equal((await at("publish-version", 17.2)).warning, undefined);
  });

  test("an old revision stands apart", async () => {
    const summary = await at("old-revision-kept", 9);
    assert.deepEqual(
      [summary.components.map(({ name }) => name), old(summary)],
      [["web-green"], ["shop-v1 web-blue healthy"]],
    );
  });

  test("a failed clean-up warns for as long as it fails, and blocks nothing", async () => {
    for (const seconds of [11.3, 16.7, 20, 25]) {
      assert.match((await at("gc-failure", seconds)).warning!, /web-blue/);
      assert.ok((await at("gc-failure", seconds)).actions.includes("restart"));
    }
    for (const seconds of [45.3, 45.4, 46])
      assert.equal((await at("gc-failure", seconds)).warning, undefined);
    assert.deepEqual(old(await at("gc-failure", 46)), []);
  });
});
