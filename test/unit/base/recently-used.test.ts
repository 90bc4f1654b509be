import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Attached } from "../../../server/src/base/attached";
import { RecentlyUsed } from "../../../server/src/base/recently-used";

async function collectGarbage() {
  setFlagsFromString("--expose-gc");
  // A weak reference holds its target until the end of the turn.
  await setImmediate();
  (runInNewContext("gc") as () => void)();
}

suite("values that go with their keys", () => {
  test("a copy of a key has no value, and equals the key", () => {
    const [values, others, key] = [new Attached<object, number>(), new Attached<object, number>(), { a: 1 }];
    values.set(key, 1);
    values.set(key, 2);
    assert.deepEqual([values.get(key), values.get({ ...key }), others.has(key)], [2, undefined, false]);
    assert.deepEqual(key, { a: 1 });
  });

  test("only the files used last keep theirs, unless someone holds it", async () => {
    const used = new RecentlyUsed(1, () => ({}));
    const [held, dropped, last] = [{ uri: "a" }, { uri: "b" }, { uri: "c" }];
    const value = used.get(held);
    const watched = [new WeakRef(used.get(dropped)), new WeakRef(used.get(last))];
    await collectGarbage();
    assert.deepEqual(
      watched.map((each) => each.deref() !== undefined),
      [false, true],
    );
    assert.equal(used.get(held), value);
  });

  test("a displaced version keeps its value until it is released", async () => {
    const [used, saved] = [new RecentlyUsed(5, () => ({})), { uri: "a" }];
    const old = new WeakRef(used.get(saved));
    assert.notEqual(used.get({ uri: saved.uri }), old.deref());
    await collectGarbage();
    assert.ok(old.deref());
    used.release(saved);
    await collectGarbage();
    assert.equal(old.deref(), undefined);
    assert.ok(used.get(saved));
  });
});
