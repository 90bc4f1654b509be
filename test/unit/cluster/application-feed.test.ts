import assert from "node:assert/strict";
import { once } from "node:events";
import { FeedRecorder } from "../../support/feed";
import { ApplicationFeed } from "../../../server/src/cluster/application-feed";
import { Evaluator } from "../../../server/src/cue/engine/evaluator";
import { engine } from "../../support/engine";
import { fakeServer } from "./fake-server";

suite("watching Applications", () => {
  const server = fakeServer();
  let feed: ApplicationFeed;
  let seen: FeedRecorder;

  function start(idleMs = 60_000) {
    seen = new FeedRecorder();
    const timing = { requestSeconds: 30, idleMs, firstRetryMs: 5, longestRetryMs: 20 };
    feed = new ApplicationFeed(server.connect(), new Evaluator(engine), seen.record, { timing });
  }
  teardown(() => feed.dispose());

  const app = (name: string, resourceVersion = "1") => ({ metadata: { name, uid: name, resourceVersion } });
  const list = (resourceVersion: string, ...names: string[]) => ({
    metadata: { resourceVersion },
    items: names.map((name) => app(name)),
  });

  /** Answers the list, and gives the watch that follows. */
  async function serveList(resourceVersion: string, ...names: string[]) {
    const request = await server.next();
    assert.equal(request.query.watch, undefined);
    request.answer(200, list(resourceVersion, ...names));
    const watch = await server.next();
    assert.equal(watch.query.resourceVersion, resourceVersion);
    return watch;
  }

  test("reads every page of the list", async () => {
    start();
    (await server.next()).answer(200, { ...list("5", "a"), metadata: { continue: "more" } });
    const second = await server.next();
    assert.equal(second.query.continue, "more");
    second.answer(200, list("5", "b"));
    (await server.next()).emit();
    await seen.live("a", "b");
  });

  test("resumes from a bookmark without listing again", async () => {
    start();
    const watch = await serveList("5", "a", "b");
    assert.equal(watch.query.allowWatchBookmarks, "true");
    watch.emit(["DELETED", app("a", "6")], ["BOOKMARK", { metadata: { resourceVersion: "9" } }]).end();
    assert.equal((await server.next()).query.resourceVersion, "9");
    await seen.live("b");
  });

  test("sends nothing for a change that shows nowhere", async () => {
    start();
    const watch = await serveList("5", "a");
    watch.emit();
    await seen.live("a");
    watch.emit(["MODIFIED", app("a", "6")], ["ADDED", app("b", "7")]);
    await seen.live("a", "b");
    assert.deepEqual(
      seen.log.flatMap((each) => each.changed.map(({ name }) => name)),
      ["a", "b"],
    );
  });

  test("lists again, quietly, when its version has expired", async () => {
    start();
    (await serveList("5", "a", "b")).emit(["ERROR", { kind: "Status", code: 410 }]);
    (await serveList("20", "b", "c")).emit();
    await seen.live("b", "c");
    assert.deepEqual(
      seen.log.filter((each) => each.stale),
      [],
    );
  });

  test("comes back after being told to slow down", async () => {
    start();
    (await serveList("5", "a")).answer(429, {});
    await seen.stale("busy");
    (await serveList("6", "a")).emit();
    await seen.live("a");
  });

  test("keeps its data, marked as stale, while the connection is cut", async () => {
    start();
    const response = (await serveList("5", "a")).emit();
    await seen.live("a");
    response.destroy();
    await seen.stale("unreachable");
    assert.deepEqual(seen.names, ["a"]);
    (await serveList("6", "b")).emit();
    await seen.live("b");
  });

  test("drops a connection that has gone silent", async () => {
    start(100);
    (await serveList("5", "a")).emit();
    await seen.stale("timeout");
    assert.equal((await server.next()).query.watch, undefined);
  });

  test("falls back to the context's namespace, and tries all again after a fault", async () => {
    start();
    (await server.next()).answer(403, {});
    const watch = await serveList("5", "a");
    assert.equal(watch.path, "/apis/core.oam.dev/v1beta1/namespaces/team/applications");
    watch.emit();
    await seen.live("a");
    assert.equal(seen.state?.namespace, "team");

    watch.response.destroy();
    (await serveList("6", "a", "b")).emit();
    await seen.live("a", "b");
    assert.equal(seen.state?.namespace, undefined);
  });

  test("hangs up when it is ended", async () => {
    start();
    const response = (await serveList("5")).emit();
    await seen.live();
    feed.dispose();
    await once(response, "close");
    assert.equal(response.writableEnded, false);
  });
});
