/** "Diff with Cluster": a file and its objects, against what is live or a kept revision. */
import path from "node:path";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { diffRequest, diffRevisionsRequest, type RevisionChoice } from "../../../server/src/protocol";
import { registerFileCommand } from "../commands";
import { showError, showInfo, showProgress, showWarning } from "../notify";
import { withoutIcons } from "../text";
import type { TargetChoice } from "./target";

export const diffCommand = "kubevela.diffWithCluster";

/** As the command's second argument, it spares the choice of a revision. */
export const liveBaseline = "live";

export const diffScheme = "kubevela-diff";

export function registerDiff(client: LanguageClient, choice: TargetChoice): vscode.Disposable {
  /** Only in memory, and only while they are open. */
  const texts = new Map<string, string>();
  let count = 0;

  async function diff(file: vscode.Uri, wanted?: unknown): Promise<void> {
    const target = await choice.require();
    if (target === undefined) return;
    const params = { textDocument: { uri: client.code2ProtocolConverter.asUri(file) }, target };
    const title = `Comparing with ${target.context}`;
    const picked = await pickBaseline(
      wanted === liveBaseline
        ? []
        : await showProgress(title, client.sendRequest(diffRevisionsRequest, params)),
    );
    if (picked === undefined) return;
    const result = await showProgress(
      title,
      client.sendRequest(diffRequest, { ...params, revision: picked.revision }),
    );
    if ("failure" in result) return showError(`There is no diff. ${result.failure.message}`);

    const [name, baseline] = [path.posix.basename(file.path), picked.revision?.name ?? target.context];
    const [before, after] = (["before", "after"] as const).map((side) => {
      const uri = vscode.Uri.from({ scheme: diffScheme, path: `/${count++}/${side}.yaml` });
      texts.set(uri.toString(), result[side]);
      return uri;
    });
    await vscode.commands.executeCommand("vscode.diff", before, after, `${baseline} ↔ ${name}`);
    const warnings = [
      ...result.immutable,
      ...(result.complete ? [] : ["Some objects are left out; the first lines say why."]),
    ];
    if (warnings.length > 0) showWarning(warnings.join(" "));
    else if (result.before === result.after) showInfo(`${name} does not differ from ${baseline}.`);
  }

  return vscode.Disposable.from(
    registerFileCommand(diffCommand, diff),
    vscode.workspace.registerTextDocumentContentProvider(diffScheme, {
      provideTextDocumentContent: (uri) => texts.get(uri.toString()) ?? "# Run Diff with Cluster again.\n",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => texts.delete(uri.toString())),
  );
}

async function pickBaseline(
  revisions: readonly RevisionChoice[],
): Promise<{ revision?: RevisionChoice } | undefined> {
  if (revisions.length === 0) return {};
  const items: (vscode.QuickPickItem & { revision?: RevisionChoice })[] = [
    { label: "Live", description: "the objects as they are now" },
    { label: "Kept revisions", kind: vscode.QuickPickItemKind.Separator },
    ...revisions.map((revision) => {
      const { name, publishVersion, current, succeeded, created } = revision;
      const facts = [
        publishVersion,
        current && "current",
        succeeded && "succeeded",
        new Date(created).toLocaleString(),
      ];
      return {
        label: withoutIcons(name),
        description: withoutIcons(facts.filter(Boolean).join(" · ")),
        revision,
      };
    }),
  ];
  return vscode.window.showQuickPick(items, { title: "Diff with Cluster", matchOnDescription: true });
}
