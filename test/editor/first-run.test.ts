import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { folderWith } from "../support/cli";
import { type Editor, editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";

suiteNeeding("the first run of the VSIX, in an empty folder", editorMissing, function () {
  this.timeout(300_000);
  let folder: string;
  let editor: Editor;

  suiteSetup(async () => {
    folder = folderWith({});
    editor = await startEditor({ folder, packaged: true });
  });
  suiteTeardown(() => editor?.close());

  function shows(tab: string, text: string) {
    const { page } = editor;
    const group = page.locator(".editor-group-container", { has: page.getByRole("tab", { name: tab }) });
    return group.getByText(text).first().waitFor();
  }

  test("the empty views lead to the walkthrough, and that to previews", async () => {
    const { page, runCommand } = editor;
    await page.locator(".activitybar").getByRole("tab", { name: "KubeVela" }).click();
    await page.getByText("Found no usable kubeconfig").waitFor();
    await page.getByText("Get started with an example").click();
    await page.getByRole("button", { name: "Open the Example" }).click();
    await shows("Status: web.cue", "0 of 2 pods ready");

    const application = path.join(folder, "kubevela-example/app.yaml");
    const edited = readFileSync(application, "utf8").replace("name: shop", "name: mine");
    writeFileSync(application, edited);
    await runCommand("KubeVela: Get Started");
    await page.getByText("Write an Application").first().click();
    await page.getByRole("button", { name: "Open the Application" }).click();
    await shows("Output: app.yaml", "Application mine, component storefront");
    assert.equal(readFileSync(application, "utf8"), edited);
  });

  test("a step that was taken is ticked", async () => {
    await editor.runCommand("KubeVela: Get Started");
    await editor.page.locator('[data-done-step-id$="#application"].complete').waitFor();
  });

  test("a new component is saved among the definitions, and its previews follow it", async () => {
    const { page, runCommand } = editor;
    await runCommand("View: Close All Editors");
    await runCommand("KubeVela: New Component Definition");
    await page.getByText("Its name, which Applications give as type.").waitFor();
    await page.keyboard.type("api\n");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "for vela def apply" }).click();
    await shows("api.cue", "Runs a container.");
    await runCommand("KubeVela: Open All Previews");
    await shows("Status: api.cue", "healthy");
    await page.keyboard.press("Control+S");
    const file = path.join(folder, "definitions/api.cue");
    await page.locator(".tab.dirty").waitFor({ state: "detached" });
    writeFileSync(file, readFileSync(file, "utf8").replace("The container image", "Which image"));
    await shows("Schema: api.cue", "Which image");
    await page.getByRole("tab", { name: "Schema: api.cue" }).nth(1).waitFor({ state: "detached" });
  });

  test("the language status follows the configuration, and outlives a restart of the server", async () => {
    const { page, runCommand } = editor;
    const row = (text: RegExp) => page.locator(".hover-language-status", { hasText: text });
    await runCommand("KubeVela: Restart Language Server");
    writeFileSync(path.join(folder, ".vela-ls.yaml"), 'version: "1.10"\n');
    await runCommand("KubeVela: Show Language Server Output");
    await page.locator(".part.panel").getByText("KubeVela 1.10").waitFor();

    await page.locator("#status\\.languageStatus").click();
    await row(/vela-ls.*running.*Show Output/).waitFor();
    await row(/KubeVela 1\.10.*from \.vela-ls\.yaml/).waitFor();
    await row(/Definitions.*from the workspace.*Download Built-ins/).waitFor();
    assert.deepEqual(await page.locator(".notification-list-item-message").allTextContents(), []);
  });
});
