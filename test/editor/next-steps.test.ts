import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { folderWith } from "../support/cli";
import { clusterMissing, statusOf, TestCluster } from "../support/cluster";
import { type Editor, editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";

const definition = (text: string) => ({
  apiVersion: "core.oam.dev/v1beta1",
  kind: "ComponentDefinition",
  metadata: { name: "note", namespace: "vela-system" },
  spec: {
    workload: { definition: { apiVersion: "v1", kind: "ConfigMap" } },
    schematic: {
      cue: { template: `output: {apiVersion: "v1", kind: "ConfigMap", data: a: "${text}"}\nparameter: {}` },
    },
  },
});

const application = (name: string, annotations: string) => `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: ${name}
  annotations: ${annotations}
spec:
  components: [{name: ${name}, type: note}]
`;

suiteNeeding("the next steps after an apply, in the editor", editorMissing ?? clusterMissing, function () {
  this.timeout(300_000);
  let cluster: TestCluster;
  let editor: Editor;
  const folder = folderWith({
    "note.yaml": JSON.stringify(definition("new"), null, 2),
    "blog.yaml": application("blog", '{app.oam.dev/autoUpdate: "true"}'),
    "shop.yaml": application("shop", "{app.oam.dev/publishVersion: r1}"),
    "wiki.yaml": application("wiki", "&all {team: a}\n  labels: *all"),
  });
  const toast = (text: string) => editor.page.locator(".notification-toast", { hasText: text });
  const notification = (text: string) =>
    editor.page.locator(".notification-list-item:visible", { hasText: text });
  const dialog = () => editor.page.locator(".monaco-dialog-box");
  const answer = (name: string) => dialog().getByRole("button", { name }).click();

  /** `left` are those that the notification must still name. */
  async function choose(left: string, offer: string) {
    await toast(`not deployed again: ${left}.`).getByRole("button", { name: "Next Steps…" }).click();
    await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: offer }).click();
  }

  suiteSetup(async () => {
    cluster = await TestCluster.start();
    await cluster.kubectl(
      ["apply", "--server-side", "--field-manager=vela-ls", "-f", "-"],
      definition("old"),
    );
    for (const name of ["blog", "shop", "wiki"]) {
      const file = path.join(folder, `${name}.yaml`);
      await cluster.kubectl(["apply", "--server-side", "--field-manager=vela-ls", "-f", file]);
      await cluster.patchStatus(name, statusOf(`${name}-v1`, [{ name, healthy: true }]));
    }
    await cluster.patchStatus("shop", { workflow: { appRevision: "r1" } });
    editor = await startEditor({ folder, file: "note.yaml", env: { KUBECONFIG: cluster.kubeconfig } });
  });
  suiteTeardown(async () => {
    await editor?.close();
    await cluster?.stop();
  });

  test("keep an Application until its remedy is carried out, and tell of unsaved edits", async () => {
    const { page } = editor;
    await page.locator(".codelens-decoration a", { hasText: "Apply to test" }).click();
    await answer("Apply");

    await choose("blog, shop, wiki", "wiki: Turn On autoUpdate…");
    await toast("wiki cannot be edited in wiki.yaml: its metadata has a YAML anchor").waitFor();

    await choose("blog, shop, wiki", "shop: Publish…");
    assert.doesNotMatch(await dialog().innerText(), /unsaved/);
    await answer("Cancel");
    await page.locator(".view-line", { hasText: "components:" }).click();
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("# unsaved");

    await choose("blog, shop, wiki", "blog: Restart Workflow");
    await choose("shop, wiki", "shop: Publish…");
    await dialog().getByText("shop.yaml has unsaved edits, and they are applied too.").waitFor();
    await answer("Publish as r2");
    await toast("wiki gets the changed note").waitFor();
    assert.match(readFileSync(path.join(folder, "shop.yaml"), "utf8"), /r1/);
    const { metadata } = await cluster.get("application", "shop");
    assert.equal(metadata.annotations["app.oam.dev/publishVersion"], "r2");
  });

  test("offer the only Application's remedy again after it has failed or was cancelled", async () => {
    // A toast hides by itself after some seconds, and its notification is then only in the list.
    async function remedy() {
      await editor.runCommand("Notifications: Show Notifications");
      await notification("wiki gets the changed note")
        .getByRole("button", { name: "Turn On autoUpdate…" })
        .click();
    }
    await remedy();
    await notification("wiki cannot be edited").waitFor();
    writeFileSync(path.join(folder, "wiki.yaml"), application("wiki", "{team: b}"));
    await editor.page.locator(".view-line", { hasText: "team: b" }).waitFor();

    await remedy();
    await answer("Cancel");
    await remedy();
    await answer("Turn On autoUpdate");
    await notification("Application wiki changed").waitFor();
    assert.equal(await notification("wiki gets the changed note").count(), 0);
  });
});
