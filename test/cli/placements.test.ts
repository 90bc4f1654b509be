import assert from "node:assert/strict";
import { parseAllDocuments } from "yaml";
import { folderWith, velaLs } from "../support/cli";
import { entry, placed, topology, witnesses } from "../support/placed";

suite("vela-ls render --placements", () => {
  const folder = folderWith({
    ...witnesses,
    "app.yaml": placed({ policies: [topology("test"), topology("prod", "east")] }),
    "bad.yaml": placed({ policies: [topology("test"), entry("t", "topology", "cluster: [east]")] }),
  });
  const render = (...args: string[]) => velaLs(["render", "--placements", "--defs", ".", ...args], folder);

  test("prints YAML under a heading for each placement", () => {
    const { status, stdout } = render("app.yaml");
    assert.equal(status, 0);
    assert.deepEqual(stdout.match(/cluster \w+, namespace \w+/g), [
      "cluster local, namespace test",
      "cluster east, namespace prod",
    ]);
    assert.deepEqual(
      parseAllDocuments(stdout).map((each) => each.getIn(["metadata", "namespace"])),
      ["test", "prod"],
    );
  });

  test("with --json gives a list, and nothing for an Application that would fail", () => {
    const {
      status,
      lines: [good, bad],
    } = render("app.yaml", "bad.yaml", "--json");
    assert.deepEqual(
      { ...good.result[1], resources: good.result[1].resources.length },
      {
        id: "east/prod",
        cluster: "east",
        clusterLabelSelector: null,
        namespace: "prod",
        steps: ["deploy-prod"],
        notes: [],
        resources: 1,
      },
    );
    assert.deepEqual([status, bad.result, bad.diagnostics[0].line], [1, null, 11]);
  });

  test("is not for definitions", () => {
    assert.match(render("witness.cue").stderr, /no KubeVela Application/);
    assert.equal(render("app.yaml", "--properties", "app.yaml").status, 2);
  });
});
