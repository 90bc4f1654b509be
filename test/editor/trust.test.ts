import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { folderWith } from "../support/cli";
import { eventually } from "../support/cluster";
import { type Editor, editorMissing, startEditor } from "../support/editor";
import { commitAll, edited } from "../support/impact";
import { suiteNeeding } from "../support/skip";

suiteNeeding("cases, explore, impact and import", editorMissing, function () {
  this.timeout(180_000);
  let editor: Editor;
  const folder = folderWith({ "map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: motd}}\n" });
  const line = (text: RegExp) => editor.page.locator(".view-line", { hasText: text }).first();
  const row = (text: string) => editor.page.locator(".monaco-list-row", { hasText: text }).first();
  const lens = (text: string) => editor.page.locator(".codelens-decoration a", { hasText: text }).first();

  async function open(name: string) {
    await editor.runCommand("View: Close All Editors");
    await editor.page.keyboard.press("Control+P");
    await editor.page.locator(".quick-input-box input").fill(name);
    await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: name }).first().click();
    await editor.page.getByRole("tab", { name, selected: true }).waitFor();
    await editor.page.locator(".editor-instance .monaco-editor.focused .view-line").first().waitFor();
    await editor.page.keyboard.press("Control+Home");
  }

  function edit(name: string, ...pairs: string[]) {
    const file = path.join(folder, name);
    writeFileSync(file, edited(readFileSync(file, "utf8"), ...pairs));
  }

  suiteSetup(async () => {
    cpSync(path.join(__dirname, "../../examples"), folder, { recursive: true });
    commitAll(folder);
    edit("definitions/web.cue", "*80", "*8080", `"LoadBalancer"`, `"Public"`);
    editor = await startEditor({ folder, file: "definitions/web.cue" });
  });
  suiteTeardown(() => editor?.close());

  async function fixFailure(title: string) {
    const { page, runCommand } = editor;
    await page
      .getByRole("tab", { name: /^web\.cue/ })
      .first()
      .click();
    await runCommand("Go to Next Problem (Error, Warning, Info)");
    await page.locator(".marker-widget", { hasText: `"expose": "Public"` }).waitFor();
    // VS Code drops a menu that is about to open when the file's diagnostics change, as a new draft makes them.
    await eventually(async () => {
      await runCommand("Quick Fix...");
      await row(title).waitFor({ timeout: 10_000 });
    }, 60_000);
    if (title.startsWith("Save")) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
  }

  test("a lens lists the users of a definition", async () => {
    const list = editor.page.locator(".reference-zone-widget", { hasText: "app.yaml" });
    await lens("Used by 1 Application").click();
    await list.waitFor();
    await editor.page.keyboard.press("Escape");
    await list.waitFor({ state: "detached" });
  });

  test("explore finds a failure, whose properties can be previewed", async () => {
    await lens("Explore").click();
    await lens("Explored: 1 failure").waitFor();
    await fixFailure("Preview the properties that cause this");
    await line(/DRAFT\sCASE/).waitFor();
  });

  test("a draft ends when its preview is closed, or when it is saved", async () => {
    const { page } = editor;
    const file = path.join(folder, "vela-tests/web.cases.yaml");
    const before = readFileSync(file, "utf8");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+Home");
    await lens("Previewing a draft").waitFor();
    await page.getByRole("tab", { name: "Output: web.cue" }).click({ button: "middle" });
    await lens("Previewing the sample").waitFor();

    await fixFailure("Preview the properties that cause this");
    await line(/DRAFT\sCASE/).waitFor();
    await fixFailure("Save the properties that cause this");
    await page.getByText("Save as a Case of web").waitFor();
    await page.keyboard.press("Enter");
    await line(/DRAFT\sCASE/).waitFor({ state: "detached" });
    writeFileSync(file, before);
  });

  test("impact lists the Application whose pods restart, with its diff", async () => {
    await open("web.cue");
    await editor.runCommand("KubeVela: Show Impact");
    await row("the last commit").click();
    await row("Would restart pods").waitFor();
    await editor.page.locator(".part.panel").getByText("shop", { exact: true }).click();
    await line(/containerPort:\s8080/).waitFor();
  });

  test("impact says that it is out of date after a change on disk", async () => {
    const notice = editor.page.locator(".part.panel").getByText("Files have changed since");
    assert.equal(await notice.count(), 0);
    writeFileSync(path.join(folder, "pulled.yaml"), "# new\n");
    await notice.waitFor();
  });

  test("a failed case shows its diff, and passes once its result is accepted", async () => {
    const { page, runCommand } = editor;
    await open("web.cases.yaml");
    await runCommand("Test: Run Tests in Current File");
    await page.locator(".test-error-content-widget", { hasText: "front:8080" }).click();
    await page.getByText("Accept Result").first().click();
    await line(/address:\s"?front:8080/).waitFor();
    await page
      .locator(".codicon-testing-failed-icon.testing-run-glyph")
      .first()
      .waitFor({ state: "detached" });
    await runCommand("File: Save All Files");
  });

  test("coverage lists the definitions", async () => {
    await editor.runCommand("Test: Run All Tests with Coverage");
    await row("web.cue").getByText("100%").first().waitFor();
    await open("web.cue");
    await editor.runCommand("Test: Toggle Inline Coverage");
    await editor.page.locator(".coverage-deco-hit").first().waitFor({ state: "attached" });
  });

  test("a continuous run repeats the cases when their definition changes", async () => {
    const { page, runCommand } = editor;
    await open("web.cases.yaml");
    await runCommand("Test: Start Continuous Run");
    edit("definitions/web.cue", "*2", "*3");
    await page.locator(".test-error-content-widget", { hasText: "replicas: 3" }).waitFor();
    await runCommand("Test: Stop Continuous Run");
  });

  test("a component is saved as a case, and the rest of the file stays", async () => {
    const { page, runCommand } = editor;
    const file = path.join(folder, "vela-tests/web.cases.yaml");
    const before = readFileSync(file, "utf8");
    await open("app.yaml");
    await line(/image:\snginx/).click();
    await runCommand("KubeVela: Save as Case…");
    await page.getByText("Save as a Case of web").waitFor();
    await page.locator(".quick-input-box input").fill("from the shop");
    await page.keyboard.press("Enter");
    await line(/name:\sfrom\sthe\sshop/).waitFor();
    await runCommand("File: Save All Files");
    await page.locator(".tab.dirty").waitFor({ state: "detached" });
    const after = readFileSync(file, "utf8");
    assert.ok(after.startsWith(before) && after.includes("nginx:1.27"), after);
  });

  test("a manifest becomes a component", async () => {
    await open("map.yaml");
    await editor.runCommand("Import Manifests as a Component");
    await line(/name:\scontext\.name/).waitFor();
  });
});
