import assert from "node:assert/strict";
import { folderWith } from "../support/cli";
import { editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";
import { application } from "../support/sources";

const app = application(`
  components: []
  workflow:
    steps:
      - {name: "<img src=x>", type: suspend}
      - {name: second, type: suspend}`);

suiteNeeding("the workflow graph in the installed VSIX", editorMissing, function () {
  this.timeout(300_000);

  test("goes to a step, follows typing, is marked when stale, and survives a reload", async () => {
    const folder = folderWith({ "app.yaml": app });
    const { page, runCommand, close } = await startEditor({ folder, packaged: true });
    try {
      const graph = page.frameLocator("iframe.webview").frameLocator("#active-frame");
      await page.getByRole("treeitem", { name: "app.yaml" }).click();
      await page.getByRole("button", { name: "Show Workflow Graph" }).click();
      await graph.getByRole("button", { name: /^<img src=x>/ }).focus();
      assert.equal(await graph.locator("img").count(), 0);

      await page.keyboard.press("ArrowDown");
      await page.keyboard.press("Enter");
      await page.getByText("Ln 11, Col 16").waitFor();
      await page.locator(".monaco-editor.focused").waitFor();
      await page.keyboard.type("my-");
      const renamed = graph.getByRole("button", { name: /^my-second/ });
      await renamed.waitFor();

      await Promise.all([page.waitForEvent("load"), runCommand("Developer: Reload Window")]);
      await graph.getByRole("button", { name: /^(my-)?second/ }).click();
      await page.locator(".monaco-editor.focused").waitFor();
      await page.keyboard.type("]]");
      await graph.getByText(/^Stale: .* Line 11/).waitFor();
      assert.equal(await graph.getByRole("button").count(), 2);
    } finally {
      await close();
    }
  });
});
