import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Editor, editorMissing, startEditor } from "../support/editor";
import { suiteNeeding } from "../support/skip";
import { typeUntilSuggested } from "../support/suggestions";
import { withWorkspace } from "./workspace";

const longTrait = `apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata:
  name: long
spec:
  schematic:
    cue:
      template: |
        _variable: "LOG_LEVEL"
${"        patch: {}\n".repeat(100)}`;

suiteNeeding("at the keyboard", editorMissing, function () {
  this.timeout(120_000);
  let editor: Editor;
  let folder: string;
  let release: () => void;
  let removed: Promise<void>;

  suiteSetup(async () => {
    folder = await new Promise((lend) => {
      removed = withWorkspace((lent) => {
        lend(lent);
        return new Promise<void>((resolve) => (release = resolve));
      });
    });
    writeFileSync(path.join(folder, "empty.cue"), "");
    writeFileSync(path.join(folder, "long.yaml"), longTrait);
    editor = await startEditor({ folder, file: "greeter.cue" });
    await editor.page.getByRole("button", { name: "Open All Previews" }).waitFor();
    editor.page.setDefaultTimeout(15_000);
  });

  teardown(() => press("Escape"));

  suiteTeardown(async () => {
    await editor?.close();
    release();
    await removed;
  });

  const type = (text: string) => editor.page.keyboard.type(text, { delay: 30 });
  const line = (text: string | RegExp) =>
    editor.page.locator(".editor-group-container.active .view-line", { hasText: text }).first();
  const suggestion = (text: string) =>
    editor.page.locator(".suggest-widget.visible .monaco-list-row", { hasText: text }).first();
  const tab = (name: string) => editor.page.getByRole("tab", { name, selected: true });

  async function press(...keys: string[]) {
    for (const key of keys) await editor.page.keyboard.press(key);
  }

  async function goToEndOf(text: string | RegExp) {
    await line(text).click({ position: { x: 2, y: 5 } });
    await press("End");
  }

  /** Saves, and waits for the file to match. */
  async function checkSaved(name: string, expected: RegExp) {
    const file = path.join(folder, name);
    const read = () => (existsSync(file) ? readFileSync(file, "utf8") : "");
    for (let tries = 0; tries < 10 && !expected.test(read()); tries++) {
      await press("Control+s");
      await sleep(500);
    }
    assert.match(read(), expected);
  }

  async function newTrait(name: string, form: string) {
    await editor.runCommand("New Trait Definition");
    await editor.page.getByText("Its name, which").first().waitFor();
    await type(`${name}\n`);
    await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: form }).click();
    await line("LOG_LEVEL").waitFor();
    await press("Escape");
  }

  test("Enter after a finished word breaks the line", async () => {
    await goToEndOf(/parameter:\s\{/);
    await typeUntilSuggested(editor.page, "\nport: *80 | in", "int");
    await type("t");
    await sleep(1000);
    await press("Enter");
    await checkSaved("greeter.cue", /port: \*80 \| int\n\t+\n/);
  });

  test("a multi-line string closes itself", async () => {
    await type('raw: #"""\n1');
    await checkSaved("greeter.cue", /raw: #"""\n\t+1\n\t+"""#\n/);
    await press("ArrowDown", "End");
    await type('\nplain: """\n2');
    await checkSaved("greeter.cue", /plain: """\n\t+2\n\t+"""\n/);
  });

  test("a status block is offered in the status, and a parameter is not", async () => {
    await goToEndOf(/workload:/);
    await type("\nstatus: {\nvela-");
    await press("Control+Space");
    await suggestion("vela-status-details").waitFor();
    assert.equal(await suggestion("vela-parameter").count(), 0);
    await press("Escape", "Shift+Home", "Backspace");
  });

  test("whole files are offered only in an empty one", async () => {
    await goToEndOf(/parameter:\s\{/);
    await type("\nvela-");
    await press("Control+Space");
    await suggestion("vela-parameter").waitFor();
    assert.equal(await suggestion("vela-component").count(), 0);
    await press("Escape");
    await editor.page.getByRole("treeitem", { name: "empty.cue" }).dblclick();
    await tab("empty.cue").waitFor();
    await sleep(500);
    await typeUntilSuggested(editor.page, "vela-workflow-s", "vela-workflow-step");
    await press("Enter");
    await checkSaved("empty.cue", /^(?!vela-)[^]*type: +"workflow-step"/);
  });

  test("a new definition saves under its name, beside a file that has it", async () => {
    const taken = path.join(folder, "definitions/held.yaml");
    mkdirSync(path.dirname(taken));
    writeFileSync(taken, "# Mine\n");
    await newTrait("held", "YAML");
    await checkSaved("definitions/held-2.yaml", /name: held\n/);
    assert.equal(readFileSync(taken, "utf8"), "# Mine\n");
  });

  test("the comment key writes the sign of the line's language", async () => {
    await newTrait("logs", "YAML");
    await editor.page.getByRole("button", { name: "Open All Previews" }).waitFor();
    await goToEndOf("context.name");
    await press("Control+/");
    await line(/\/\/\sname:/).waitFor();
    await goToEndOf("podDisruptive");
    await press("Control+/");
    await checkSaved("definitions/logs.yaml", /^ {2}# podDisruptive[^]*^ {12}\/\/ name: context.name/m);
  });

  test("a converted definition saves under its name", async () => {
    await editor.runCommand("Convert Definition Between");
    await tab("logs.cue").waitFor();
    await checkSaved("logs.cue", /^"?logs"?: \{/m);
  });

  test("a diagnostic's link shows its page beside the code", async () => {
    await goToEndOf("parameter.level");
    await type("\nimage: parameter.absent");
    await press("Escape", "ArrowLeft");
    const link = editor.page.locator(".monaco-hover a.code-link", { hasText: "unknown-parameter" });
    for (let tries = 0; tries < 10 && !(await link.isVisible()); tries++) {
      await press("Control+k", "Control+i");
      await sleep(1000);
    }
    await link.click();
    await tab("Preview unknown-parameter.md").waitFor();
    assert.ok(await tab("logs.cue").isVisible());
    const preview = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await preview.getByRole("heading", { name: "unknown-parameter" }).waitFor();
  });

  test("sticky scroll pins the key of a block", async () => {
    await editor.runCommand("View: Join All Editor Groups");
    await editor.page.getByRole("treeitem", { name: "long.yaml" }).dblclick();
    await goToEndOf("LOG_LEVEL");
    await press("Control+End");
    await editor.page.locator(".sticky-line-content", { hasText: /template:\s\|/ }).waitFor();
  });

  test("in a YAML block too, Enter after a finished word breaks the line", async () => {
    await press("ArrowUp", "End");
    await typeUntilSuggested(editor.page, "\nparameter: tag: strin", "string");
    await type("g");
    await sleep(1000);
    await press("Enter");
    await checkSaved("long.yaml", /tag: string\n/);
  });

  test("kinds complete inside their quotes", async () => {
    await typeUntilSuggested(editor.page, 'outputs: extra: kind: "Horiz', "HorizontalPodAutoscaler");
    await press("Enter");
    await checkSaved("long.yaml", /kind: "HorizontalPodAutoscaler"\n?/);
  });
});
