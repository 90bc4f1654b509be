import assert from "node:assert/strict";
import { setImmediate as settle } from "node:timers/promises";
import { LivePreview } from "../../../client/src/preview/live-preview";

/** A preview whose requests the test answers. */
function create() {
  const waiting: ((answer: string | Error) => void)[] = [];
  const changes = { count: 0 };
  const preview = new LivePreview(
    async () => {
      const answer = await new Promise<string | Error>((resolve) => waiting.push(resolve));
      if (answer instanceof Error) throw answer;
      return { text: answer, stale: false };
    },
    () => changes.count++,
  );
  const edit = () => {
    preview.invalidate();
    preview.update();
  };
  const answer = (value: string | Error) => {
    waiting.shift()!(value);
    return settle();
  };
  return { preview, waiting, changes, edit, answer };
}

suite("live preview", () => {
  test("edits during a request cost one more request, and each answer is shown", async () => {
    const { preview, waiting, edit, answer } = create();
    edit();
    edit();
    edit();
    assert.equal(waiting.length, 1);
    await answer("first");
    const first = await preview.read();
    await answer("last");
    const last = await preview.read();
    assert.deepEqual([first.text, last.text, waiting.length], ["first", "last", 0]);
    assert.ok(last.modified > first.modified);
  });

  test("the first answer can be read although edits keep coming", async () => {
    const { preview, edit, answer } = create();
    const reading = preview.read();
    edit();
    await answer("first");
    assert.equal((await reading).text, "first");
  });

  test("a notice stands in for a slow first answer, which is then a change", async () => {
    const { preview, changes, answer } = create();
    const notice = await preview.readOr("wait");
    await answer("first");
    const first = await preview.readOr("wait");
    assert.deepEqual([notice.text, first.text, changes.count], ["wait", "first", 1]);
    assert.ok(first.modified > notice.modified);
    assert.deepEqual([preview.replacesNotice(), preview.replacesNotice()], [true, false]);
  });

  test("a quick first answer needs no notice", async () => {
    const { preview, answer } = create();
    const reading = preview.readOr("wait");
    await answer("first");
    assert.equal((await reading).text, "first");
  });

  test("a failure replaces the notice", async () => {
    const { preview, answer } = create();
    await preview.readOr("wait");
    await answer(new Error("Gone."));
    assert.equal((await preview.readOr("wait")).text, "# No preview: Gone.");
  });

  test("the same answer again is no change", async () => {
    const { changes, edit, answer } = create();
    edit();
    await answer("same");
    edit();
    await answer("same");
    assert.equal(changes.count, 1);
  });

  test("a failed request keeps the text and marks it stale", async () => {
    const { preview, edit, answer } = create();
    edit();
    await answer("good");
    edit();
    await answer(new Error("The server stopped."));
    assert.deepEqual([(await preview.read()).text, preview.stale], ["good", true]);
  });

  test("with no text to keep, a failure is told in a comment", async () => {
    const { preview, edit, answer } = create();
    edit();
    await answer(new Error("Gone.\nFor good."));
    assert.equal((await preview.read()).text, "# No preview: Gone.\n# For good.");
  });
});
