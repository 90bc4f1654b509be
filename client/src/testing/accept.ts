/** "Accept Result": makes cases expect what they give. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { acceptResultsRequest } from "../../../server/src/protocol";
import { showInfo, showWarning } from "../notify";
import type { Explorer } from "./explorer";
import { stampIn } from "./messages";

/** A failure's peek gives the first, and a test's menu the second, once for each selected test. */
type Clicked = { test: vscode.TestItem; message: vscode.TestMessage } | vscode.TestItem;

/** Cases, each with the stamp of the result that the user sees. */
type Stamps = Map<vscode.TestItem, string | undefined>;

/** Each file gets one edit, which is left unsaved, and the cases then run again. */
export async function acceptResults(
  client: LanguageClient,
  explorer: Explorer | undefined,
  clicked: unknown[],
): Promise<void> {
  if (explorer === undefined) return;
  const stamps = stampsOf(explorer, clicked as Clicked[]);
  if (stamps.size === 0) return showInfo("No result here differs from what its case expects.");
  for (const file of new Set([...stamps.keys()].map(({ parent }) => parent))) {
    const own = new Map([...stamps].filter(([{ parent }]) => parent === file));
    if (file?.uri && (await acceptIn(client, file.uri, own))) await explorer.rerun([...own.keys()]);
  }
}

/** Says whether the file was edited. If not, it has told the user why. */
async function acceptIn(client: LanguageClient, uri: vscode.Uri, stamps: Stamps): Promise<boolean> {
  const document = await vscode.workspace.openTextDocument(uri);
  const { version } = document;
  const answer = await client.sendRequest(acceptResultsRequest, {
    uri: client.code2ProtocolConverter.asUri(uri),
    cases: [...stamps].map(([{ id }, stamp]) => ({ id, stamp })),
  });
  if ("refusal" in answer) return refuse(answer.refusal);
  if (answer.edits.length === 0) return refuse("The case already expects what it gives.");
  const edit = new vscode.WorkspaceEdit();
  edit.set(uri, await client.protocol2CodeConverter.asTextEdits(answer.edits));
  const isSameText = document.version === version && (answer.version ?? version) === version;
  if (!isSameText || !(await vscode.workspace.applyEdit(edit))) return refuse("The file changed meanwhile.");
  const shown = vscode.window.visibleTextEditors.find((each) => each.document === document);
  await vscode.window.showTextDocument(document, shown?.viewColumn);
  return true;
}

/** A file stands for its cases that have a diff. */
function stampsOf({ tree, results }: Explorer, clicked: Clicked[]): Stamps {
  const stamps: Stamps = new Map();
  for (const each of clicked) {
    const test = "message" in each ? each.test : each;
    for (const item of tree.selected({ include: [test], exclude: [] })) {
      const result = results.get(item);
      const differs = result?.messages.some(({ diff }) => diff) ?? false;
      if (item.parent === undefined || (item.id !== test.id && !differs)) continue;
      stamps.set(item, "message" in each ? stampIn(each.message) : result?.stamp);
    }
  }
  return stamps;
}

function refuse(reason: string): false {
  showWarning(`The result was not accepted. ${reason}`);
  return false;
}
