import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type ImpactBaseline, isInWorkTreeRequest } from "../../../server/src/protocol";
import { withoutIcons } from "../text";

interface Choice extends vscode.QuickPickItem {
  choose(): ImpactBaseline | Promise<ImpactBaseline | undefined>;
}

const title = "Show Impact";

/** Asks what to compare with. `context` is the chosen cluster, if one is known. */
export async function pickBaseline(
  client: LanguageClient,
  file: vscode.Uri,
  context: string | undefined,
): Promise<ImpactBaseline | undefined> {
  const fileAt = (uri: vscode.Uri): ImpactBaseline => ({
    kind: "file",
    uri: client.code2ProtocolConverter.asUri(uri),
  });
  const revisions: Choice[] = [
    {
      label: "$(git-commit) HEAD",
      description: "the last commit",
      choose: () => ({ kind: "git", revision: "HEAD" }),
    },
    {
      label: "$(git-branch) Another revision…",
      description: "a branch, a tag or a commit",
      choose: askForRevision,
    },
  ];
  const cluster: Choice = {
    label: "$(cloud) The cluster",
    description: withoutIcons(context ?? ""),
    choose: () => ({ kind: "cluster" }),
  };
  const { isTrusted } = vscode.workspace;
  const textDocument = { uri: client.code2ProtocolConverter.asUri(file) };
  const hasGit = isTrusted && (await client.sendRequest(isInWorkTreeRequest, { textDocument }));
  const isDirty = vscode.workspace.textDocuments.some(
    ({ uri, isDirty, isUntitled }) => isDirty && !isUntitled && uri.toString() === file.toString(),
  );
  const choices: Choice[] = [
    ...(hasGit ? revisions : []),
    ...(isDirty ? [{ label: "$(save) The saved file", choose: () => fileAt(file) }] : []),
    ...(isTrusted ? [cluster] : []),
    {
      label: "$(file) Another file…",
      async choose() {
        const defaultUri = vscode.Uri.joinPath(file, "..");
        const [other] =
          (await vscode.window.showOpenDialog({ title, openLabel: "Compare", defaultUri })) ?? [];
        return other && fileAt(other);
      },
    },
  ];
  const placeHolder = isTrusted
    ? "Compare the definition with…"
    : "Compare with a file; git and the cluster need a trusted workspace";
  return (await vscode.window.showQuickPick(choices, { title, placeHolder }))?.choose();
}

async function askForRevision(): Promise<ImpactBaseline | undefined> {
  const typed = await vscode.window.showInputBox({
    title,
    prompt: "A git revision",
    placeHolder: "origin/main",
  });
  const revision = typed?.trim();
  return revision ? { kind: "git", revision } : undefined;
}
