import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { connectionFor } from "../../server/src/cli/cluster-target";
import { impactOf } from "../../server/src/features/impact";
import { comparisonsOf } from "../../server/src/host/baseline";
import { uriOf } from "../../server/src/host/disk";
import { folderWith, velaLs } from "../support/cli";
import { clusterSuite, type TestCluster } from "../support/cluster";
import { projectOn } from "../support/core";
import { edited, repositoryWith, user, web } from "../support/impact";
import { useCluster } from "./fixtures";

clusterSuite("impact against a cluster", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));

  test("compares with its version, and renders its Applications beside the local ones", async () => {
    const flags = ["--kubeconfig", cluster.kubeconfig];
    const resource = parse(velaLs(["convert", "web.cue"], folderWith({ "web.cue": web })).stdout);
    // This cluster lacks the webhook that would fill it in.
    resource.spec.workload = { type: "autodetects.core.oam.dev" };
    await cluster.kubectl(["create", "--namespace", "vela-system", "-f", "-"], resource);
    for (const each of [user("plain"), user("pinned", "pull: Always"), user("other", "", { type: "other" })])
      await cluster.kubectl(["create", "-f", "-"], parse(each));

    const folder = folderWith({
      "web.cue": edited(web, `*"Always" | "Never"`, `"Always" | *"IfNotPresent"`),
      "local.yaml": user("local", "pull: Never"),
    });
    const { status, lines } = velaLs(
      ["impact", "web.cue", "--against", "cluster", "--json", ...flags],
      folder,
    );
    const [own, ...affected] = lines;
    assert.deepEqual(
      [status, own.result.users.unchanged, affected.map(({ name, result }) => [name, result.verdict])],
      [
        1,
        1,
        [
          ["local", "breaks"],
          ["plain", "restarts"],
        ],
      ],
    );
  });

  test("a definition that has moved to another file still has the cluster's users", async () => {
    await cluster.kubectl(["create", "-f", "-"], parse(user("follower")));
    const folder = repositoryWith({ "web.cue": web });
    writeFileSync(path.join(folder, "web.cue"), "");
    writeFileSync(path.join(folder, "moved.cue"), edited(web, "*1 | int", "int"));
    const { core, workspace } = await projectOn([folder]);
    const [comparison] = await comparisonsOf(
      core,
      workspace.file(uriOf(path.join(folder, "web.cue")))!,
      { kind: "git", revision: "HEAD" },
      await connectionFor({ kubeconfig: cluster.kubeconfig }),
    );
    const { effects } = (await impactOf(core, comparison)).value!;
    assert.equal(effects.find((each) => each.user.application.name === "follower")?.verdict, "breaks");
  });

  test("the cluster's users get only one of several heirs", async () => {
    await cluster.kubectl(["create", "-f", "-"], parse(user("single")));
    const folder = repositoryWith({ "web.cue": web, "a/app.yaml": user("a"), "b/app.yaml": user("b") });
    writeFileSync(path.join(folder, "web.cue"), "");
    for (const team of ["a", "b"]) writeFileSync(path.join(folder, team, "web.cue"), web);
    const { core, workspace } = await projectOn([folder]);
    const comparisons = await comparisonsOf(
      core,
      workspace.file(uriOf(path.join(folder, "web.cue")))!,
      { kind: "git", revision: "HEAD" },
      await connectionFor({ kubeconfig: cluster.kubeconfig }),
    );
    const users = comparisons.flatMap(({ candidates }) =>
      candidates.map(({ application }) => application.name),
    );
    assert.equal(comparisons.length, 2);
    assert.equal(users.filter((name) => name === "single").length, 1);
  });
});
