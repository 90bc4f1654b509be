import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { application } from "../cluster/fixtures";
import { apps, core, deploy, vela } from "../cluster/live-fixtures";
import { clusterMissing, eventually, TestCluster } from "../support/cluster";
import { type Editor, editorMissing, startEditor } from "../support/editor";
import { Gateway } from "../support/gateway";
import { LogProxy } from "../support/log-proxy";
import { suiteNeeding } from "../support/skip";
import { withWorkspace } from "./workspace";

const definition = `webservice: {
	type: "component"
	attributes: {
		workload: type: "autodetects.core.oam.dev"
		status: customStatus: #"""
			message: "Running \\(context.output.status.replicas)"
			"""#
	}
}
template: {
	output: {apiVersion: "apps/v1", kind: "Deployment"}
	parameter: image: string
}
`;

suiteNeeding("acting on a cluster from the editor", editorMissing ?? clusterMissing, function () {
  this.timeout(600_000);
  let cluster: TestCluster;
  let gateway: Gateway;
  let kubelets: LogProxy;
  let editor: Editor;
  suiteSetup(async () => {
    cluster = await TestCluster.start();
    gateway = await Gateway.start(cluster);
    kubelets = await LogProxy.start(cluster, gateway);
  });
  suiteTeardown(async () => {
    await kubelets?.stop();
    await gateway?.stop();
    await cluster?.stop();
  });

  test("previews live status, streams logs, guards a Secret, rolls back and deletes", () =>
    withWorkspace(async (folder) => {
      writeFileSync(path.join(folder, "webservice.cue"), definition);
      const { addPod } = await deploy(cluster, "shop");
      await addPod("shop-a", { containers: ["main", "mesh"] });
      await addSecret();
      editor = await startEditor({
        folder,
        env: { KUBECONFIG: kubelets.env.KUBECONFIG },
      });
      try {
        // A window that is told to open a file restores no other tabs.
        await row("webservice.cue").dblclick();
        await previewLiveStatus();
        await followLogs();
        await openSecret();
        await disconnectAndReload();
        await deleteAsFirstWrite();
        await useTheTree();
        await rollBackAndDelete();
      } finally {
        await editor.close();
      }
    }));

  const shown = (text: string | RegExp) => editor.page.locator(".view-line", { hasText: text }).first();
  const choose = (text: string) =>
    editor.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
  const button = (name: string) => editor.page.getByRole("button", { name }).last();

  const row = (name: string) => editor.page.getByRole("treeitem", { name }).first();

  async function onShop(command: string) {
    await editor.runCommand(`KubeVela: ${command}`);
    await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "shop" }).first().click();
  }

  async function answer(question: string, verb: string) {
    const dialog = editor.page.locator(".monaco-dialog-box", { hasText: question });
    await dialog.waitFor();
    await dialog.getByRole("button", { name: verb }).click();
  }

  async function previewLiveStatus() {
    const scale = (replicas: number) =>
      cluster.api("PATCH", `${apps}/deployments/shop/status`, { status: { replicas } });
    await scale(7);
    await editor.page.locator(".codelens-decoration a").first().waitFor();
    await editor.runCommand("Preview Status with a Live Object");
    await shown(/message:\sRunning\s7/).waitFor();
    await scale(8);
    await shown(/message:\sRunning\s8/).waitFor();
    await editor.runCommand("Stop Previewing with the Live Object");
    await shown("LIVE").waitFor({ state: "hidden" });
  }

  async function followLogs() {
    kubelets.print("shop-a/main", "listening on :8080");
    kubelets.print("shop-a/mesh", "\x1b[2Jproxy ready");
    await onShop("Show Logs");
    await eventually(() => assert.equal(kubelets.open.size, 2));
    await editor.runCommand("Terminal: Kill the Active Terminal Instance");
    await eventually(() => assert.equal(kubelets.open.size, 0));
  }

  async function addSecret() {
    const labels = { "app.oam.dev/name": "shop", "app.oam.dev/namespace": "default" };
    await cluster.api("POST", `${core}/secrets`, {
      metadata: { name: "keys", labels },
      stringData: { door: "sesame" },
    });
    const { status } = await cluster.get("application", "shop");
    const secret = { apiVersion: "v1", kind: "Secret", namespace: "default", name: "keys" };
    await cluster.patchStatus("shop", { appliedResources: [...status.appliedResources, secret] });
  }

  async function openSecret() {
    await editor.runCommand("Focus on Applications View");
    await row("Application default/shop").waitFor();
    await onShop("Open Live Object");
    await choose("Secret keys");
    await shown(/door:\s\(hidden/).waitFor();
    await button("Show Secret Values").click();
    await shown(btoa("sesame")).waitFor();
    await button("Hide Secret Values").click();
    await shown(btoa("sesame")).waitFor({ state: "hidden" });
    await cluster.api("PATCH", `${core}/secrets/keys`, { stringData: { gate: "mellon" } });
    await shown(/gate:\s\(hidden/).waitFor();
  }

  async function disconnectAndReload() {
    await onShop("Show Logs");
    await eventually(() => assert.equal(kubelets.open.size, 2));
    await editor.runCommand("KubeVela: Disconnect from Cluster");
    await shown(/OUT\sOF\sDATE:\sNot\sconnected/).waitFor();
    await eventually(() => assert.deepEqual([kubelets.open.size, gateway.watches], [0, []]));
    await editor.runCommand("Terminal: Kill the Active Terminal Instance");

    await Promise.all([editor.page.waitForEvent("load"), editor.runCommand("Developer: Reload Window")]);
    await shown(/^#\sNot\sconnected/).waitFor({ timeout: 90_000 });
    await editor.page.getByRole("button", { name: "Connect", exact: true }).click();
    await shown(/gate:\s\(hidden/).waitFor();
  }

  async function deleteAsFirstWrite() {
    await cluster.api("POST", `${vela}/applications`, application("spare"));
    await row("Application default/spare").waitFor();
    await editor.runCommand("KubeVela: Delete Application");
    await choose("spare");
    await answer('Delete the Application default/spare in the context "test"?', "Delete");
    await eventually(() => assert.rejects(cluster.get("application", "spare"), /NotFound/));
  }

  async function useTheTree() {
    const fromMenu = async (name: string, command: string) => {
      await row(name).click({ button: "right" });
      await editor.page.getByRole("menuitem", { name: command }).hover();
      await editor.page.keyboard.press("Enter");
    };
    const isSuspended = async () => (await cluster.get("application", "shop")).status.workflow.suspend;
    await cluster.api("POST", `${core}/configmaps`, {
      metadata: { name: "context" },
      data: { vars: "port: 5432" },
    });
    await cluster.patchStatus("shop", {
      status: "runningWorkflow",
      workflow: { status: "executing", finished: false, contextBackend: { name: "context" } },
    });
    await row("Application default/shop: progressing").waitFor();
    await fromMenu("Application default/shop", "Suspend Workflow");
    await answer('Suspend in the context "test"?', "Suspend");
    await eventually(async () => assert.equal(await isSuspended(), true));
    await fromMenu("Application default/shop", "Show Step Outputs");
    await shown(/port:\s5432/).waitFor();
    await fromMenu("Application default/shop", "Resume Workflow");
    await eventually(async () => assert.equal(await isSuspended(), false));
    if ((await row("Application default/shop").getAttribute("aria-expanded")) !== "true")
      await row("Application default/shop").click();
    await fromMenu("Component web", "Preview Status with a Live Object");
    await shown(/message:\sRunning\s8/).waitFor();
  }

  async function rollBackAndDelete() {
    for (const [name, image] of [
      ["shop-v0", "shop:0"],
      ["shop-v1", "shop:1"],
    ])
      await cluster.api("POST", `${vela}/applicationrevisions`, {
        apiVersion: "core.oam.dev/v1beta1",
        kind: "ApplicationRevision",
        metadata: { name, labels: { "app.oam.dev/name": "shop" } },
        spec: { application: application("shop", { image }) },
      });
    await onShop("Show Revisions");
    await choose("shop-v0");
    await choose("Compare the Application");
    await shown("shop:0").waitFor();

    await onShop("Roll Back");
    await choose("shop-v0");
    await answer('Roll shop back to shop-v0 in the context "test"?', "Roll Back");
    await eventually(async () =>
      assert.match(JSON.stringify((await cluster.get("application", "shop")).spec), /shop:0/),
    );

    await onShop("Delete Application");
    await answer('Delete the Application default/shop in the context "test"?', "Delete");
    await eventually(() => assert.rejects(cluster.get("application", "shop"), /NotFound/));
  }
});
