import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";
import { withWorkspace } from "./workspace";

suiteNeeding("the installed VSIX", editorMissing, function () {
  this.timeout(300_000);

  test("previews open from the title bar, survive a reload, and are marked when stale", () =>
    withWorkspace(async (folder) => {
      const { page, runCommand, close } = await startEditor({ folder, packaged: true });
      try {
        // A window that is told to open a file restores no other tabs.
        await page.getByRole("treeitem", { name: "greeter.cue" }).click();
        await page.getByRole("button", { name: "Open All Previews" }).click();
        await group(page, "Status: greeter.cue").getByText("Greeting visitors").first().waitFor();

        await Promise.all([page.waitForEvent("load"), runCommand("Developer: Reload Window")]);
        await group(page, "Status: greeter.cue").getByText("Greeting visitors").first().waitFor();
        assert.equal(await page.getByRole("tab", { name: /: greeter\.cue/ }).count(), 3);

        await page.locator(".view-line", { hasText: "description:" }).first().click();
        await page.keyboard.press("End");
        await page.keyboard.type(" & )");
        await page
          .getByRole("tab", { name: /Output: greeter\.cue/ })
          .getByLabel(/Stale/)
          .waitFor();
      } finally {
        await close();
      }
    }));
});

function group(page: Page, tab: string) {
  return page.locator(".editor-group-container", { has: page.getByRole("tab", { name: tab }) });
}
