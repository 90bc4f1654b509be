import assert from "node:assert/strict";
import { marksFor, verbatim } from "../../../client/src/cluster/inline/marks";
import { Nodes } from "../../../client/src/cluster/panel/nodes";
import { offerFor } from "../../../client/src/cluster/panel/page";
import { jointFocus } from "../../../client/src/cluster/sighting";
import { applicationRow, type Row } from "../../../client/src/cluster/rows";
import { withoutIcons, withoutLinks } from "../../../client/src/text";
import { abridge, destination, matches } from "../../../client/src/cluster/text";
import type { ApplicationSummary } from "../../../server/src/protocol";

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

const live = { apiVersion: "apps/v1", cluster: "local", namespace: "team", children: [] };

function pod(name: string, health = "healthy", message?: string) {
  return { ...live, apiVersion: "v1", kind: "Pod", name, health, message };
}

function web(more = {}) {
  const workload = { ...live, kind: "Deployment", name: "web", health: "healthy", children: [pod("web-1")] };
  return {
    ...{ name: "web", type: "service", cluster: "local", namespace: "team", health: "healthy" },
    ...{ reasons: [], traits: [], resources: [workload], ...more },
  };
}

function shop(more = {}) {
  return {
    ...{ uid: "1", name: "shop", namespace: "team", generation: 1, health: "healthy", specDigest: "a" },
    ...{
      actions: ["restart"],
      components: [web()],
      steps: [],
      places: [],
      resources: [],
      oldRevisions: [],
      ...more,
    },
  } as ApplicationSummary;
}

const crashing = shop({
  ...{
    health: "unhealthy",
    message: "web: 0/1",
    controller: { health: "healthy" },
    warning: "Clean-up\n failed",
  },
  components: [
    web({
      ...{
        health: "unhealthy",
        message: "0/1",
        reasons: ["A pod: CrashLoopBackOff"],
        details: { ready: "0" },
      },
      controller: { health: "healthy", message: "1/1" },
      traits: [
        { type: "expose", health: "healthy", message: "first" },
        { type: "expose", health: "unhealthy", message: "second" },
      ],
    }),
  ],
  steps: [
    { name: "deploy", phase: "succeeded", health: "healthy", subSteps: [] },
    { name: "notify", health: "unknown", subSteps: [] },
  ],
  oldRevisions: [
    { revision: "shop-v1", resources: [{ ...live, kind: "Deployment", name: "blue", health: "healthy" }] },
  ],
});

const spread = shop({
  places: [
    { cluster: "local", health: "healthy" },
    { cluster: "west", environment: "prod", health: "unreachable", message: "west is away" },
  ],
  components: [
    web(),
    web({ cluster: "west", environment: "prod", health: "unreachable", resources: [] }),
    web({ name: "later", cluster: undefined, health: "unknown", resources: [] }),
  ],
});

