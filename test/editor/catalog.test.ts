import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { parse } from "yaml";
import { startRepository, yamlComponent } from "../support/charts";
import { folderWith } from "../support/cli";
import { clusterMissing, TestCluster } from "../support/cluster";
import { editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";
import { application } from "../support/sources";

suiteNeeding("the Definitions view", editorMissing, function () {
  this.timeout(300_000);

  test("downloads the built-ins with a quick fix, and opens one read-only", async () => {
    const repository = await startRepository(["1.11.0"]);
    const folder = folderWith({
      "app.yaml": application("\n  components:\n    - {name: a, type: webservice}"),
    });
    const { page, runCommand, close } = await startEditor({
      folder,
      file: "app.yaml",
      env: { XDG_CACHE_HOME: folderWith({}), VELA_LS_CHART_REPOSITORY: repository.url },
    });
    const row = (text: string) => page.locator(".pane-body .monaco-list-row", { hasText: text });
    try {
      await page.locator(".squiggly-info").waitFor();
      await runCommand("Focus on Definitions View");
      await page.getByText("No definitions are at hand").waitFor();
      await page.locator(".view-line").getByText("webservice").click();
      // The click makes the editor ask for fixes itself, which may cancel a request that is made at once.
      await page.locator('.monaco-editor [class*="lightbulb" i]').first().waitFor();
      await page.keyboard.press("Control+.");
      await page.locator(".action-widget").getByText("Download built-in definitions").waitFor();
      await page.keyboard.press("Enter");
      await page.locator(".squiggly-info").waitFor({ state: "detached" });

      await row("chart vela-core 1.11.0").click();
      await page.locator(".view-line").getByText("ComponentDefinition").click();
      await page.keyboard.type("x");
      assert.match(await page.locator(".monaco-editor-overlaymessage").innerText(), /read-only/);

      writeFileSync(`${folder}/.vela-ls.yaml`, "version: 1.9");
      await page.getByText("No definitions are at hand").waitFor();
    } finally {
      repository.stop();
      await close();
    }
  });
});

suiteNeeding("the Definitions view with a cluster", editorMissing ?? clusterMissing, function () {
  this.timeout(300_000);
  let cluster: TestCluster;
  suiteSetup(async () => (cluster = await TestCluster.start()));
  suiteTeardown(() => cluster?.stop());

  test("sees from an Application in flow style, and keeps the cluster's definitions until told to stop", async () => {
    await cluster.kubectl(["apply", "-f", "-"], parse(yamlComponent("kiln", "a")));
    const app = parse(application("\n  components: [{name: a, type: kiln}]"));
    const { page, runCommand, close } = await startEditor({
      folder: folderWith({
        "team/app.yaml": JSON.stringify(app, undefined, 2),
        "team/web.yaml": yamlComponent("web", "near"),
        "web.yaml": yamlComponent("web", "far"),
      }),
      file: "team/app.yaml",
      env: { XDG_CACHE_HOME: folderWith({}), KUBECONFIG: cluster.kubeconfig },
    });
    const row = (text: string | RegExp) => page.locator(".pane-body .monaco-list-row", { hasText: text });
    try {
      await page.locator(".activitybar").getByLabel("KubeVela").first().click();
      await row("team/web.yaml").waitFor();
      await page.getByRole("button", { name: "Connect", exact: true }).click();
      await row(/kiln.*cluster test$/).waitFor();
      await runCommand("Disconnect from Cluster");
      await row(/kiln.*as last seen/).waitFor();
      await runCommand("Stop Using the Cluster's Definitions");
      await row("kiln").waitFor({ state: "detached" });
      await page.locator(".squiggly-error, .squiggly-warning").waitFor();
      await runCommand("Connect to Cluster");
      await row(/kiln.*cluster test$/).waitFor();
      await runCommand("Stop Using the Cluster's Definitions");
      await row("kiln").waitFor({ state: "detached" });
    } finally {
      await close();
    }
  });
});
