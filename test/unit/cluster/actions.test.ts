import assert from "node:assert/strict";
import { setImmediate as turn } from "node:timers/promises";
import { LogBuffer } from "../../../server/src/cluster/actions/log-buffer";
import { LogCursor } from "../../../server/src/cluster/actions/log-cursor";
import { resumed, suspended, terminated } from "../../../server/src/cluster/actions/workflow-status";

suite("a workflow's status", () => {
  const subSteps = [
    { name: "a", phase: "running" },
    { name: "b", phase: "failed", reason: "Execute" },
    { name: "c", phase: "failed", reason: "Timeout" },
    { name: "d", phase: "succeeded" },
  ];
  const workflow = { steps: [{ name: "group", phase: "running", subSteps }] };
  const column = (status, field = "phase") =>
    [status.steps[0], ...status.steps[0].subSteps].map((step) => step[field]);

  test("a group takes its unfinished steps along", () => {
    assert.deepEqual(column(suspended(workflow)), [
      "suspending",
      "suspending",
      "suspending",
      "failed",
      "succeeded",
    ]);
  });

  test("one sub-step resumes alone", () => {
    assert.deepEqual(column(resumed(suspended(workflow), "b")), [
      "suspending",
      "suspending",
      "running",
      "failed",
      "succeeded",
    ]);
    assert.throws(() => resumed(workflow, "d"), /d is not suspending: its phase is succeeded/);
  });

  test("terminating keeps the reasons that are final", () => {
    assert.deepEqual(column(terminated(workflow), "reason"), [
      "Terminate",
      "Terminate",
      "Terminate",
      "Timeout",
      undefined,
    ]);
  });
});

suite("reading a log", () => {
  async function read(cursor: LogCursor, ...chunks: (string | Error)[]) {
    async function* answer() {
      for (const chunk of chunks) yield typeof chunk === "string" ? chunk : await Promise.reject(chunk);
    }
    const lines: string[] = [];
    try {
      for await (const line of cursor.read(answer())) lines.push(line);
    } catch {
      lines.push("(cut)");
    }
    return lines;
  }

  test("goes on after a cut in mid-line, whatever the node's time zone", async () => {
    const cursor = new LogCursor();
    const seen = "2026-01-01T08:00:01.5+08:00 a\n2026-01-01T08:00:01.52+08:00 b\n";
    assert.deepEqual(await read(cursor, seen, "2026-01-01T08:00:01.52+08:00 ha", new Error()), [
      "a",
      "b",
      "(cut)",
    ]);
    assert.equal(cursor.query.sinceTime, "2026-01-01T00:00:01Z");
    assert.deepEqual(await read(cursor, seen, "2026-01-01T08:00:01.52+08:00 half\n"), ["half"]);
  });

  test("cuts an endless line short", async () => {
    const [line, next] = await read(new LogCursor(), ...Array(100).fill("x".repeat(10_000)), "\nnext\n");
    assert.deepEqual([line!.length < 17_000, next], [true, "next"]);
  });

  test("holds a flood back until it is read", async () => {
    const buffer = new LogBuffer();
    let written = 0;
    const flood = (async () => {
      for (; written < 10_000; written++) await buffer.write({ text: "x".repeat(1000) });
    })();
    await turn();
    assert.ok(written < 300);
    let count = 0;
    while (count < 10_000) count += (await buffer.read()).length;
    await flood;
    assert.equal(count, 10_000);
  });
});
