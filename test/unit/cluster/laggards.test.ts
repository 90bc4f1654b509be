import assert from "node:assert/strict";
import { mock } from "node:test";
import { Laggards } from "../../../server/src/cluster/live/laggards";

suite("the rollouts whose pods are watched unasked", () => {
  let laggards: Laggards;
  let told: string[];
  const note = (key: string, component: object) => laggards.note(key, { components: [component as never] });
  const [progressing, healthy] = [{ health: "progressing" }, { health: "healthy" }];

  setup(() => {
    mock.timers.enable({ apis: ["setTimeout"] });
    told = [];
    laggards = new Laggards((key) => told.push(key));
  });
  teardown(() => mock.timers.reset());

  test("are those that have lasted ten seconds without a break", () => {
    for (const key of ["slow", "flapping"]) note(key, progressing);
    mock.timers.tick(9000);
    note("flapping", healthy);
    for (const key of ["slow", "flapping"]) note(key, progressing);
    mock.timers.tick(1000);
    assert.deepEqual([told, laggards.has("flapping")], [["slow"], false]);
  });

  test("stay watched once they are seen to fail, until they recover", () => {
    note("web", progressing);
    mock.timers.tick(10_000);
    note("web", { health: "unhealthy", isStalled: true });
    assert.equal(laggards.has("web"), true);
    note("web", healthy);
    assert.equal(laggards.has("web"), false);
  });

  test("are the ten latest, and an earlier one follows one that ends", () => {
    for (const key of "abcdefghij") note(key, progressing);
    mock.timers.tick(10_000);
    told = [];
    note("late", progressing);
    mock.timers.tick(10_000);
    assert.deepEqual([told.splice(0), laggards.has("a"), laggards.has("late")], [["a", "late"], false, true]);
    note("c", healthy);
    assert.deepEqual([told, laggards.has("a")], [["c", "a"], true]);
  });
});
