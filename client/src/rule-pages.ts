/** A diagnostic's link shows its rule's page rendered, beside the code. Other editors get the file. */
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const command = "kubevela.showRulePage";

export const rulePagesMiddleware: Middleware = {
  handleDiagnostics(uri, diagnostics, next) {
    for (const { code } of diagnostics) {
      if (typeof code !== "object") continue;
      code.target = vscode.Uri.from({
        scheme: "command",
        path: command,
        query: JSON.stringify([code.value]),
      });
    }
    next(uri, diagnostics);
  },
};

export function activateRulePages(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.commands.registerCommand(command, (code: string) =>
      vscode.commands.executeCommand(
        "markdown.showPreviewToSide",
        vscode.Uri.joinPath(context.extensionUri, "docs/rules", `${code}.md`),
      ),
    ),
  );
}
