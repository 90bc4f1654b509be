/** Replays a real controller's recordings, for what the Application object alone can tell. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { summarize } from "../../../server/src/cluster/summary";
import { corpusPath, corpusSuite } from "../../support/corpus";

function replay(stream: string) {
  return readFileSync(corpusPath("streams", `${stream}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter((event) => event.object?.kind === "Application")
    .map((event) => ({ seconds: event.ms / 1000, summary: summarize(event.object) }));
}

/** The summary on show at that moment. */
function at(stream: string, seconds: number) {
  return replay(stream).findLast((each) => each.seconds <= seconds)!.summary;
}

/** Every change of health, with its time. So a wrong answer fails even if it lasts for one event. */
const timelines = {
  healthy: "0.0 progressing, 3.1 healthy",
  update: "0.0 progressing, 3.0 healthy, 5.1 progressing, 9.9 healthy",
  "unknown-type": "0.0 progressing, 0.1 failed, 4.0 progressing, 6.4 healthy, 8.6 progressing, 8.6 failed",
  "bad-properties": "0.1 progressing, 51.9 failed, 54.3 progressing, 57.1 healthy",
  degraded: "0.0 progressing, 3.0 healthy, 68.6 unhealthy, 78.7 healthy",
  "suspend-resume": "0.0 progressing, 2.8 suspended, 6.2 progressing, 8.9 healthy",
  "terminate-restart":
    "0.0 progressing, 2.7 suspended, 5.3 progressing, 8.0 terminated, 14.8 progressing, 15.1 healthy",
  // The edit at 4.6 is ignored under its old publishVersion, which the object cannot tell. Applying warns.
  "publish-version":
    "0.0 progressing, 2.5 healthy, 4.6 progressing, 4.7 healthy, 9.6 progressing, 13.9 suspended, " +
    "16.8 progressing, 17.1 unknown",
  "old-revision-kept": "0.0 progressing, 3.5 healthy, 5.9 progressing, 8.5 healthy",
  "gc-failure":
    "0.0 progressing, 3.0 healthy, 8.4 progressing, 11.2 healthy, 16.4 progressing, 19.1 healthy, " +
    "23.8 progressing, 24.0 healthy",
  delete: "0.0 progressing, 3.1 healthy, 5.5 deleting",
};

corpusSuite("recorded streams", () => {
  for (const [stream, expected] of Object.entries(timelines)) {
    test(`${stream}: each change of health`, () => {
      const changes = replay(stream).filter(
        (each, i, all) => each.summary.health !== all[i - 1]?.summary.health,
      );
      assert.equal(
        changes.map((each) => `${each.seconds.toFixed(1)} ${each.summary.health}`).join(", "),
        expected,
      );
    });
  }

  test("an update hides the old components until its own run starts", () => {
    const shown = (seconds: number) => {
      const [{ health, message }] = at("update", seconds).components;
      return [health, message];
    };
    assert.deepEqual(shown(5.15), ["unknown", undefined]);
    assert.deepEqual(shown(5.3), ["progressing", "Ready:2/2"]);
    assert.equal(at("update", 10).revision, "shop-v2");
  });

  test("a parse error gives its message until the next edit", () => {
    assert.match(at("unknown-type", 1).message!, /webservise/);
    assert.equal(at("unknown-type", 4.1).message, "Waiting for the workflow");
    assert.match(at("unknown-type", 9).message!, /scalar/);
  });

  test("a failing step warns while it is retried, then fails the Application", () => {
    assert.match(at("bad-properties", 1).warning!, /^Retrying step web: .*parameter\.image/s);
    assert.match(at("bad-properties", 52).message!, /^web: .*parameter\.image/s);
    assert.equal(at("bad-properties", 54.4).steps.length, 0);
  });

  test("steps that are not reached come from the spec", () => {
    const { message, steps } = at("suspend-resume", 3);
    assert.equal(message, "Suspended at approve");
    assert.deepEqual(
      steps.map((step) => step.phase),
      ["succeeded", "suspending", undefined],
    );
    const subSteps = at("suspend-resume", 6.5).steps[2].subSteps;
    assert.deepEqual(subSteps.map((step) => step.health).sort(), ["healthy", "progressing"]);
  });

  test("a failed clean-up warns for as long as it fails", () => {
    for (const seconds of [11.3, 16.7, 20, 25]) assert.match(at("gc-failure", seconds).warning!, /web-blue/);
    for (const seconds of [45.3, 45.4, 46]) assert.equal(at("gc-failure", seconds).warning, undefined);
    assert.equal(at("publish-version", 17.2).warning, undefined);
  });
});
