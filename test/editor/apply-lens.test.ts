import assert from "node:assert/strict";
import path from "node:path";
import { folderWith } from "../support/cli";
import { editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";

const kubeconfig = `current-context: dev
contexts: [{name: dev, context: {cluster: dev}}]
clusters: [{name: dev, cluster: {server: "https://127.0.0.1:1"}}]
`;

const application = `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec: {components: []}
${"# more\n".repeat(200)}`;

suiteNeeding("the Apply lens", editorMissing, function () {
  this.timeout(300_000);

  test("works as soon as it is back in view after a save", async () => {
    const folder = folderWith({ "app.yaml": application, kubeconfig });
    const env = { KUBECONFIG: path.join(folder, "kubeconfig") };
    const { page, close } = await startEditor({ folder, file: "app.yaml", env });
    try {
      const lens = page.locator(".codelens-decoration a", { hasText: "Apply to dev" });
      await lens.waitFor();
      await page.locator(".view-line", { hasText: "kind:" }).click();
      const { x, y, height } = (await lens.boundingBox())!;
      await page.keyboard.press("Control+End");
      await page.keyboard.insertText("# edited");
      await page.keyboard.press("Control+S");
      // The lenses are renewed meanwhile, and one that is out of view is not drawn again.
      await page.waitForTimeout(5000);

      // It is drawn again a quarter of a second after the scrolling, so the page itself has to click.
      const clicked = page.waitForFunction(
        (at) => {
          const link = document.elementFromPoint(at.clientX, at.clientY);
          if (!link?.matches(".codelens-decoration a")) return false;
          link.dispatchEvent(new MouseEvent("mousedown", { ...at, bubbles: true, view: window }));
          return true;
        },
        { clientX: x + 40, clientY: y + height / 2 },
      );
      await page.keyboard.press("Control+Home");
      await clicked;
      const answer = page.locator(".monaco-dialog-box, .notification-toast").first();
      assert.match(await answer.innerText(), /Apply to the context "dev"/);
    } finally {
      await close();
    }
  });
});
