import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { slim } from "../../../server/src/cluster/live/slim";
import { summarize } from "../../../server/src/cluster/summary";
import { deployment, labelsOf, reference, running, webDefinition } from "../../support/deployed";
import { World } from "../../support/live";

const worldOf = (...objects: object[]) =>
  objects.reduce<World>((world, each) => world.put(each), new World().put(webDefinition));
const web = reference(deployment(1));
const summaryOf = async (...objects: object[]) => (await worldOf(...objects).summary())!;
const vela = (kind: string, name: string, rest: object, labels = {}) => ({
  apiVersion: "core.oam.dev/v1beta1",
  kind,
  metadata: { name, namespace: "default", labels },
  ...rest,
});

const workload = (ready: number, status = {}) => {
  const plain = deployment(ready);
  return { ...plain, metadata: { ...plain.metadata, uid: "web" }, status: { ...plain.status, ...status } };
};
/** The greater its `version`, the later it was made. */
const pod = (name: string, version: number, status: object) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: {
    name,
    namespace: "default",
    labels: { "pod-template-hash": `hash${version}` },
    creationTimestamp: `2025-01-0${version}T00:00:00Z`,
    ownerReferences: [{ uid: "web" }],
  },
  status,
});
const waiting = (reason: string) => ({ containerStatuses: [{ state: { waiting: { reason } } }] });

