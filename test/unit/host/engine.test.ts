import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Abandoned, type Cue, EngineFailure } from "../../../server/src/cue/engine/engine";
import { Evaluator } from "../../../server/src/cue/engine/evaluator";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { WorkerEngine } from "../../../server/src/host/worker-engine";
import { projectOf } from "../../support/core";
import { dist, engine } from "../../support/engine";
import { definition } from "../../support/sources";

async function evaluate(cue: Cue, text: string) {
  const { value } = await cue("compile", { name: "test", text });
  return (await cue("marshal", { value: value! })).json;
}

const runaway =
  "[for a in list.Range(0, 2000, 1) for b in list.Range(0, 2000, 1) for c in list.Range(0, 2000, 1) if a+b+c < 0 {a}]";

suite("the engine", () => {
  test("returns every error with all its positions", async () => {
    const text = 'é: 1\né: 2\nb: int & "x"';
    const { errors } = await engine.run(async (cue) =>
      cue("validate", { value: (await cue("compile", { name: "test", text })).value! }),
    );
    const found = errors.map(({ path, positions }) => [path.join(), positions.map(({ offset }) => offset)]);
    assert.deepEqual(found, [
      ["b", [15, 21]],
      ["é", [4, 10]],
    ]);
  });

  test("a runaway gives a diagnostic on its file, and the next file gets a new worker", async () => {
    const hasty = new WorkerEngine(dist, { milliseconds: 3000 });
    const text = definition("component", "slow", `output: {kind: "A", items: ${runaway}}`, {
      imports: 'import "list"',
    });
    const { core, file } = projectOf({ "slow.cue": text });
    const problems = await diagnoseFile({ ...core, evaluator: new Evaluator(hasty) }, file);
    assert.deepEqual(
      problems.map(({ code, message, location }) => [code, message, location.uri]),
      [["evaluation-stopped", "Evaluation was stopped after 3 seconds.", file.source.uri]],
    );
    assert.equal(await hasty.run((cue) => evaluate(cue, "a: 1 + 1")), '{"a":2}');
    hasty.dispose();
  });

  for (const [name, text, words] of [
    ["passing the memory cap", 'import "strings"\na: strings.Repeat("x", 1200000000)', /1024 MB of memory/],
    ["overflowing the stack", `a: ${"[".repeat(200_000)}${"]".repeat(200_000)}`, /too deeply/],
  ] as const) {
    test(`recovers from ${name}`, async () => {
      await assert.rejects(
        engine.run((cue) => evaluate(cue, text)),
        (error) => error instanceof EngineFailure && words.test(error.message),
      );
      assert.equal(await engine.run((cue) => evaluate(cue, "a: 1")), '{"a":1}');
    });
  }

  test("recovers from a killed worker", async () => {
    const own = new WorkerEngine(dist);
    const started = once(process, "worker");
    const job = own.run(async (cue) => {
      const [worker] = await started;
      const result = evaluate(cue, `import "list"\na: ${runaway}`);
      void worker.terminate();
      return result;
    });
    await assert.rejects(job, /stopped unexpectedly/);
    assert.equal(await own.run((cue) => evaluate(cue, "a: 1")), '{"a":1}');
    own.dispose();
  });

  test("recovers from a panic", async () => {
    await assert.rejects(
      engine.run((cue) => cue("marshal", { value: 99 as never })),
      /The CUE engine crashed/,
    );
    assert.equal(await engine.run((cue) => evaluate(cue, "a: 1")), '{"a":1}');
  });

  test("says so when it is not installed", async () => {
    await assert.rejects(
      new WorkerEngine(__dirname).run((cue) => evaluate(cue, "")),
      /could not be loaded/,
    );
  });

  test("refuses a memory image that is cut short, or from another build", async () => {
    const folder = mkdtempSync(path.join(tmpdir(), "engine-"));
    for (const name of ["cue.wasm", "engine-worker.js"])
      copyFileSync(path.join(dist, name), path.join(folder, name));
    const image = readFileSync(path.join(dist, "cue.memory"));
    for (const wrong of [image.subarray(0, 100_000), Buffer.from(image).fill(1, image.length - 4), ""]) {
      writeFileSync(path.join(folder, "cue.memory"), wrong);
      await assert.rejects(
        new WorkerEngine(folder).run((cue) => evaluate(cue, "1")),
        /cue.memory does not belong to cue.wasm/,
      );
    }
    rmSync(folder, { recursive: true });
  });

  test("large values of earlier jobs do not count against the memory of the next", async () => {
    const own = new WorkerEngine(dist, { milliseconds: 50_000 });
    for (const name of ["a", "b", "c", "d", "e"]) {
      const text = `import "list"\nimport "strings"\nlet s = strings.Repeat("x", 23000000)\nout: [for n in list.Range(0, 10, 1) {s + "\\(n)"}]\n`;
      const { errors } = await own.run((cue) => cue("compile", { name, text, inputs: "parameter: {}\n" }));
      assert.deepEqual(errors, []);
    }
    own.dispose();
  });

  test("a kept value outlasts the collection in a pause", async () => {
    const text = 'import "list"\nout: list.Sum([for n in list.Range(0, 20000, 1) {n * parameter.by}])\n';
    const sum = () =>
      engine.run(async (cue) => {
        const { value } = await cue("compile", { name: "sum", text, inputs: "parameter: by: 2\n" });
        const out = await cue("lookup", { value: value!, path: ["out"] });
        return (await cue("marshal", { value: out.value! })).json;
      });
    assert.equal(await sum(), "399980000");
    await sleep(200);
    assert.equal(await sum(), "399980000");
  });

  test("work that no one wants any more is stopped, and not remembered", async () => {
    const edit = new AbortController();
    const evaluator = new Evaluator(engine);
    const job = (cue: Cue, text: string) => (edit.abort(), evaluate(cue, text));
    const [running, queued] = [`import "list"\na: ${runaway}`, "a: 1"].map((text) =>
      evaluator.until(edit.signal).run(job, text),
    );
    await Promise.all([assert.rejects(running, Abandoned), assert.rejects(queued, Abandoned)]);
    assert.equal(await evaluator.run(job, "a: 1"), '{"a":1}');
  });

  test("the evaluator runs a job once for each input", async () => {
    const seen: string[] = [];
    const job = (cue: Cue, text: string) => (seen.push(text), evaluate(cue, text));
    const evaluator = new Evaluator(engine);
    const results = await Promise.all(["a: 1", "a: 2", "a: 1"].map((text) => evaluator.run(job, text)));
    assert.deepEqual(results, ['{"a":1}', '{"a":2}', '{"a":1}']);
    assert.deepEqual(seen, ["a: 1", "a: 2"]);
  });
});
