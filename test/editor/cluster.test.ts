import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "playwright-core";
import { clusterMissing, eventually, statusOf, TestCluster } from "../support/cluster";
import { editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";
import { withWorkspace } from "./workspace";

suiteNeeding("the installed VSIX with a cluster", editorMissing ?? clusterMissing, function () {
  this.timeout(600_000);
  let cluster: TestCluster;
  suiteSetup(async () => (cluster = await TestCluster.start()));
  suiteTeardown(() => cluster?.stop());

  test("applies with a click, and shows health as it changes", () =>
    withWorkspace(async (folder) => {
      // The workspace tries to choose the kubeconfig, and must be ignored.
      mkdirSync(path.join(folder, ".vscode"), { recursive: true });
      const settings = { "kubevela.cluster.kubeconfig": path.join(folder, "kubeconfig") };
      writeFileSync(path.join(folder, ".vscode/settings.json"), JSON.stringify(settings));

      const env = { KUBECONFIG: cluster.kubeconfig };
      const { page, runCommand, close } = await startEditor({
        folder,
        file: "app.yaml",
        packaged: true,
        env,
      });
      try {
        await applyForTheFirstTime(page);
        await followHealth(page);
        await restartAFailedWorkflow(page);
        await takeOverAnEdit(page);
        await publishAnEdit(page);
        await publishAfterAFailure(page);
        await avoidATrackersName(page);
        await thinkBetterOfAnError(page);
        await surviveAnOutage(page);

        await runCommand("Choose Kubernetes Context");
        await page.locator(".quick-input-list .monaco-list-row", { hasText: "guest" }).click();
        await lens(page, "Apply to guest / default").waitFor();
        await page.getByText("guest does not allow this").waitFor();

        await runCommand("Choose Kubernetes Context");
        await page.locator(".quick-input-list .monaco-list-row", { hasText: /^test/ }).click();
        // The only Application needs no picking.
        await runCommand("KubeVela: Show Application");
        await page.getByRole("tab", { name: "lobby · test" }).waitFor();

        const { spec } = await cluster.get("application", "lobby");
        assert.deepEqual(spec.components[0].properties, { greeting: "hello" });
      } finally {
        await close();
      }
    }));

  test("an apply that is cancelled at a later question leaves the context unconfirmed", () =>
    withWorkspace(async (folder) => {
      appendFileSync(path.join(folder, "greeter.cue"), "template: unused: nothing\n");
      const env = { KUBECONFIG: cluster.kubeconfig };
      await cluster.kubectl(["config", "use-context", "test"]);
      const { page, close } = await startEditor({ folder, file: "app.yaml", packaged: true, env });
      try {
        for (let attempt = 0; attempt < 2; attempt++) {
          await lens(page, "Apply to test / default").click();
          await dialog(page).getByRole("button", { name: "Apply Anyway" }).click();
          await dialog(page).getByText('Apply to the context "test"?').waitFor();
          await dialog(page)
            .getByText(/a definition that is (different in|missing from) "test"/)
            .waitFor();
          await dialog(page).getByRole("button", { name: "Apply Definitions First" }).click();
          await dialog(page).getByText("ComponentDefinition greeter has an error").waitFor();
          await dialog(page).getByRole("button", { name: "Cancel" }).click();
        }
      } finally {
        await close();
      }
    }));

  async function applyForTheFirstTime(page: Page) {
    await lens(page, "Apply to test / default").waitFor();
    await page.locator(".statusbar").getByText("test", { exact: true }).waitFor();
    // From here on kubectl points elsewhere, and the editor must not follow.
    await cluster.kubectl(["config", "set-context", "elsewhere", "--cluster=test", "--user=admin"]);
    await cluster.kubectl(["config", "use-context", "elsewhere"]);

    await lens(page, "Apply to test / default").click();
    await dialog(page).getByRole("button", { name: "Cancel" }).click();

    // Cancelling gave no consent, so the one dialog has it all again.
    await lens(page, "Apply to test / default").click();
    await dialog(page).getByText('Apply to the context "test"?').waitFor();
    assert.match(
      await dialog(page).innerText(),
      /Application lobby in default[^]*ComponentDefinition greeter in vela-system: new[^]*The server is https:/,
    );
    await assert.rejects(cluster.get("application", "lobby"), /NotFound/);
    await dialog(page).getByRole("button", { name: "Apply Definitions First" }).click();
    await toast(
      page,
      "Application lobby created in test / default, with ComponentDefinition greeter.",
    ).waitFor();
    await toast(page, "no controller has answered").waitFor();
  }

  async function followHealth(page: Page) {
    await row(page, "Application default/lobby: progressing").waitFor();
    const message = "[0/2](command:kubevela.disconnect)";
    await cluster.patchStatus("lobby", statusOf("lobby-v1", [{ name: "door", healthy: false, message }]));
    await row(page, "Component door: progressing").getByText(message).waitFor();
    await cluster.patchStatus(
      "lobby",
      statusOf("lobby-v1", [{ name: "door", healthy: true, message: "2/2" }]),
    );
    await row(page, "Application default/lobby: healthy").waitFor();
  }

  async function restartAFailedWorkflow(page: Page) {
    await cluster.patchStatus("lobby", { status: "workflowFailed" });
    await page.getByRole("button", { name: "Apply to Cluster" }).click();
    await toast(page, "The workflow of lobby stays failed")
      .getByRole("button", { name: "Restart Workflow" })
      .click();
    await toast(page, "Restarted the workflow of lobby.").waitFor();
    assert.equal((await cluster.get("application", "lobby")).status.workflow, undefined);
  }

  async function takeOverAnEdit(page: Page) {
    const patch = JSON.stringify({ spec: { components: [{ name: "window", type: "greeter" }] } });
    await cluster.kubectl(["patch", "application", "lobby", "--type=merge", "-p", patch]);
    await row(page, "Component window: unknown").waitFor();

    await page.getByRole("button", { name: "Apply to Cluster" }).click();
    await dialog(page).getByText('"kubectl-patch" has set spec.components').waitFor();
    await dialog(page).getByRole("button", { name: "Show Diff" }).click();
    await page.locator(".editor.original .view-line", { hasText: "name: window" }).first().waitFor();
    await page.locator(".editor.modified .view-line", { hasText: "name: door" }).first().waitFor();
    await toast(page, "Application lobby was not applied.").waitFor();
    await page.getByRole("tab", { name: /^app\.yaml/ }).click();

    await page.getByRole("button", { name: "Apply to Cluster" }).click();
    await dialog(page).getByRole("button", { name: "Take Over" }).click();
    await toast(page, "Application lobby changed in test / default.").waitFor();
    await row(page, "Component door: unknown").waitFor();
  }

  async function publishAnEdit(page: Page) {
    await page.locator(".view-line", { hasText: "name: lobby" }).click();
    await page.keyboard.press("End");
    await page.keyboard.press("Enter");
    await page.keyboard.insertText("annotations: {app.oam.dev/publishVersion: v1}");
    await page.getByRole("button", { name: "Apply to Cluster" }).click();
    await published("v1");

    await setGreeting(page, "hello");
    await lens(page, "Diff with Cluster").click();
    await page.locator(".editor.modified .view-line", { hasText: "greeting: hello" }).waitFor();
    await page.locator(".editor.original .view-line", { hasText: "greeting: welcome" }).first().waitFor();
    await page.getByRole("tab", { name: /^app\.yaml/ }).click();

    await page.getByRole("button", { name: "Apply to Cluster" }).click();
    await dialog(page).getByRole("button", { name: "Publish as v2" }).click();
    await page.locator(".view-line", { hasText: "publishVersion: v2" }).waitFor();
    await published("v2");
  }

  async function publishAfterAFailure(page: Page) {
    await cluster.patchStatus("lobby", {
      ...statusOf("v2", []),
      status: "workflowFailed",
      latestRevision: { name: "lobby-v2", revision: 2 },
    });
    const publish = async () => {
      await page.getByRole("button", { name: "Apply to Cluster" }).click();
      const button = toast(page, "needs a new publishVersion").getByRole("button", { name: "Publish…" });
      await button.click();
      await dialog(page).getByRole("button", { name: "Publish as v3" }).click();
      await dialog(page).getByText('"rival" has set').waitFor();
    };
    // Only the new value meets this manager.
    const metadata = { name: "lobby", annotations: { "app.oam.dev/publishVersion": "v2" } };
    const share = { apiVersion: "core.oam.dev/v1beta1", kind: "Application", metadata };
    await cluster.kubectl(
      ["apply", "--server-side", "--field-manager=rival", "--context=test", "-f", "-"],
      share,
    );

    await publish();
    assert.match(await page.locator(".view-line", { hasText: "publishVersion" }).innerText(), /v2/);
    await dialog(page).getByRole("button", { name: "Cancel" }).click();
    await publish();
    await dialog(page).getByRole("button", { name: "Take Over" }).click();
    await page.locator(".view-line", { hasText: "publishVersion: v3" }).waitFor();
    await published("v3");
  }

  async function avoidATrackersName(page: Page) {
    const tracker = {
      apiVersion: "core.oam.dev/v1beta1",
      kind: "ResourceTracker",
      metadata: { name: "lobby-v3-default" },
      spec: { type: "versioned", applicationGeneration: 3 },
    };
    await cluster.kubectl(["create", "-f", "-"], tracker);
    await page.getByRole("button", { name: "Apply to Cluster" }).click();
    await dialog(page).getByText("the ResourceTracker of an earlier version has that name").waitFor();
    const buttons = await dialog(page).locator(".dialog-buttons .monaco-button").allInnerTexts();
    assert.deepEqual(buttons.map((title) => title.replace(/\d+/, "N")).sort(), ["Cancel", "Publish as vN"]);
    await dialog(page).getByRole("button", { name: "Cancel" }).click();
    await cluster.kubectl(["delete", "-f", "-"], tracker);
  }

  function published(version: string) {
    return eventually(async () => {
      const { metadata } = await cluster.get("application", "lobby");
      assert.equal(metadata.annotations["app.oam.dev/publishVersion"], version);
    });
  }

  async function setGreeting(page: Page, text: string) {
    await page.locator(".view-line", { hasText: "greeting:" }).click();
    await page.keyboard.press("End");
    await page.keyboard.press("Control+Backspace");
    await page.keyboard.insertText(text);
  }

  async function thinkBetterOfAnError(page: Page) {
    await setGreeting(page, "42");
    await page.getByRole("button", { name: "Apply to Cluster" }).click();
    await dialog(page).getByText("This file has an error. Apply it anyway?").waitFor();
    await dialog(page).getByRole("button", { name: "Cancel" }).click();
  }

  async function surviveAnOutage(page: Page) {
    const notice = page.getByText("Out of date; reconnecting.");
    await cluster.stopApiServer();
    await notice.waitFor();
    await cluster.startApiServer();
    await notice.waitFor({ state: "hidden" });
    await row(page, "Application default/lobby").waitFor();
  }
});

function lens(page: Page, title: string) {
  return page.locator(".codelens-decoration a", { hasText: title });
}

function dialog(page: Page) {
  return page.locator(".monaco-dialog-box");
}

function toast(page: Page, text: string) {
  return page.locator(".notification-toast", { hasText: text });
}

function row(page: Page, name: string) {
  return page.getByRole("treeitem", { name });
}