suite("live health", () => {
  test("without a healthPolicy a crash is healthy, with a warning", async () => {
    const lax = { ...webDefinition, spec: { ...webDefinition.spec, status: {} } };
    const crashing = [running([web]), workload(0), pod("web-a", 1, waiting("CrashLoopBackOff"))];
    const { health, warning, components } = await summaryOf(...crashing, lax);
    const hint = "The Pod web-a is failing. It counts as healthy only because web has no healthPolicy.";
    assert.deepEqual([health, warning, components[0].warning], ["healthy", hint, hint]);

    const starting = pod("web-a", 1, waiting("ContainerCreating"));
    assert.equal((await summaryOf(...crashing, lax, starting)).warning, undefined);
    const lenient = { ...lax, spec: { ...lax.spec, status: { healthPolicy: "isHealth: true" } } };
    assert.equal((await summaryOf(...crashing, lenient)).warning, undefined);
  });

  test("evaluates all three status blocks on the live object", async () => {
    const { health, controller, components } = await summaryOf(running([web]), deployment(0));
    assert.deepEqual([health, controller?.health], ["unhealthy", "healthy"]);
    assert.deepEqual([components[0].message, components[0].details], ["0 of 1", { ready: "0" }]);
  });

  test("uses the definition that the revision recorded, not today's", async () => {
    const recorded = { spec: { ...webDefinition.spec, status: { customStatus: 'message: "as recorded"' } } };
    const data = gzipSync(JSON.stringify({ componentDefinitions: { web: recorded } })).toString("base64");
    const revision = vela("ApplicationRevision", "shop-v1", {
      spec: { compression: { type: "gzip", data } },
    });
    const { health, components } = await summaryOf(running([web]), deployment(0), revision);
    assert.deepEqual([health, components[0].message], ["healthy", "as recorded"]);
  });

  test("gives the status blocks the properties after an override, but only while the workflow runs", async () => {
    const policies = [
      {
        name: "big",
        type: "override",
        properties: { components: [{ name: "web", properties: { replicas: 3 } }] },
      },
    ];
    const finished = running([web], "shop", { policies });
    const deploying = { ...finished, status: { ...finished.status, status: "runningWorkflow" } };
    assert.equal((await summaryOf(deploying, deployment(1))).components[0].message, "1 of 3");
    assert.equal((await summaryOf(finished, deployment(1))).components[0].message, "1 of 1");
  });

  test("a trait is judged on its own outputs", async () => {
    const status = {
      healthPolicy: 'isHealth: context.outputs.lock.data.state == "open"',
      customStatus: "message: context.outputs.lock.data.state",
    };
    const labels = labelsOf("shop", {
      "app.oam.dev/resourceType": "TRAIT",
      "trait.oam.dev/type": "lock",
      "trait.oam.dev/resource": "lock",
    });
    const lock = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "lock", namespace: "default", labels },
      data: { state: "shut" },
    };
    const components = [
      { name: "web", type: "web", properties: { replicas: 1 }, traits: [{ type: "lock" }] },
    ];
    const summary = await summaryOf(
      running([web, reference(lock)], "shop", { components }),
      deployment(1),
      lock,
      vela("TraitDefinition", "lock", { spec: { status } }),
    );
    assert.deepEqual(
      [summary.health, summary.message, summary.components[0].traits[0].health],
      ["unhealthy", "web: shut", "unhealthy"],
    );
  });

  test("after a rollback, one component that cannot be judged leaves the whole unknown", async () => {
    const other = deployment(1, "other", labelsOf("shop", { "app.oam.dev/component": "other" }));
    const components = [
      { name: "web", type: "web", properties: { replicas: 1 } },
      { name: "other", type: "absent" },
    ];
    const application = running([web, reference(other)], "shop", { components });
    application.status.services = [];
    const { health, message } = await summaryOf(application, deployment(1), other);
    assert.deepEqual([health, message], ["unknown", "The health of other cannot be told"]);
  });

  test("hides a secret that the status blocks, or the controller, repeat", async () => {
    const status = {
      customStatus: 'message: "Log in with \\(parameter.password)"',
      details: "login: parameter.password\nport: 80",
    };
    const components = [{ name: "web", type: "web", properties: { password: "swordfish" } }];
    const application = running([web], "shop", { components });
    const said = { message: "Use swordfish", details: { login: "swordfish" } };
    Object.assign(application.status.services[0], said, { traits: [{ type: "memo", ...said }] });
    const definition = { ...webDefinition, spec: { ...webDefinition.spec, status } };
    const summary = await summaryOf(application, deployment(1), definition);
    assert.doesNotMatch(JSON.stringify([summary, summarize(application)]), /swordfish/);
    assert.match(JSON.stringify(summary.components[0].details), /"login":"\(hidden \w+\)","port":"80"/);
  });

  test("keeps the controller's verdict where the health policy reads what is not at hand", async () => {
    const secret = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: deployment(1).metadata,
      data: { key: "YQ==" },
    };
    const inputs = ["wanted", "traits[0].properties.other"].map((parameterKey) => ({
      from: "a",
      parameterKey,
    }));
    for (const [workload, check, health] of [
      [secret, 'context.output.data.key != ""', "healthy"],
      [deployment(1), 'context.output.metadata.resourceVersion != ""', "healthy"],
      [deployment(1), "parameter.wanted == 1", "healthy"],
      [deployment(1), "parameter.other == 1", "unhealthy"],
      [deployment(1), "context.output.spec.wanted == 1", "unhealthy"],
      [secret, "false // no data", "unhealthy"],
    ] as const) {
      const status = { healthPolicy: `isHealth: ${check}`, customStatus: "message: parameter.wanted" };
      const summary = await summaryOf(
        running([reference(workload)], "shop", { components: [{ name: "web", type: "web", inputs }] }),
        workload,
        { ...webDefinition, spec: { ...webDefinition.spec, status } },
      );
      assert.deepEqual([summary.health, summary.components[0].message], [health, "1 of 1"], check);
    }
  });

  test("a trait that has not been applied is not healthy, and does not speak for its component", async () => {
    const components = [{ name: "web", type: "web", traits: [{ type: "late" }] }];
    const silent = { ...webDefinition, spec: { ...webDefinition.spec, status: {} } };
    for (const [traits, health] of [
      [[], "unknown"],
      [[{ type: "late", pending: true, message: "Waiting" }], "progressing"],
    ] as const) {
      const application = running([web], "shop", { components });
      Object.assign(application.status.services[0], { traits, message: "" });
      const late = vela("TraitDefinition", "late", { spec: {} });
      const [component] = (await summaryOf(application, deployment(1), silent, late)).components;
      assert.deepEqual([component.traits[0].health, component.message], [health, undefined]);
    }
  });

  test("a ready component does not repeat that its trait waits for it", async () => {
    const components = [
      { name: "web", type: "web", properties: { replicas: 1 }, traits: [{ type: "late" }] },
    ];
    const application = running([web], "shop", { components });
    Object.assign(application.status, { status: "runningWorkflow", workflow: { appRevision: "shop-v1" } });
    const traits = [{ type: "late", pending: true, message: "Waiting for the component" }];
    Object.assign(application.status.services[0], { healthy: false, message: "", traits });
    const [component] = (await summaryOf(application, deployment(1))).components;
    assert.deepEqual(
      [component.health, component.message, component.traits[0].message],
      ["progressing", "Waiting for the trait late", "Waiting for the component"],
    );
  });

  const secondRun = (appliedResources) => {
    const application = running([web]);
    Object.assign(application.status, {
      status: "runningWorkflow",
      appliedResources,
      latestRevision: { name: "shop-v2" },
      workflow: { appRevision: "shop-v2" },
    });
    return application;
  };

  test("a component that the new run has not reached does not borrow the old one's health", async () => {
    const tracker = vela(
      "ResourceTracker",
      "shop-v1",
      { spec: { type: "versioned", applicationGeneration: 0, managedResources: [web] } },
      labelsOf("shop"),
    );
    delete tracker.metadata.namespace;
    for (const objects of [[secondRun([web])], [secondRun([]), tracker]]) {
      const [{ health, message }] = (await summaryOf(...objects, deployment(1, "web"))).components;
      assert.equal(health, "unknown");
      assert.match(message!, /^Not deployed yet; shop-v1 still runs, 1\/1 ready/);
    }
    assert.equal((await summaryOf(secondRun([]), tracker)).components[0].message, "Not deployed yet");
  });

  test("a crash is told although the controller has yet to report the component", async () => {
    const crashing = [workload(0), pod("web-a", 1, waiting("CrashLoopBackOff"))];
    const told = async (application) => {
      application.status.services = [];
      const { health, warning, components } = await summaryOf(application, ...crashing);
      assert.deepEqual(
        [components[0].health, components[0].reasons],
        ["unhealthy", ["A pod: CrashLoopBackOff"]],
      );
      return [health, warning];
    };
    assert.deepEqual(await told(secondRun([web])), ["progressing", undefined]);
    // A restart keeps the revision.
    assert.deepEqual(await told(firstRun()), ["unhealthy", undefined]);

    for (const [health, status, flags] of [
      ["suspended", "workflowSuspending", { suspend: true }],
      ["terminated", "workflowTerminated", { terminated: true, finished: true }],
      ["failed", "workflowFailed", { terminated: true, finished: true }],
    ] as const) {
      const still = secondRun([web]);
      still.status.status = status;
      Object.assign(still.status.workflow, flags);
      assert.deepEqual(await told(still), [
        health,
        "web: 0/1 ready in shop-v1; the new version is not deployed yet — A pod: CrashLoopBackOff",
      ]);
    }
  });

  test("a workload that is deleted during the run is missed", async () => {
    assert.equal((await summaryOf(secondRun([web]))).message, "web: The Deployment web does not exist");
  });

  test("old pods do not make a release healthy", async () => {
    const surging = deployment(1);
    surging.status.replicas = 2;
    const { health, message } = await summaryOf(running([web]), surging);
    assert.deepEqual([health, message], ["progressing", "web: Rolling out (1 of 1)"]);
  });

  const firstRun = () => {
    const application = running([web]);
    Object.assign(application.status, { status: "runningWorkflow", workflow: { appRevision: "shop-v1" } });
    application.status.services[0].healthy = false;
    return application;
  };
  const isReady = { conditions: [{ type: "Ready", status: "True" }] };

  for (const reason of ["CrashLoopBackOff", "ImagePullBackOff"])
    test(`a first rollout whose pods are all in ${reason} is unhealthy`, async () => {
      const pods = ["a", "b"].map((name) => pod(name, 1, waiting(reason)));
      const { health, message, controller, components } = await summaryOf(firstRun(), workload(0), ...pods);
      assert.deepEqual(
        [health, message, controller?.health, components[0].health],
        ["unhealthy", `web: 0 of 1 — 2 pods: ${reason}`, "progressing", "unhealthy"],
      );
    });

  test("only the newest pods tell whether a rollout is failing", async () => {
    const healthWith = async (old: object, ...fresh: object[]) => {
      const pods = [pod("old", 1, old), ...fresh.map((status, index) => pod(`new${index}`, 2, status))];
      return (await summaryOf(running([web]), workload(1, { replicas: 2 }), ...pods)).health;
    };
    const [crashing, starting] = [waiting("CrashLoopBackOff"), waiting("ContainerCreating")];
    assert.equal(await healthWith(isReady, crashing), "unhealthy");
    assert.equal(await healthWith(isReady, crashing, starting), "progressing");
    assert.equal(await healthWith(crashing, starting), "progressing");
    const unscheduled = { conditions: [{ type: "PodScheduled", status: "False" }] };
    assert.equal(await healthWith(isReady, unscheduled), "progressing");
  });

  test("the newest ReplicaSet tells which pods are the newest, whenever they were made", async () => {
    const set = (version: number, revision: number) => ({
      ...pod(`set${version}`, version, {}),
      apiVersion: "apps/v1",
      kind: "ReplicaSet",
      metadata: {
        ...pod(`set${version}`, version, {}).metadata,
        annotations: { "deployment.kubernetes.io/revision": String(revision) },
      },
    });
    const healthWith = async (...objects: object[]) =>
      (await summaryOf(running([web]), workload(1, { replicas: 2 }), ...objects)).health;
    const crashing = pod("a", 1, waiting("CrashLoopBackOff"));
    assert.equal(await healthWith(set(1, 9), set(2, 10), crashing), "progressing");
    assert.equal(await healthWith(set(1, 10), set(2, 9), crashing, pod("b", 2, isReady)), "unhealthy");
  });

  test("a fix that Kubernetes has not yet seen is not condemned by the pods before it", async () => {
    const fixed = workload(0, { observedGeneration: 1 });
    Object.assign(fixed.metadata, { generation: 2 });
    const { health } = await summaryOf(firstRun(), fixed, pod("a", 1, waiting("CrashLoopBackOff")));
    assert.equal(health, "progressing");
  });

  test("a rollout that is past its deadline is unhealthy, whatever is known of its pods", async () => {
    const conditions = [{ type: "Progressing", status: "False", reason: "ProgressDeadlineExceeded" }];
    const { health, message } = await summaryOf(firstRun(), workload(0, { conditions }));
    assert.equal(health, "unhealthy");
    assert.match(message!, /ProgressDeadlineExceeded/);
  });

  test("a step's object that is gone is a warning", async () => {
    const { health, warning } = await summaryOf(
      running([web, { ...web, apiVersion: "v1", kind: "ConfigMap", name: "note" }]),
      deployment(1),
    );
    assert.deepEqual([health, warning], ["healthy", "The ConfigMap note does not exist."]);
  });

  test("a workload that is gone is unhealthy", async () => {
    assert.equal((await summaryOf(running([web]))).message, "web: The Deployment web does not exist");
  });

  test("the controller's word stands where the objects may not be read", async () => {
    const world = worldOf(running([web]), deployment(0));
    world.failures.set("Deployment", { kind: "forbidden", message: "No." });
    const { health, components } = (await world.summary())!;
    assert.deepEqual([health, components[0].resources[0].health], ["healthy", "unknown"]);
  });

  test("says why: the false condition, a failing block and the newest events", async () => {
    const broken = deployment(0);
    Object.assign(broken.status, {
      conditions: [{ type: "ReplicaFailure", status: "True", message: "over quota" }],
    });
    const event = (name: string, about: object) => ({
      apiVersion: "v1",
      kind: "Event",
      metadata: { name, namespace: "default" },
      type: "Warning",
      reason: "FailedCreate",
      message: name,
      involvedObject: about,
    });
    const definition = {
      ...webDefinition,
      spec: { ...webDefinition.spec, status: { healthPolicy: "isHealth: context.output.status.absent" } },
    };
    const { components } = await summaryOf(
      running([web]),
      broken,
      definition,
      event("ours", { kind: "ReplicaSet", name: "web-5f7" }),
      event("other", { kind: "Pod", name: "x" }),
    );
    assert.deepEqual(components[0].reasons, [
      "Deployment web: ReplicaFailure is True: over quota",
      "healthPolicy fails: context.output.status.absent does not exist",
      "Event FailedCreate: ours",
    ]);
  });

  test("each cluster has its own health, and a dead one spoils no other", async () => {
    const world = worldOf(
      running(["", "east", "west"].map((cluster) => ({ ...web, cluster }))),
      deployment(1),
    ).put(deployment(0), "east");
    world.failures.set("west", { kind: "unreachable", message: "Down." });
    const { health, message, places } = (await world.summary())!;
    assert.match(message!, /^web in east\/default: /);
    assert.match(places.find(({ cluster }) => cluster === "east")!.message!, /^web: /);
    assert.deepEqual(places.map((each) => `${each.cluster} ${each.health}`).sort(), [
      "east unhealthy",
      "local healthy",
      "west unreachable",
    ]);
    assert.equal(health, "unhealthy");
    assert.match((await world.put(deployment(1), "east").summary())!.message!, /west is unreachable/);
  });

  test("a managed workload is found through its Rollout, which shows its batches", async () => {
    const annotations = {
      "trait.oam.dev/workload-gvk": '{"apiVersion":"apps/v1","kind":"Deployment"}',
      "trait.oam.dev/workload-name": "web-v2",
    };
    const labels = labelsOf("shop", { "app.oam.dev/resourceType": "TRAIT", "trait.oam.dev/type": "rollout" });
    const rollout = (rollingState: string, notes = annotations) => ({
      apiVersion: "standard.oam.dev/v1alpha1",
      kind: "Rollout",
      metadata: { name: "web", namespace: "default", labels, annotations: notes },
      spec: { rolloutPlan: { rolloutBatches: [{}, {}, {}] } },
      status: {
        rollingState,
        batchRollingState: "batchVerifying",
        currentBatch: 1,
        upgradedReadyReplicas: 2,
        rolloutTargetSize: 6,
      },
    });
    const seen = (state: string, ready: number, notes?) =>
      summaryOf(running([reference(rollout(state))]), rollout(state, notes), deployment(ready, "web-v2", {}));
    const rolling = await seen("rollingInBatches", 0);
    assert.deepEqual(
      [rolling.health, rolling.message],
      ["progressing", "web: rollingInBatches, batch 2 of 3 batchVerifying, 2/6 upgraded and ready"],
    );
    assert.equal(rolling.components[0].resources[0].children[0].name, "web-v2");
    const managed = { ...workload(0), metadata: { name: "web-v2", namespace: "default", uid: "web" } };
    const batches = rollout("rollingInBatches");
    const crashing = pod("a", 1, waiting("CrashLoopBackOff"));
    assert.equal(
      (await summaryOf(running([reference(batches)]), batches, managed, crashing)).health,
      "unhealthy",
    );
    assert.equal((await seen("rolloutSucceed", 0)).health, "unhealthy");
    assert.equal((await seen("rolloutSucceed", 1)).health, "healthy");
    assert.deepEqual(
      (await seen("rolloutSucceed", 0, { "trait.oam.dev/workload-gvk": "{" })).components[0].resources[0]
        .children,
      [],
    );
  });

  test("an ApplicationConfiguration's old workloads stand apart, in both of its forms", async () => {
    const workloadRef = (name: string) => ({ apiVersion: "apps/v1", kind: "Deployment", name });
    const status = {
      workloads: [
        { componentRevisionName: "web-v3", workloadRef: workloadRef("web") },
        { componentRevisionName: "web-v2", workloadRef: workloadRef("second"), currentWorkingRevision: true },
      ],
      historyWorkloads: [
        { revision: "web-v1", workloadRef: workloadRef("first") },
        { revision: "web-v0", workloadRef: workloadRef("gone") },
      ],
    };
    const { health, oldRevisions } = await summaryOf(
      running([web]),
      deployment(1),
      deployment(0, "first", {}),
      deployment(1, "second", {}),
      vela("ApplicationConfiguration", "shop", { status }),
    );
    assert.deepEqual(
      [health, oldRevisions.map(({ revision, resources }) => `${revision} ${resources[0].name}`)],
      ["healthy", ["web-v2 second", "web-v1 first"]],
    );
  });

  test("without trackers, an old revision is known by its label", async () => {
    const { oldRevisions } = await summaryOf(
      running([web]),
      deployment(1),
      deployment(1, "blue", labelsOf("shop", { "app.oam.dev/appRevision": "shop-v0" })),
    );
    assert.deepEqual(
      oldRevisions.map(({ revision, resources }) => `${revision} ${resources[0].name}`),
      ["shop-v0 blue"],
    );
  });

  test("no Secret's value is kept, also not from a tracker", () => {
    const annotations = { "app.oam.dev/last-applied-configuration": "hunter2" };
    const secret = { metadata: { name: "s", annotations }, data: { password: "hunter2" } };
    const tracker = { metadata: {}, spec: { managedResources: [{ kind: "Secret", raw: secret }] } };
    const kept = JSON.stringify([
      slim(secret, "v1", "Secret"),
      slim(tracker, "core.oam.dev/v1beta1", "ResourceTracker"),
    ]);
    assert.ok(kept.includes("password") && !kept.includes("hunter2"));
  });
});
