import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { fetchTerraformRequest } from "../../server/src/protocol";
import { registerFileCommand } from "./commands";
import { showError, showInfo, showWarning } from "./notify";

export function activateTerraform(context: vscode.ExtensionContext, client: LanguageClient): void {
  context.subscriptions.push(
    registerFileCommand("kubevela.fetchTerraformModules", (file) => fetchModules(client, file)),
  );
}

async function fetchModules(client: LanguageClient, file: vscode.Uri): Promise<void> {
  // The manifest's `enablement` hides the command, but does not stop another extension from running it.
  if (!vscode.workspace.isTrusted) {
    showWarning("Fetching Terraform modules runs git, so it needs a trusted workspace.");
    return;
  }
  const { fetched, failures } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Fetching Terraform modules…" },
    () =>
      client.sendRequest(fetchTerraformRequest, {
        textDocument: { uri: client.code2ProtocolConverter.asUri(file) },
      }),
  );
  for (const failure of failures) showError(failure);
  if (fetched > 0) {
    showInfo(`Fetched ${fetched} Terraform module${fetched > 1 ? "s" : ""}.`);
  } else if (failures.length === 0) {
    showInfo("This file names no remote Terraform module.");
  }
}
