import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { fetchChartRequest } from "../../../server/src/protocol";
import { suggestAgainCommand } from "../authoring/suggest-again";
import { showInfo } from "../notify";
import { userSetting } from "../settings";
import { withoutLinks } from "../text";

export const downloadCommand = "kubevela.downloadBuiltIns";

const repositorySetting = "kubevela.definitions.chartRepository";

/** From a list of completions, `then` asks for that list again. */
export async function download(client: LanguageClient, then?: unknown): Promise<void> {
  const repository = userSetting(repositorySetting);
  const result = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Downloading KubeVela's built-in definitions…" },
    () => client.sendRequest(fetchChartRequest, { repository }),
  );
  if ("failure" in result) {
    void vscode.window.showErrorMessage(withoutLinks(result.failure), "Change Address").then((chosen) => {
      if (chosen) void vscode.commands.executeCommand("workbench.action.openSettings", repositorySetting);
    });
  } else {
    showInfo(`Downloaded ${result.definitions} definitions of KubeVela ${result.version}.`);
    if (then === suggestAgainCommand) await vscode.commands.executeCommand(suggestAgainCommand);
  }
}

export function registerDownloadFix(): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    provideCodeActions(_document, _range, context) {
      const diagnostics = context.diagnostics.filter(
        ({ code }) => (typeof code === "object" ? code.value : code) === "missing-built-ins",
      );
      if (diagnostics.length === 0) return [];
      const title = "Download built-in definitions";
      return [
        {
          title,
          kind: vscode.CodeActionKind.QuickFix,
          diagnostics,
          // This also puts it before the fix that turns the diagnostic off.
          isPreferred: true,
          command: { title, command: downloadCommand },
        },
      ];
    },
  };
  return vscode.languages.registerCodeActionsProvider(["yaml", "json"], provider, {
    providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
  });
}