suite("rows of the Applications view", () => {
  const outline = (row: Row, indent = ""): string[] => [
    `${indent}${row.label} [${Object.values(row.sign)}] ${row.description ?? ""}`.trimEnd(),
    ...row.children.flatMap((child) => outline(child, `${indent}  `)),
  ];
  const abilities = (row: Row): string[] => [
    ...(row.abilities ? [`${row.label}: ${row.abilities.join(" ")}`] : []),
    ...row.children.flatMap(abilities),
  ];

  test("say that a healthy component was not checked, as the panel does", () => {
    const application = shop({ components: [web({ warning: "The Pod web-1 is failing." })] });
    assert.deepEqual(outline(applicationRow(application)).slice(1, 3), [
      "  web [unhealthy] not checked · service",
      "    The Pod web-1 is failing. [unhealthy]",
    ]);
    assert.deepEqual(new Nodes(application).graphs[0].nodes[0].detail, ["service · healthy · not checked"]);
  });

  test("draw a terminated Application in amber while a component is unhealthy", () => {
    const signWith = (health: string) =>
      applicationRow(shop({ health: "terminated", components: [web({ health })] })).sign;
    assert.deepEqual(["unhealthy", "healthy"].map(signWith), [
      { health: "unhealthy" },
      { health: "terminated" },
    ]);
  });

  test("put trouble first, and old revisions apart", () =>
    assert.deepEqual(outline(applicationRow(crashing)), [
      "shop [unhealthy] team · unhealthy · warning · web: 0/1",
      "  Clean-up failed [unhealthy]",
      "  The controller says healthy [history]",
      "  web [unhealthy] 0/1 · service",
      "    A pod: CrashLoopBackOff [info]",
      "    The controller says healthy: 1/1 [history]",
      "    Details [list-flat] ready: 0",
      "      ready: 0 [symbol-field]",
      "    expose [healthy] trait · first",
      "    expose [unhealthy] trait · second",
      "    Deployment web [healthy]",
      "      web-1 [healthy]",
      "  Workflow [unknown] 1 of 2 steps",
      "    deploy [healthy] succeeded",
      "    notify [unknown] not started",
      "  Old revision shop-v1 [archive] healthy",
      "    Deployment blue [healthy]",
    ]));

  test("group components by place, and warn of one that is unreachable", () =>
    assert.deepEqual(outline(applicationRow(spread)).slice(1), [
      "  west is away [unhealthy]",
      "  local [healthy] cluster · healthy",
      "    web [healthy] service",
      "      Deployment web [healthy]",
      "        web-1 [healthy]",
      "  prod on west [unreachable] environment · unreachable",
      "    web [unreachable] service",
      "  later [unknown] service",
    ]));

  test("say what can be done with them", () => {
    const steps = [{ name: "approve", phase: "suspending", health: "suspended", subSteps: [] }];
    assert.deepEqual(abilities(applicationRow(shop({ actions: ["resume", "terminate"], steps }))), [
      "shop: application can-resume can-terminate hasPods",
      "web: component hasPods",
      "Deployment web: resource hasPods",
      "web-1: pod hasPods",
      "Workflow: can-resume can-terminate",
      "approve: step can-resume",
    ]);
  });
});

suite("the Application panel", () => {
  const address = { context: "dev", server: "https://dev", namespace: "team", name: "shop" };
  const showing = (summary) => offerFor(address, { sighting: { summary } });
  const titles = (items) => items.map(({ title }) => title);

  test("gives the verdict, its reasons and the controller's view, and draws old revisions apart", () => {
    const { verdict, graphs, workflow } = showing(crashing).page;
    assert.deepEqual(verdict?.reasons, ["web: 0/1", "web: A pod: CrashLoopBackOff"]);
    assert.equal(verdict.controller, "The controller says healthy");
    assert.equal(workflow?.text, "1 of 2 steps");
    assert.deepEqual(titles(graphs), ["Components", "Old revision shop-v1"]);
    assert.deepEqual(
      graphs.map(({ nodes }) => titles(nodes)),
      [["web", "web", "web-1"], ["blue"]],
    );
  });

  test("does not repeat the reason that a warning gives", () => {
    const components = ["web", "api"].map((name) => web({ name, reasons: ["A pod: Error"] }));
    const { verdict } = showing(shop({ components, warning: "web: 0/1 — A pod: Error" })).page;
    assert.deepEqual(verdict?.reasons, ["api: A pod: Error"]);
  });

  test("keeps each button in its place, whatever the workflow allows", () => {
    const buttons = (...actions: string[]) => showing(shop({ actions })).page.buttons;
    const suspended = buttons("resume", "terminate", "restart");
    assert.deepEqual(titles(suspended), titles(buttons()));
    assert.deepEqual(titles(suspended.filter(({ disabled }) => disabled)), ["Suspend"]);
  });

  test("counts a skipped step as no success, and calls a waiting one suspended", () => {
    const workflow = (phase: string, health: string) => {
      const steps = [
        { name: "approve", phase, health, subSteps: [] },
        { name: "deploy", phase: "skipped", health: "unknown", subSteps: [] },
      ];
      const { done, text, steps: nodes } = showing(shop({ steps })).page.workflow!;
      return [done, text, nodes[0].detail];
    };
    assert.deepEqual(workflow("failed", "terminated"), [0, "0 of 2 steps, 1 skipped", ["terminated"]]);
    assert.deepEqual(workflow("succeeded", "healthy"), [2, "1 of 2 steps, 1 skipped", ["succeeded"]]);
    assert.deepEqual(workflow("suspending", "suspended")[2], ["suspended"]);
  });

  test("draws each place in a frame of its own", () =>
    assert.deepEqual(
      showing(spread).page.graphs.map(({ title, state, nodes }) => [title, state, ...titles(nodes)]),
      [
        ["✓ Cluster local: healthy", "ok", "web", "web", "web-1"],
        ["⊘ Environment prod on west: unreachable", "warning", "web"],
        ["Not placed yet", undefined, "later"],
      ],
    ));

  test("folds away the healthy ones of many pods", () => {
    const children = Array.from({ length: 40 }, (_, index) =>
      pod(`p${index}`, index === 39 ? "unhealthy" : "healthy"),
    );
    const resources = [{ ...web().resources[0], children }];
    const [{ nodes }] = showing(shop({ components: [web({ resources })] })).page.graphs;
    assert.deepEqual(titles(nodes.slice(-3)), ["p5", "p39", "33 more pods"]);
  });

  test("accepts from the page only what it offers now", () => {
    const offer = showing(crashing);
    const node = offer.page.details.find(({ title }) => title.startsWith("Pod web-1"))!.id;
    const logs = { command: "kubevela.showLogs", node };
    assert.equal(offer.accept(logs)?.part?.resource?.name, "web-1");
    assert.deepEqual(offer.accept({ command: "kubevela.restartWorkflow" })?.part, { application: crashing });
    for (const action of [
      null,
      "kubevela.restartWorkflow",
      { command: "workbench.action.quit" },
      { command: "kubevela.resumeWorkflow" },
      { command: "kubevela.deleteApplication", node },
      { command: "kubevela.deleteApplication", node: "gone" },
    ])
      assert.equal(offer.accept(action), undefined, JSON.stringify(action));
    assert.equal(showing(shop({ components: [] })).accept(logs), undefined);
  });

  for (const [situation, notice, buttons] of [
    [{}, "Not connected.", ["Connect to dev"]],
    [
      { last: crashing, elsewhere: "prod" },
      "Out of date. This panel shows dev, but the window works with prod.",
      ["Switch to dev"],
    ],
    [{ sighting: {} }, "Connecting…", []],
    [{ sighting: { summary: crashing, stale: "No answer." } }, "Out of date. No answer.", []],
    [{ sighting: { isAbsent: true } }, "dev has no Application shop in team.", []],
    [{ sighting: { isAbsent: true }, last: crashing }, "Deleted. This is how it was last seen.", []],
  ] as const)
    test(`offers no action while it says: ${notice}`, () => {
      const { page } = offerFor(address, situation);
      assert.deepEqual([page.notice, page.stale, titles(page.buttons)], [notice, true, buttons]);
      assert.deepEqual(
        page.details.flatMap((each) => each.buttons),
        [],
      );
    });
});

