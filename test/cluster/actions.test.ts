import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { deleteApplication } from "../../server/src/cluster/actions/application";
import { revisionHistory } from "../../server/src/cluster/actions/history";
import { planRollback, rollBack } from "../../server/src/cluster/actions/rollback";
import { operateWorkflow } from "../../server/src/cluster/actions/workflow";
import { summarize } from "../../server/src/cluster/summary";
import { type ApplicationIdentity, pauseOf } from "../../server/src/protocol";
import { clusterSuite, statusOf, type TestCluster } from "../support/cluster";
import { Gateway } from "../support/gateway";
import { application, connect, useCluster } from "./fixtures";
import { connectThrough, createApplication, vela } from "./live-fixtures";

const publishVersion = "app.oam.dev/publishVersion";
const running = (name: string) => statusOf(`${name}-v1`, [{ name: "web", healthy: false }]);

clusterSuite("actions on a real API server", function () {
  this.timeout(120_000);
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));

  const read = (name: string) => cluster.api("GET", `${vela}/applications/${name}`);
  const workflowOf = async (name: string) => (await read(name)).status.workflow;

  /** A connection on which someone else gets in just before the first write. */
  function overtakenBy(rival: () => Promise<unknown>) {
    const connection = connect(cluster);
    const send = connection.send.bind(connection);
    let isDone = false;
    connection.send = async (request) => {
      if ((request.patch || request.write) && !isDone) isDone = Boolean(await rival());
      return send(request);
    };
    return connection;
  }

  test("suspends, resumes, terminates and restarts, and says why not", async () => {
    const app = await createApplication(cluster, "flow", running("flow"));
    const operate = (action, step?) => operateWorkflow(connect(cluster), app, action, step);
    const state = async () => {
      const { suspend, terminated, steps } = await workflowOf("flow");
      return [suspend, terminated, steps[0].phase];
    };
    await assert.rejects(operate("resume"), /not suspended/);
    await operate("suspend");
    assert.deepEqual(await state(), [true, false, "suspending"]);
    await assert.rejects(operate("resume", "other"), /has not reached a step other/);
    assert.equal((await operate("resume", "web")).message, "Resumed the step web of flow.");
    assert.deepEqual(await state(), [false, false, "running"]);
    await operate("terminate");
    assert.deepEqual(await state(), [false, true, "failed"]);
    await assert.rejects(operate("resume"), /terminated/);

    const message = "error encountered during garbage collection: cluster east is gone";
    const conditions = [
      {
        type: "Ready",
        status: "False",
        reason: "Deleting",
        message,
        lastTransitionTime: "2026-01-01T00:00:00Z",
      },
    ];
    await cluster.patchStatus("flow", { conditions });
    await operate("restart");
    assert.equal(await workflowOf("flow"), undefined);
    await assert.rejects(operate("restart"), /has not started/);
  });

  test("decides again when the controller writes first", async () => {
    const app = await createApplication(cluster, "race", running("race"));
    const later = statusOf("race-v1", [
      { name: "web", healthy: true },
      { name: "db", healthy: false },
    ]);
    await operateWorkflow(
      overtakenBy(() => cluster.api("PATCH", `${vela}/applications/race/status`, { status: later })),
      app,
      "suspend",
    );
    assert.deepEqual(
      (await workflowOf("race")).steps.map(({ phase }) => phase),
      ["succeeded", "suspending"],
    );
  });

  test("resumes only the pause that was shown", async () => {
    const app = await createApplication(cluster, "gate", running("gate"));
    const waitAt = async (name: string, appRevision = "gate-v1") => {
      const steps = [{ id: name, name, phase: "suspending" }];
      const status = {
        latestRevision: { name: appRevision },
        workflow: { appRevision, suspend: true, steps },
      };
      return pauseOf(summarize(await cluster.api("PATCH", `${vela}/applications/gate/status`, { status })));
    };
    const resume = (shown, connection = connect(cluster)) =>
      operateWorkflow(connection, app, "resume", undefined, shown);
    const staging = await waitAt("staging");
    assert.deepEqual(staging, { revision: "gate-v1", steps: ["staging"] });
    await assert.rejects(
      resume(
        staging,
        overtakenBy(() => waitAt("production")),
      ),
      /now waits at production/,
    );
    const next = await waitAt("staging", "gate-v2");
    await assert.rejects(resume(staging), /gone on to gate-v2/);
    assert.equal((await workflowOf("gate")).suspend, true);
    await resume(next);
    assert.equal((await workflowOf("gate")).suspend, false);
  });

  test("never hits an Application that was made anew", async () => {
    const remake = async () => {
      await cluster.api("DELETE", `${vela}/applications/twin`);
      return createApplication(cluster, "twin", running("twin"));
    };
    const first = await createApplication(cluster, "twin", running("twin"));
    await assert.rejects(operateWorkflow(overtakenBy(remake), first, "terminate"), /another Application/);
    await assert.rejects(deleteApplication(connect(cluster), first), /another Application/);
    assert.equal((await workflowOf("twin")).terminated, false);

    await deleteApplication(connect(cluster), { ...first, uid: (await read("twin")).metadata.uid });
    await assert.rejects(read("twin"), /not found/);
  });

  test("pauses and continues a Kruise Rollout, despite one on a dead cluster", async () => {
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    await cluster.api("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
      metadata: { name: "rollouts.rollouts.kruise.io" },
      spec: {
        group: "rollouts.kruise.io",
        scope: "Namespaced",
        names: { kind: "Rollout", plural: "rollouts" },
        versions: [{ name: "v1alpha1", served: true, storage: true, schema, subresources: { status: {} } }],
      },
    });
    await cluster.kubectl(["wait", "--for=condition=Established", "crd/rollouts.rollouts.kruise.io"]);
    const type = { apiVersion: "rollouts.kruise.io/v1alpha1", kind: "Rollout" };
    const path = `/apis/${type.apiVersion}/namespaces/default/rollouts`;
    await cluster.api("POST", path, { ...type, metadata: { name: "canary" } });
    await cluster.api("PATCH", `${path}/canary/status`, {
      status: { phase: "Progressing", canaryStatus: { currentStepState: "StepPaused" } },
    });
    const appliedResources = ["local", "west"].map((cluster) => ({
      ...type,
      cluster,
      namespace: "default",
      name: "canary",
    }));
    const app = await createApplication(cluster, "canary", { ...running("canary"), appliedResources });

    const gateway = await Gateway.start(cluster);
    try {
      gateway.fail(502, "west");
      const { warnings } = await operateWorkflow(connectThrough(gateway), app, "suspend");
      assert.match(warnings.join(), /Could not suspend the Rollout canary on west/);
      assert.equal((await cluster.api("GET", `${path}/canary`)).spec.strategy.paused, true);
      await operateWorkflow(connectThrough(gateway), app, "resume");
      const { spec, status } = await cluster.api("GET", `${path}/canary`);
      assert.deepEqual([spec.strategy.paused, status.canaryStatus.currentStepState], [false, "StepReady"]);
    } finally {
      await gateway.stop();
    }
  });

  /** It runs `shop:2` with a policy, and has a compressed revision with `shop:1` and none. */
  async function withHistory(name: string, annotations = {}) {
    const options = {
      image: "shop:2",
      metadata: { annotations },
      spec: { policies: [{ name: "d", type: "debug" }] },
    };
    const app = await createApplication(cluster, name, statusOf(`${name}-v2`, []), options);
    await addRevision(app, 1);
    return app;
  }

  function addRevision({ name, uid }: ApplicationIdentity, number: number) {
    const content = { application: application(name), componentDefinitions: { webservice: { spec: {} } } };
    const data = gzipSync(JSON.stringify(content)).toString("base64");
    const ownerReferences = [{ apiVersion: "core.oam.dev/v1beta1", kind: "Application", name, uid }];
    return cluster.api("POST", `${vela}/applicationrevisions`, {
      apiVersion: "core.oam.dev/v1beta1",
      kind: "ApplicationRevision",
      metadata: { name: `${name}-v${number}`, labels: { "app.oam.dev/name": name }, ownerReferences },
      spec: { application: {}, compression: { type: "gzip", data } },
    });
  }

  for (const [name, annotations] of [
    ["plain", {}],
    ["pinned", { [publishVersion]: "two" }],
  ] as const) {
    test(`a ${name} rollback that fails at any request leaves all as it was`, async () => {
      const app = await withHistory(name, annotations);
      const before = await read(name);
      const { digest, effects } = await planRollback(connect(cluster), app, `${name}-v1`);
      assert.match(effects.join("\n"), /today's definitions, not .* No longer in the cluster: webservice\./);

      const gateway = await Gateway.start(cluster);
      try {
        for (let allowed = 0; ; allowed++) {
          gateway.mend();
          gateway.requests.length = 0;
          gateway.fail("refuse", () => gateway.requests.length > allowed);
          if (await rollBack(connectThrough(gateway), app, `${name}-v1`, digest).catch(() => false)) break;
          assert.deepEqual(await read(name), before);
          assert.ok(allowed < 10);
        }
        assert.deepEqual(
          gateway.requests.map(({ method }) => method).filter((method) => method !== "GET"),
          ["PUT"],
        );
      } finally {
        await gateway.stop();
      }
      const { spec, metadata } = await read(name);
      assert.deepEqual(spec, application(name).spec);
      assert.match(
        JSON.stringify(metadata.annotations ?? {}),
        name === "plain" ? /^{}$/ : /^{"[^"]+publishVersion":"rollback-v1-\w+"}$/,
      );
      await assert.rejects(planRollback(connect(cluster), app, `${name}-v1`), /already/);
    });
  }

  test("a rollback does not overwrite an edit made after its plan", async () => {
    const app = await withHistory("edited");
    const { digest } = await planRollback(connect(cluster), app, "edited-v1");
    const edit = () =>
      cluster.api("PATCH", `${vela}/applications/edited`, application("edited", { image: "shop:3" }));
    await assert.rejects(
      rollBack(overtakenBy(edit), app, "edited-v1", digest),
      /changed since you confirmed/,
    );
  });

  test("a rollback thaws what the CLI has left frozen, and ignores a predecessor's revisions", async () => {
    const app = await withHistory("frozen", { "app.oam.dev/controller-version-require": "Disabled" });
    await addRevision({ ...app, uid: "earlier" }, 7);
    assert.deepEqual(
      (await revisionHistory(connect(cluster), app)).map(({ name }) => name),
      ["frozen-v1"],
    );
    const { digest, effects } = await planRollback(connect(cluster), app, "frozen-v1");
    assert.match(effects.join(), /unfreezes/);
    await rollBack(connect(cluster), app, "frozen-v1", digest);
    assert.equal((await read("frozen")).metadata.annotations, undefined);
  });
});
