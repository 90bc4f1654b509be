import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

/** Objects that survive make V8 grow the space for new ones. A thread starts halfway, as the engine's does. */
function megabytesAfterWork(start: string): number {
  const script = `
    const { once } = require("node:events");
    const { setImmediate } = require("node:timers/promises");
    const { Worker } = require("node:worker_threads");
    const { keepHeapSmall, roomForNewObjects } = require(process.argv[1]);
    ${start};
    (async () => {
      const kept = [];
      for (let turn = 0; turn < 1000; turn++) {
        if (turn === 500) await once(new Worker("", { eval: true, execArgv: [] }), "exit");
        kept[turn % 200] = Array.from({ length: 2000 }, (_, index) => ({ index }));
        await setImmediate();
      }
      console.log(roomForNewObjects() / 2 ** 20);
    })();`;
  const module = require.resolve("../../../server/src/host/small-heap");
  return Number(execFileSync(process.execPath, ["--require", "tsx/cjs", "--eval", script, module]));
}

suite("the server's heap", () => {
  test("the space for new objects stops growing, also after a thread has started", () => {
    assert.ok(megabytesAfterWork("keepHeapSmall()") < megabytesAfterWork(""));
  });
});
