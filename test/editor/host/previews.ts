import assert from "node:assert/strict";
import * as vscode from "vscode";
import { parsePreviewUri } from "../../../client/src/preview/address";
import type { PreviewView } from "../../../server/src/protocol";
import { discardEverything, eventually, extension, open, replace } from "./editing";

const views = ["output", "schema", "status"] as const;

suite("previews", () => {
  teardown(discardEverything);

  test("all three open beside the source, which keeps the focus", async () => {
    const source = await openWithPreviews("greeter.cue");
    assert.deepEqual(
      vscode.window.tabGroups.all.map((group) => group.activeTab?.label),
      ["greeter.cue", "Output: greeter.cue", "Schema: greeter.cue", "Status: greeter.cue"],
    );
    assert.equal(vscode.window.activeTextEditor?.document, source);
    assert.deepEqual(
      views.map((view) => shown(view).languageId),
      ["yaml", "yaml", "kubevela-status"],
    );
  });

  test("the status wraps its long lines, and a file of a like name stays YAML", async () => {
    const source = await openWithPreviews("greeter.cue");
    assert.equal(vscode.workspace.getConfiguration("editor", shown("status")).get("wordWrap"), "on");
    const file = vscode.Uri.joinPath(source.uri, "../greeter.status.yaml").with({ scheme: "untitled" });
    assert.equal((await vscode.workspace.openTextDocument(file)).languageId, "yaml");
  });

  test("asking again opens no second tab", async () => {
    await openWithPreviews("greeter.cue");
    await vscode.commands.executeCommand("kubevela.previewStatus");
    assert.equal(vscode.window.tabGroups.all.flatMap((group) => group.tabs).length, 4);
  });

  test("they follow unsaved edits", async () => {
    const source = await openWithPreviews("greeter.cue");
    await shows("output", /replicas: 2/);
    await replace(source, "*2 | int", "*7 | int");
    await shows("output", /replicas: 7/);
    await shows("schema", /default: 7/);
    await replace(source, "Greeting visitors", "Waving");
    await shows("status", /Waving/);
  });

  test("the last of many quick edits wins", async () => {
    const source = await openWithPreviews("greeter.cue");
    for (let copies = 2; copies < 30; copies++) await replace(source, `*${copies} |`, `*${copies + 1} |`);
    await shows("output", /replicas: 30/);
  });

  test("they keep the last good result, marked stale, while the source is broken", async () => {
    const source = await openWithPreviews("greeter.cue");
    await shows("output", /replicas: 2/);
    await replace(source, "output: {", "output: {{");
    for (const view of views) await shows(view, /^#.*stale/i);
    assert.match(shown("output").getText(), /replicas: 2/);

    await replace(source, "output: {{", "output: {");
    for (const view of views) await eventually(() => assert.doesNotMatch(shown(view).getText(), /stale/i));
  });

  test("one that shrinks above its scroll position shows its top", async () => {
    const source = await openWithPreviews("greeter.cue");
    const long = `[${Array.from({ length: 200 }, (_, index) => `"n${index}"`).join(", ")}]`;
    await replace(source, "[parameter.greeting]", long);
    await shows("output", /n199/);
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document === shown("output"))!;
    editor.revealRange(new vscode.Range(190, 0, 190, 0));
    await eventually(() => assert.ok(editor.visibleRanges[0].start.line > 100));
    await replace(source, long, "[parameter.greeting]");
    await eventually(() => assert.equal(editor.visibleRanges[0].start.line, 0));
  });

  test("an Application's output follows unsaved edits of its definition, even from a hidden tab", async () => {
    await open("app.yaml");
    await vscode.commands.executeCommand("kubevela.previewOutput");
    await shows("output", /welcome/);
    const preview = shown("output");

    const beside = { viewColumn: vscode.ViewColumn.Two, preview: false };
    const definition = await open("greeter.cue");
    await vscode.window.showTextDocument(definition, beside);
    await replace(definition, "greeter:1", "greeter:2");
    await vscode.window.showTextDocument(preview, beside);
    await shows("output", /greeter:2/);
  });

  test("they are not sent to the server", async () => {
    await openWithPreviews("greeter.cue");
    const sent = [...extension.exports.client.getFeature("textDocument/didOpen").openDocuments];
    assert.deepEqual(new Set(sent.map(({ uri }) => uri.scheme)), new Set(["file"]));
  });
});

async function openWithPreviews(file: string) {
  const source = await open(file);
  await vscode.commands.executeCommand("kubevela.previewAll");
  await eventually(() => views.forEach(shown));
  return source;
}

function shown(view: PreviewView) {
  const editor = vscode.window.visibleTextEditors.find(
    ({ document }) => parsePreviewUri(document.uri)?.view === view,
  );
  assert.ok(editor, `The ${view} preview is not on show.`);
  return editor.document;
}

function shows(view: PreviewView, expected: RegExp) {
  return eventually(() => assert.match(shown(view).getText(), expected));
}
