import assert from "node:assert/strict";
import * as vscode from "vscode";
import { skippedBranchesRequest } from "../../../server/src/protocol";
import { discardEverything, eventually, extension, open, rangeOf, replace } from "./editing";

const run = vscode.commands.executeCommand;

async function withSetting(name: string, value: unknown, check: () => Promise<unknown>) {
  const set = (to: unknown) => vscode.workspace.getConfiguration().update(name, to, true);
  await set(value);
  try {
    await eventually(check);
  } finally {
    await set(undefined);
  }
}

suite("writing definitions", () => {
  teardown(discardEverything);

  test("hints follow the text, and can be turned off", async () => {
    const document = await open("paused.yaml");
    const labels = async () => {
      const all = new vscode.Range(0, 0, document.lineCount, 0);
      const hints = await run<vscode.InlayHint[]>("vscode.executeInlayHintProvider", document.uri, all);
      return hints.map(({ label }) => label);
    };
    await eventually(async () => assert.deepEqual(await labels(), ["→ true"]));
    await replace(document, "*true", "*false");
    await eventually(async () => assert.deepEqual(await labels(), ["→ false"]));
    await withSetting("kubevela.preview.inlayHints", false, async () => assert.deepEqual(await labels(), []));
  });

  test("the server names the branches to dim", async () => {
    const document = await open("greeter.cue");
    await replace(document, "replicas:", "if parameter.copies > 9 {paused: true}\nreplicas:");
    const { client } = extension.exports;
    const textDocument = { uri: document.uri.toString() };
    await eventually(async () =>
      assert.deepEqual(await client.sendRequest(skippedBranchesRequest.method, { textDocument }), {
        version: document.version,
        ranges: [client.code2ProtocolConverter.asRange(rangeOf(document, "paused: true"))],
      }),
    );
  });

  test("a status lens opens the status preview", async () => {
    const document = await open("greeter.cue");
    await eventually(async () => {
      const lenses = await run<vscode.CodeLens[]>("vscode.executeCodeLensProvider", document.uri);
      const command = lenses.find((lens) => lens.command?.title === 'always: "Greeting visitors"')?.command;
      assert.ok(command);
      await run(command.command);
    });
    assert.ok(
      vscode.window.visibleTextEditors.some((each) => each.document.uri.path === "/greeter.status.yaml"),
    );
  });

  test("a CUE file is formatted, unless that is left to another extension", async () => {
    const document = await open("greeter.cue");
    await replace(document, "replicas: ", "replicas:     ");
    const edits = async () =>
      (await run<vscode.TextEdit[] | undefined>("vscode.executeFormatDocumentProvider", document.uri))
        ?.length;
    await eventually(async () => assert.equal(await edits(), 1));
    await withSetting("kubevela.cue.basics", "off", async () => assert.equal(await edits(), undefined));
    await eventually(async () => assert.equal(await edits(), 1));
  });

  test("a command formats the CUE in a YAML file", async () => {
    const document = await open("paused.yaml");
    await run("kubevela.formatEmbeddedCue");
    assert.match(document.getText(), /^ {8}\tenabled: \*true/m);
  });

  for (const kind of ["Component", "Trait", "Policy", "WorkflowStep", "Workload"]) {
    test(`a new ${kind}Definition converts to its other form`, async () => {
      for (const [language, expected] of [
        ["cue", new RegExp(`kind: ${kind}Definition[^]*name: "no"`)],
        ["yaml", /^"no": \{/m],
      ] as const) {
        await run(`kubevela.new${kind}`, { name: "no", language });
        await run("kubevela.convertDefinition");
        const { document } = vscode.window.activeTextEditor!;
        assert.ok(document.isUntitled);
        assert.notEqual(document.languageId, language);
        assert.ok(document.uri.path.endsWith(`/no.${document.languageId}`), document.uri.path);
        assert.match(document.getText(), expected);
        await discardEverything();
      }
    });
  }
});
