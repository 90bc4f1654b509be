import assert from "node:assert/strict";
import { summarize } from "../../../server/src/cluster/summary";

const web = { name: "web", type: "webservice" };

/** A healthy Application, with these parts replaced. */
function summaryOf({ metadata = {}, spec = {}, status = {}, workflow = {} }) {
  return summarize({
    metadata: { name: "shop", namespace: "team", generation: 2, ...metadata },
    spec: { components: [web], ...spec },
    status: {
      observedGeneration: 2,
      status: "running",
      latestRevision: { name: "shop-v1" },
      services: [{ name: "web", healthy: true, message: "Ready:1/1" }],
      workflow: { appRevision: "shop-v1", finished: true, ...workflow },
      ...status,
    },
  });
}

suite("Application summary", () => {
  test("shows nothing of a status that is about an earlier generation", () => {
    const { health, phase, components } = summaryOf({ metadata: { generation: 3 } });
    assert.deepEqual([health, phase], ["progressing", undefined]);
    assert.deepEqual([components[0].health, components[0].message], ["unknown", undefined]);
  });

  for (const [appRevision, health] of [
    ["shop-v1", "healthy"],
    ["shop-v1:9f8e", "healthy"],
    ["shop-v1-vf-9f8e", "healthy"],
    ["shop-v10", "progressing"],
  ]) {
    test(`takes the run ${appRevision} of shop-v1 as ${health}`, () =>
      assert.equal(summaryOf({ workflow: { appRevision } }).health, health));
  }

  test("names the place at fault of a component that has several", () => {
    const services = [
      { name: "web", namespace: "a", healthy: true },
      { name: "web", namespace: "b", healthy: false, message: "Ready:0/1" },
    ];
    const { message, components } = summaryOf({ status: { services } });
    assert.equal(message, "web in local/b: Ready:0/1");
    assert.deepEqual(
      components.map(({ name }) => name),
      ["web", "web"],
    );
    assert.equal(summaryOf({ status: { services: services.slice(1) } }).message, "web: Ready:0/1");
  });

  test("says why nothing happens to a paused Application", () => {
    const labels = { "controller.core.oam.dev/pause": "true" };
    assert.match(summaryOf({ metadata: { generation: 3, labels } }).message!, /^Paused by the label/);
  });

  test("keeps the steps that ran while the Application is being deleted", () => {
    const { steps } = summaryOf({
      metadata: { generation: 3, deletionTimestamp: "2025-01-01T00:00:00Z" },
      spec: { workflow: { steps: [{ name: "deploy" }, { name: "never" }] } },
      workflow: { steps: [{ name: "deploy", phase: "succeeded" }] },
    });
    assert.deepEqual(
      steps.map(({ name, phase }) => [name, phase]),
      [["deploy", "succeeded"]],
    );
  });

  test("gives a suspend step only its author's message", () => {
    const shown = (message: string) =>
      summaryOf({ workflow: { steps: [{ name: "approve", phase: "suspending", message }] } }).steps[0]
        .message;
    assert.deepEqual(["Suspended by field suspend", "Ask Ann"].map(shown), [undefined, "Ask Ann"]);
  });

  test("gives a failed step's cause without the controller's wrapping", () => {
    const shown = (message: string) =>
      summaryOf({ workflow: { steps: [{ name: "a", phase: "failed", message }] } }).steps[0].message;
    const tried = (cause: string) => `Dispatch: pre-dispatch dryrun failed: Found 1 errors. [(${cause})]`;
    const pod = JSON.stringify({ Spec: { Containers: Array(9).fill({ Name: "migrate" }) } });
    const refusal = (value: string) => `spec.template: Invalid value: ${value}: field is immutable`;
    assert.equal(
      shown(
        `function call error for : ${tried(refusal(pod))} (value: cue/format: unsupported node type <nil>)`,
      ),
      refusal("{…}"),
    );
    const remote = `Found 1 errors. [(error encountered in cluster east: ${tried("no such namespace")})]`;
    assert.equal(
      shown(`function call error for deploy: ${remote} (value: #provider: "multicluster"\n$params: {})`),
      "In cluster east: no such namespace",
    );
    for (const plain of ["Found 2 errors. [(a), (b)]", "Too big (value: {a: 1})", refusal('{"a":1}')])
      assert.equal(shown(plain), plain);
  });

  test("names the step that it waits for, if that says nothing", () => {
    const workflow = { finished: false, steps: [{ name: "ready", phase: "running" }] };
    assert.equal(summaryOf({ status: { status: "runningWorkflow" }, workflow }).message, "Waiting for ready");
  });

  test("says that a step has timed out, which KubeVela gives only as a reason", () => {
    const steps = [{ name: "approve", phase: "failed", reason: "Timeout" }];
    assert.equal(summaryOf({ workflow: { steps } }).steps[0].message, "Timed out");
  });

  test("is unhealthy while a PostDispatch trait cannot be applied", () => {
    const message = "failed to generate manifest for PostDispatch traits of component web";
    const summary = summaryOf({ status: { conditions: [{ type: "Ready", status: "False", message }] } });
    assert.deepEqual([summary.health, summary.message, summary.warning], ["unhealthy", message, undefined]);
  });

  test("trusts the components over a phase of running", () => {
    const traits = [{ type: "gateway", healthy: false, message: "No address" }];
    const { health, message } = summaryOf({ status: { services: [{ name: "web", healthy: true, traits }] } });
    assert.deepEqual([health, message], ["unhealthy", "web: No address"]);
  });

  test("lists traits in the spec's order, and takes a pending one for no failure", () => {
    const declared = [{ type: "scaler@v2" }, { type: "env" }, { type: "env" }];
    const traits = [
      { type: "sidecar", healthy: true },
      { type: "env", healthy: false, pending: true },
      { type: "scaler", healthy: true },
    ];
    const { health, components } = summaryOf({
      spec: { components: [{ ...web, traits: declared }] },
      status: { services: [{ name: "web", healthy: true, traits }] },
    });
    assert.equal(health, "healthy");
    assert.deepEqual(
      components[0].traits.map((trait) => `${trait.type} ${trait.health}`),
      ["scaler@v2 healthy", "env progressing", "env unknown", "sidecar healthy"],
    );
  });

  test("shows a component once for each cluster, and those that a policy added", () => {
    const services = [
      { name: "extra", healthy: true },
      { name: "web", cluster: "west", healthy: false },
      { name: "web", cluster: "east", healthy: true },
    ];
    assert.deepEqual(
      summaryOf({ status: { services } }).components.map(
        (each) => `${each.name} ${each.cluster} ${each.health}`,
      ),
      ["web east healthy", "web west unhealthy", "extra local healthy"],
    );
  });

  test("tells a failure from a termination where the controller has one phase for both", () => {
    const ended = (reason: string) =>
      summaryOf({
        status: { status: "workflowTerminated" },
        workflow: { terminated: true, steps: [{ name: "web", phase: "failed", reason }] },
      }).health;
    assert.deepEqual([ended("FailedAfterRetries"), ended("Terminate")], ["failed", "terminated"]);
  });

  test("matches unnamed steps, and reads the sub-steps of KubeVela 1.1", () => {
    const { steps } = summaryOf({
      spec: { workflow: { steps: [{ type: "step-group", subSteps: [{ type: "suspend" }] }] } },
      workflow: {
        steps: [{ name: "step-0", subSteps: { steps: [{ name: "step-0-0", phase: "succeeded" }] } }],
      },
    });
    assert.deepEqual(
      steps.map((step) => step.subSteps.map(({ type, phase }) => [type, phase])),
      [[["suspend", "succeeded"]]],
    );
  });

  test("survives fields of the wrong type", () =>
    assert.equal(summarize({ metadata: 1, spec: { components: [null] }, status: [] }).health, "progressing"));
});
