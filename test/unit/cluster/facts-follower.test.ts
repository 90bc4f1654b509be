import assert from "node:assert/strict";
import { parse } from "yaml";
import type { ClusterConnection } from "../../../server/src/cluster/connection";
import { FactsFollower } from "../../../server/src/cluster/facts-follower";
import { DefinitionCache } from "../../../server/src/host/definition-cache";
import type { ClusterFacts } from "../../../server/src/workspace/workspace";
import { yamlComponent } from "../../support/charts";
import { folderWith } from "../../support/cli";
import { eventually } from "../../support/cluster";

suite("following a cluster's facts", () => {
  /** A list that is in `failing` fails. */
  function follow(...failing: string[]) {
    const state = { failing, asked: [] as string[], facts: undefined as ClusterFacts | undefined };
    const lists: Record<string, object[]> = {
      customresourcedefinitions: [{}],
      packages: [{}],
      componentdefinitions: [parse(yamlComponent("web", "a"))],
      traitdefinitions: [{ metadata: { name: "scale", namespace: "vela-system" } }],
    };
    async function send({ path }: { path: string }) {
      const plural = path.split("/").at(-1)!;
      state.asked.push(plural);
      if (state.failing.includes(plural)) throw new Error("The list failed.");
      return { body: { items: lists[plural] ?? [] } };
    }
    const cache = new DefinitionCache(folderWith({}));
    const follower = new FactsFollower((facts) => (state.facts = facts), cache.storeCluster.bind(cache));
    const target = { context: "dev", server: "dev", namespace: "default" };
    follower.follow({ target, send } as unknown as ClusterConnection);
    const counts = () =>
      [state.facts?.crds, state.facts?.packages, state.facts?.definitions?.entries].map(
        (each) => each?.length,
      );
    const has = (...expected: number[]) => eventually(() => assert.deepEqual(counts(), expected));
    return { follower, state, has };
  }

  test("a failed list costs only itself, and only it is tried again", async () => {
    const { follower, state, has } = follow("customresourcedefinitions");
    await has(0, 1, 2);
    Object.assign(state, { failing: [], asked: [] });
    follower.retry();
    await has(1, 1, 2);
    assert.deepEqual(state.asked, ["customresourcedefinitions"]);
  });

  test("one kind of definitions fails alone, and is tried again", async () => {
    const { follower, state, has } = follow("traitdefinitions");
    await has(1, 1, 1);
    state.failing = [];
    follower.retry();
    await has(1, 1, 2);
  });

  test("a refresh lists only definitions, and keeps those that it cannot list", async () => {
    const { follower, state, has } = follow();
    await has(1, 1, 2);
    Object.assign(state, { failing: ["traitdefinitions"], asked: [], facts: undefined });
    follower.refresh();
    await has(1, 1, 2);
    assert.deepEqual(
      state.asked.filter((each) => /^(custom|packages|deployments)/.test(each)),
      [],
    );
  });
});
