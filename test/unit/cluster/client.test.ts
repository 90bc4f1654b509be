import assert from "node:assert/strict";
import { applicationRow, type Row } from "../../../client/src/cluster/rows";
import { withoutLinks } from "../../../client/src/text";
import { abridge, destination, matches, withoutIcons } from "../../../client/src/cluster/text";

suite("cluster text", () => {
  test("makes no links or icons", () => {
    assert.equal(withoutLinks("[a](command:b) x[0]"), "[a] (command:b) x[0]");
    assert.equal(withoutIcons("$(check) $5"), "\\$(check) $5");
  });

  test("names each namespace of a destination once", () => {
    const resources = ["vela-system", "vela-system", "team"].map((namespace) => ({ namespace }));
    assert.equal(destination("dev", resources), "dev / vela-system, team");
  });

  test("counts the lines it leaves out", () =>
    assert.equal(abridge(["a", "b", "c", "d"], 3), "a\nb\n… and 2 more"));

  test("matches whole context names, with * as the only wildcard", () => {
    assert.ok(matches("*prod*", "arn:aws:eks:cluster/prod-1"));
    assert.ok(!matches("prod", "prod-1"));
    assert.ok(!matches("a.b", "axb"));
  });
});

suite("rows of the Applications view", () => {
  const outline = (row: Row, indent = ""): string[] => [
    `${indent}${row.label} [${row.health}] ${row.description ?? ""}`.trimEnd(),
    ...row.children.flatMap((child) => outline(child, `${indent}  `)),
  ];

  test("put trouble first, and name a place only when it is not the Application's own", () => {
    const web = { name: "web", type: "service", namespace: "team", traits: [] };
    const row = applicationRow({
      ...{ uid: "1", name: "shop", namespace: "team", generation: 1 },
      ...{ health: "failed", phase: "workflowFailed", message: "check:\n  timed out" },
      components: [
        { ...web, cluster: "local", health: "healthy", traits: [{ type: "scaler", health: "healthy" }] },
        { ...web, cluster: "west", health: "unhealthy", message: "0/2" },
      ],
      steps: [
        { name: "deploy", phase: "succeeded", health: "healthy", subSteps: [] },
        { name: "check", phase: "failed", health: "failed", subSteps: [] },
        { name: "notify", health: "unknown", subSteps: [] },
      ],
    });
    assert.deepEqual(outline(row), [
      "shop [failed] team · workflowFailed",
      "  check: timed out [failed]",
      "  web [healthy] service",
      "    scaler [healthy]",
      "  web [unhealthy] west · 0/2 · service",
      "  Workflow [failed] 1 of 3 steps",
      "    deploy [healthy] succeeded",
      "    check [failed] failed",
      "    notify [unknown] not started",
    ]);
  });
});
