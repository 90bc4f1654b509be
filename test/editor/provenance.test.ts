import { cpSync } from "node:fs";
import path from "node:path";
import { editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";
import { withWorkspace } from "./workspace";

suiteNeeding("between a preview and its source", editorMissing, function () {
  this.timeout(180_000);

  test("the cursor highlights a field, whose hover and definition lead back", () =>
    withWorkspace(async (_, scratch) => {
      const folder = path.join(scratch, "examples");
      cpSync(path.join(__dirname, "../../examples"), folder, { recursive: true });
      const { page, runCommand, close } = await startEditor({ folder, file: "app.yaml" });
      const group = (index: number) => page.locator(".editor-group-container").nth(index);
      const line = (index: number, text: RegExp) =>
        group(index).locator(".view-line", { hasText: text }).first();
      const word = (index: number, text: RegExp) => line(index, text).locator("span span").last();
      try {
        await page.getByRole("button", { name: "Open All Previews" }).waitFor();
        await runCommand("Preview Output");
        await line(1, /kind:\sDeployment/).waitFor();

        // The field is below the fold until the cursor asks for it.
        await word(0, /GREETING/).click();
        await line(1, /GREETING:\sWelcome/).waitFor();
        await group(1).locator(".view-overlays [class*=TextEditorDecorationType]").first().waitFor();

        await word(1, /GREETING:\sWelcome/).hover();
        await page.locator(".monaco-hover", { hasText: "values.GREETING of the trait settings" }).waitFor();

        await word(1, /kind:\sConfigMap/).click();
        await page.keyboard.press("F12");
        await group(0).getByRole("tab", { name: "settings.cue", selected: true }).waitFor();
      } finally {
        await close();
      }
    }));
});
