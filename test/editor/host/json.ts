import assert from "node:assert/strict";
import * as vscode from "vscode";
import { discardEverything, eventually, extension, replace } from "./editing";

const application = {
  apiVersion: "example.com/v1",
  kind: "Application",
  metadata: { name: "shop" },
  spec: { components: [{ name: "a", type: "greeter", properties: { greeting: "hi", coppies: 1 } }] },
};

suite("an Application in JSON", () => {
  teardown(discardEverything);

  test("starts the server once it is KubeVela's, and is checked as it changes", async () => {
    const content = JSON.stringify(application, null, 2);
    const document = await vscode.workspace.openTextDocument({ language: "json", content });
    await vscode.window.showTextDocument(document);
    await eventually(() => assert.ok(extension.isActive));
    assert.ok(extension.exports.client.needsStart());

    const flagged = () =>
      vscode.languages.getDiagnostics(document.uri).map(({ range }) => document.getText(range));
    await replace(document, "example.com/v1", "core.oam.dev/v1beta1");
    await eventually(() => assert.deepEqual(flagged(), ['"coppies"']));
    await replace(document, "coppies", "copiess");
    await eventually(() => assert.deepEqual(flagged(), ['"copiess"']));
  });
});