suite("health in a file", () => {
  const at = (name: string) => ({
    name,
    range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } },
  });
  const anchors = {
    ...at("shop"),
    specDigest: "a",
    components: [
      { ...at("web"), traits: [at("expose"), at("expose@v2")] },
      { ...at("new"), traits: [] },
    ],
    steps: [at("notify")],
  };
  const texts = (sighting, file = anchors) => marksFor(file, sighting, "dev").map(({ text }) => text);

  test("is on the Application, and on each part that the cluster has", () =>
    assert.deepEqual(texts({ summary: crashing }), [
      "! unhealthy in dev · warning · web: 0/1",
      "! unhealthy · 0/1",
      "✓ healthy · first",
      "! unhealthy · second",
      "○ not started",
    ]));

  test("is that of a component's worst place", () =>
    assert.equal(texts({ summary: spread })[1], "⊘ unreachable in prod on west (1 of 2 places)"));

  test("says when the file differs, the data is old, or there is none", () => {
    assert.equal(
      texts({ summary: shop() }, { ...anchors, specDigest: "b" })[0],
      "✓ healthy in dev · this file differs",
    );
    assert.equal(texts({ summary: shop(), stale: "No answer." })[1], "✓ healthy · out of date");
    assert.deepEqual(texts({ isAbsent: true }), ["○ not in dev"]);
    assert.deepEqual(texts({}), []);
  });

  test("has a hover that a cluster's text cannot leave", () =>
    assert.equal(verbatim("````\n[a](b)"), "`````plaintext\n````\n[a](b)\n`````"));
});

suite("the shared watch", () => {
  test("covers each Application on show once, and ends when there is none", () => {
    const applications = [{ namespace: "team", name: "shop" }];
    const focus = { applications, others: false };
    assert.deepEqual(jointFocus([focus, focus]), focus);
    assert.deepEqual(jointFocus([focus, { applications: [], others: true }]), { applications, others: true });
    assert.equal(jointFocus([{ applications: [], others: false }]), undefined);
  });
});
