import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { editorMissing, startEditor } from "../support/editor";
import { definition } from "../support/language";
import { suiteNeeding } from "../support/skip";
import { typeUntilSuggested } from "../support/suggestions";

const expected = `    - name: front
      type: web
      properties:
        image: nginx
    - name: api
      dependsOn:
        - front
`;

suiteNeeding("a new Application at the keyboard", editorMissing, function () {
  this.timeout(120_000);

  test("each choice leads to the next", async () => {
    const folder = mkdtempSync(path.join(os.tmpdir(), "vela-application-"));
    writeFileSync(path.join(folder, "web.cue"), definition("output: {}\nparameter: image: string"));
    const { page, runCommand, close } = await startEditor({ folder, file: "web.cue" });
    const type = (text: string) => page.keyboard.type(text, { delay: 30 });
    const accept = async (typed: string, label: string) => {
      await typeUntilSuggested(page, typed, label, ".focused");
      await page.keyboard.press("Enter");
    };
    try {
      await page.getByRole("button", { name: "Open All Previews" }).waitFor();
      page.setDefaultTimeout(15_000);
      await runCommand("KubeVela: New Application");
      await page.getByText("Its name in the cluster.").waitFor();
      await type("shop\n");
      await page.locator(".view-line", { hasText: "main" }).waitFor();
      await type("front");
      await page.keyboard.press("Tab");
      await page.locator(".suggest-widget.visible", { hasText: "Download built-in definitions" }).waitFor();
      await accept("web", "web");
      await type("nginx\n");
      for (let count = 0; count < 2; count++) await page.keyboard.press("Backspace");
      await accept("na", "- name");
      // Given time, the editor would offer the word apiVersion, and Enter take it.
      await type("api");
      await sleep(1000);
      await type("\n");
      await accept("dep", "dependsOn");
      await accept("", "front");
      await page.keyboard.press("Control+s");
      const file = path.join(folder, "shop.yaml");
      const read = () => (existsSync(file) ? readFileSync(file, "utf8") : "");
      for (let tries = 0; tries < 50 && read() === ""; tries++) await sleep(100);
      assert.equal(read().split("components:\n")[1], expected);
    } finally {
      await close();
      rmSync(folder, { recursive: true });
    }
  });
});
