import assert from "node:assert/strict";
import { deleteApplication } from "../../server/src/cluster/actions/application";
import { DocumentReader } from "../../server/src/cluster/actions/documents";
import { revisionHistory } from "../../server/src/cluster/actions/history";
import { planRollback, rollBack } from "../../server/src/cluster/actions/rollback";
import { operateWorkflow } from "../../server/src/cluster/actions/workflow";
import type { ClusterDocument } from "../../server/src/protocol";
import { controllerSuite, eventually, type TestCluster } from "../support/cluster";
import { projectOf } from "../support/core";
import { connect, useCluster } from "./fixtures";
import { core, vela } from "./live-fixtures";

const vault = (edition: string) => ({
  apiVersion: "core.oam.dev/v1beta1",
  kind: "ComponentDefinition",
  metadata: { name: "vault", namespace: "vela-system" },
  spec: {
    workload: { type: "autodetects.core.oam.dev" },
    schematic: {
      cue: {
        template: `output: {apiVersion: "v1", kind: "Secret", metadata: labels: edition: "${edition}", stringData: word: parameter.word}\nparameter: word: string`,
      },
    },
  },
});

controllerSuite("actions with KubeVela's controller", function () {
  this.timeout(180_000);
  let cluster: TestCluster;
  useCluster((started) => (cluster = started));
  suiteSetup(() => cluster.startController(["suspend", "apply-component"]));
  setup(() => apply(vault("first")));

  const apply = async (manifest: object) =>
    JSON.parse(await cluster.kubectl(["apply", "-o", "json", "-f", "-"], manifest));
  const statusOf = async (name: string) => (await cluster.api("GET", `${vela}/applications/${name}`)).status;
  const reaches = (name: string, phase: string) =>
    eventually(async () => assert.equal((await statusOf(name)).status, phase));
  const show = async (document: ClusterDocument, reveal = false) =>
    (
      await new DocumentReader(connect(cluster), projectOf({ "a.yaml": "" }).core.evaluator, reveal).read(
        document,
      )
    ).text;

  async function publish(
    name: string,
    word: string,
    { version = "", outputs = [] as object[], spec = {} } = {},
  ) {
    const { metadata } = await apply({
      apiVersion: "core.oam.dev/v1beta1",
      kind: "Application",
      metadata: { name, annotations: version ? { "app.oam.dev/publishVersion": version } : {} },
      spec: { components: [{ name, type: "vault", properties: { word }, outputs }], ...spec },
    });
    return { name, namespace: "default", uid: metadata.uid };
  }

  async function runs(name: string, word: string, edition = "first") {
    await eventually(async () => {
      const { data, metadata } = await cluster.api("GET", `${core}/secrets/${name}`);
      assert.deepEqual([atob(data.word), metadata.labels.edition], [word, edition]);
    });
    await reaches(name, "running");
  }

  test("drives a workflow, shows its outputs, and deletes it", async () => {
    const steps = [
      { name: "make", type: "apply-component", properties: { component: "gate" } },
      { name: "approve", type: "suspend" },
    ];
    const outputs = [
      { name: "coded", valueFrom: "output.data.word" },
      { name: "made", valueFrom: "output.metadata.name" },
    ];
    const application = await publish("gate", "sesame", { outputs, spec: { workflow: { steps } } });
    const operate = (action, step?) => operateWorkflow(connect(cluster), application, action, step);
    await reaches("gate", "workflowSuspending");
    await operate("terminate");
    await reaches("gate", "workflowTerminated");
    await operate("restart");
    await reaches("gate", "workflowSuspending");
    await operate("resume", "approve");
    await reaches("gate", "running");

    const document = { type: "outputs", application, step: "make" } as const;
    const hidden = await show(document);
    assert.match(hidden, /coded: +"\(hidden \w+\)"/);
    assert.match(hidden, /made: +"gate"/);
    assert.ok((await show(document, true)).includes(btoa("sesame")));

    await deleteApplication(connect(cluster), application);
    await eventually(() => assert.rejects(statusOf("gate"), /not found/));
    await assert.rejects(cluster.api("GET", `${core}/secrets/gate`), /not found/);
  });

  for (const name of ["plain", "pinned"]) {
    test(`rolls a ${name} Application back, with the definitions that it announces`, async () => {
      const version = (text: string) => ({ version: name === "pinned" ? text : "" });
      const application = await publish(name, "sesame", version("one"));
      await runs(name, "sesame");
      await publish(name, "swordfish", version("two"));
      await runs(name, "swordfish");
      const returnTo = async (revision: string) => {
        const { digest, effects } = await planRollback(connect(cluster), application, revision);
        await rollBack(connect(cluster), application, revision, digest);
        return effects.join(" ");
      };
      const history = await revisionHistory(connect(cluster), application);
      assert.deepEqual(
        history.map(({ name, isCurrent }) => [name, isCurrent]),
        [
          [`${name}-v2`, true],
          [`${name}-v1`, false],
        ],
      );

      assert.match(await returnTo(`${name}-v1`), /which are the same/);
      await runs(name, "sesame");
      await apply(vault("second"));
      assert.match(await returnTo(`${name}-v2`), /Changed since: vault\./);
      await runs(name, "swordfish", "second");
    });
  }

  test("hides a property that becomes a Secret, wherever the controller has copied it", async () => {
    const application = await publish("safe", "swordfish");
    await runs("safe", "swordfish");
    const object = (kind: string, name: string, apiVersion = "core.oam.dev/v1beta1"): ClusterDocument => ({
      type: "object",
      object: { cluster: "local", apiVersion, kind, namespace: "default", name },
    });
    const tracker = `safe-v${(await statusOf("safe")).observedGeneration}-default`;
    const secret = new RegExp(`swordfish|${btoa("swordfish")}`);
    for (const document of [
      object("Secret", "safe", "v1"),
      object("Application", "safe"),
      object("ApplicationRevision", "safe-v1"),
      object("ResourceTracker", tracker),
      ...(["application", "objects"] as const).map((part) => ({
        type: "revision" as const,
        application,
        revision: "safe-v1",
        part,
      })),
    ]) {
      assert.doesNotMatch(await show(document), secret);
      assert.match(await show(document, true), secret);
    }
  });
});
