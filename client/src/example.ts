/** The example that the walkthrough works on. It needs no cluster and no network. */
import * as vscode from "vscode";
import { showAllPreviews, showPreview } from "./preview/layout";

const folderName = "kubevela-example";

const { fs } = vscode.workspace;

export function activateExample(context: vscode.ExtensionContext): void {
  async function open(name: string): Promise<vscode.TextEditor> {
    const file = vscode.Uri.joinPath(await copyExample(context), name);
    return vscode.window.showTextDocument(file, { viewColumn: vscode.ViewColumn.One, preview: false });
  }

  async function openDefinition(): Promise<void> {
    const editor = await open("definitions/web.cue");
    const { document } = editor;
    // The walkthrough has the user change this default.
    const place = document.positionAt(document.getText().indexOf("replicas: *"));
    editor.selection = new vscode.Selection(place, place);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
    await showAllPreviews(document.uri);
  }

  context.subscriptions.push(
    vscode.commands.registerCommand("kubevela.openExample", async (part?: unknown) => {
      if (part === "cases") await open("vela-tests/web.cases.yaml");
      else if (part === "application")
        await showPreview({ source: (await open("app.yaml")).document.uri, view: "output" });
      else return openDefinition();
      // This ticks the walkthrough's step.
      await vscode.commands.executeCommand("setContext", `kubevela.openedExample.${part}`, true);
    }),
    vscode.commands.registerCommand("kubevela.openWalkthrough", async () => {
      const show = (): Thenable<unknown> =>
        vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`);
      // The editor loads the extensions' walkthroughs on first use, and meanwhile shows its own.
      await show();
      await show();
    }),
  );
}

/** Into the workspace, or in a window without one into the extension's storage. */
async function copyExample({ extensionUri, globalStorageUri }: vscode.ExtensionContext): Promise<vscode.Uri> {
  const workspace = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri;
  // The storage is on the disk that the server reads, but may have a scheme of its own.
  const folder = vscode.Uri.joinPath(workspace ?? globalStorageUri.with({ scheme: "file" }), folderName);
  await copyMissing(vscode.Uri.joinPath(extensionUri, "examples"), folder);
  // Outside a workspace, only this tells the server where the Application's definitions are.
  if (workspace === undefined)
    await writeMissing(
      vscode.Uri.joinPath(folder, ".vela-ls.yaml"),
      Buffer.from("definitions:\n  paths: [.]\n"),
    );
  return folder;
}

/** File by file, because a plain copy would keep the modes of a read-only installation. */
async function copyMissing(from: vscode.Uri, to: vscode.Uri): Promise<void> {
  for (const [name, type] of await fs.readDirectory(from)) {
    const [source, target] = [vscode.Uri.joinPath(from, name), vscode.Uri.joinPath(to, name)];
    if (type & vscode.FileType.Directory) await copyMissing(source, target);
    else await writeMissing(target, await fs.readFile(source));
  }
}

/** What the user has made of an earlier copy stays. */
async function writeMissing(file: vscode.Uri, content: Uint8Array): Promise<void> {
  await fs.stat(file).then(undefined, () => fs.writeFile(file, content));
}
