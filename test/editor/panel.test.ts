import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { stringify } from "yaml";
import { folderWith } from "../support/cli";
import { clusterMissing, eventually, TestCluster } from "../support/cluster";
import { deployment, reference, running, webDefinition } from "../support/deployed";
import { type Editor, editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";

const { status, ...shop } = running([reference(deployment(1))]);
const markup = "<img src=x> [a](command:kubevela.disconnect) ```";

suiteNeeding("live health in the installed VSIX", editorMissing ?? clusterMissing, function () {
  this.timeout(600_000);
  let cluster: TestCluster;
  suiteSetup(async () => {
    cluster = await TestCluster.start();
    await create(webDefinition);
    const workload = await create(deployment(1));
    const set = await create({ ...deployment(1), kind: "ReplicaSet", metadata: ownedBy(workload, "web-1") });
    await create({
      apiVersion: "v1",
      kind: "Pod",
      metadata: ownedBy(set, "web-1-a"),
      spec: set.spec.template.spec,
    });
    await create({ ...shop, status });
  });
  suiteTeardown(() => cluster?.stop());

  async function create(object) {
    const made = JSON.parse(
      await cluster.kubectl(["create", "--validate=false", "-o=json", "-f", "-"], object),
    );
    if (object.status)
      await setStatus(`${object.kind}/${object.metadata.name}`, { observedGeneration: 1, ...object.status });
    return made;
  }

  function setStatus(name: string, status: object) {
    return cluster.kubectl([
      "patch",
      name,
      "--subresource=status",
      "--type=merge",
      "-p",
      JSON.stringify({ status }),
    ]);
  }

  /** How many watches of Applications the API server is serving. */
  async function watches() {
    const metrics = await cluster.kubectl(["get", "--raw", "/metrics"]);
    const lines = metrics.matchAll(/^apiserver_longrunning_requests\{.*resource="applications".* (\d+)$/gm);
    return [...lines].reduce((sum, [, count]) => sum + Number(count), 0);
  }

  async function inEditor(options: object, body: (editor: Editor) => Promise<void>) {
    const folder = folderWith({ "app.yaml": stringify(shop) });
    const env = { KUBECONFIG: cluster.kubeconfig };
    const editor = await startEditor({ folder, packaged: true, env, ...options });
    try {
      await editor.page.getByRole("treeitem", { name: "app.yaml" }).dblclick();
      await editor.page.getByRole("button", { name: "Show Workflow Graph" }).waitFor();
      await body(editor);
    } finally {
      await editor.close();
    }
  }

  test("an untrusted workspace gets no cluster until it is trusted", () =>
    inEditor(
      { untrusted: true, settings: { "security.workspace.trust.startupPrompt": "never" } },
      async ({ page }) => {
        await page.getByRole("tab", { name: "KubeVela" }).click();
        await page.getByText("working with a cluster needs a trusted workspace").waitFor();
        assert.equal(await page.getByRole("button", { name: /^Connect/, disabled: false }).count(), 0);
        const context = page.locator(".statusbar").getByText("test", { exact: true });
        assert.equal(await context.count(), 0);
        assert.equal(await watches(), 0);

        await page.getByRole("button", { name: "Manage Workspace Trust" }).click();
        await page
          .getByRole("button", { name: /^Trust\b/ })
          .first()
          .click();
        await page.getByRole("button", { name: "Connect", exact: true }).press("Enter");
        await eventually(async () => assert.equal(await watches(), 1));
      },
    ));

  test("the tree, the file and the panel follow a crash over one watch", () =>
    inEditor({}, async ({ page, runCommand }) => {
      const panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
      await page.getByRole("tab", { name: "KubeVela" }).click();
      await page.getByRole("button", { name: "Connect", exact: true }).click();
      await expectMark(page, /healthy in test/);
      await row(page, "Application default/shop: healthy").click();
      await row(page, "Component web: healthy").click();
      await row(page, "Deployment web: healthy").click();
      await row(page, "Pod web-1-a").click();

      const state = { waiting: { reason: "CrashLoopBackOff", message: markup } };
      await setStatus("pod/web-1-a", { containerStatuses: [{ name: "web", state }] });
      await setStatus("deployment/web", deployment(0).status);
      await row(page, "The controller says healthy").first().waitFor();
      await page.getByRole("treeitem", { name: "Pod web-1-a: unhealthy", selected: true }).waitFor();

      await (await expectMark(page, /unhealthy in test/)).hover();
      const hover = page.locator(".monaco-hover", { hasText: markup });
      await hover.waitFor();
      assert.deepEqual(await hover.locator("a[data-href], img").allInnerTexts(), ["Show Application"]);
      await hover.getByText("Show Application").click();
      await panel.getByRole("region", { name: "Health" }).getByText(markup).waitFor();
      assert.equal(await panel.locator("img, a").count(), 0);
      assert.equal(await watches(), 1);

      await panel.getByRole("button", { name: /^web; Deployment/ }).focus();
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("Enter");
      await panel.getByRole("heading", { name: "Pod web-1-a: unhealthy" }).waitFor();
      await panel.locator("aside button:focus", { hasText: "Logs" }).waitFor();
      await page.keyboard.press("Escape");
      await panel.locator(".node:focus", { hasText: "web-1-a" }).waitFor();

      await page.locator(".view-line", { hasText: "replicas" }).first().click();
      await page.keyboard.press("End");
      await page.keyboard.type("0");
      await expectMark(page, /this file differs/);
      await runCommand("File: Revert File");
      // A reload that overtakes the revert brings the edit back.
      await page.locator(".tab.dirty").waitFor({ state: "detached" });

      await Promise.all([page.waitForEvent("load"), runCommand("Developer: Reload Window")]);
      await panel.getByText("Not connected.").waitFor();
      await eventually(async () => assert.equal(await watches(), 0));
      await panel.getByRole("button", { name: "Connect to test" }).click();
      await panel.getByRole("button", { name: /^web-1-a/ }).waitFor();

      await row(page, "Application default/shop").hover();
      await page.getByRole("button", { name: "Choose Kubernetes Context" }).first().click();
      await page.locator(".quick-input-list .monaco-list-row", { hasText: "guest" }).click();
      await panel.getByText("This panel shows test, but the window works with guest.").waitFor();
      await panel.getByRole("button", { name: "Switch to test" }).click();
      await panel.getByRole("button", { name: "Restart" }).waitFor();

      const workflow = (flags: object) =>
        setStatus("application/shop", { workflow: { finished: false, ...flags } });
      const answer = (question: string, verb: string) =>
        page.locator(".monaco-dialog-box", { hasText: question }).getByRole("button", { name: verb }).click();
      await workflow({ suspend: true });
      const resume = panel.getByRole("button", { name: "Resume", disabled: false });
      await resume.focus();
      await workflow({ suspend: false });
      await panel.locator("[aria-disabled=true]:focus", { hasText: "Resume" }).waitFor();
      await page.locator(".statusbar").getByText("test", { exact: true }).waitFor();
      await runCommand("KubeVela: Terminate Workflow");
      await answer("Terminate the workflow of the Application default/shop", "Terminate");
      await panel.getByRole("button", { name: "Terminate Workflow", disabled: true }).waitFor();
      assert.ok(await panel.locator(".graphs").evaluate((area) => area.scrollWidth <= area.clientWidth));

      await page.getByRole("tab", { name: "Explorer" }).click();
      await cluster.kubectl(["delete", "application", "shop"]);
      await panel.getByText("Deleted. This is how it was last seen.").waitFor();
      await expectMark(page, /not in test/);
      assert.equal(await watches(), 1);
      await page.locator(".view-line", { hasText: "replicas" }).click();
      await runCommand("View: Close All Editors");
      await eventually(async () => assert.equal(await watches(), 0));
    }));
});

function ownedBy({ apiVersion, kind, metadata: { name, uid } }, own: string) {
  return { name: own, labels: { app: "web" }, ownerReferences: [{ apiVersion, kind, name, uid }] };
}

function row(page: Page, name: string) {
  return page.getByRole("treeitem", { name });
}

/** The text after a line is the content of a pseudo-element. */
function expectMark(page: Page, pattern: RegExp) {
  return eventually(async () => {
    const spans = page.locator(".view-line span[class*=TextEditorDecorationType]");
    const texts = await spans.evaluateAll((all) =>
      all.map((each) => getComputedStyle(each, "::after").content),
    );
    assert.match(texts.join("\n"), pattern);
    return spans.nth(texts.findIndex((text) => pattern.test(text)));
  });
}
