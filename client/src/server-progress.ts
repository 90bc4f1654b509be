import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { type LanguageClient, WorkDoneProgress } from "vscode-languageclient/node";
import { withoutLinks } from "./text";

/** Shows a long request's progress in a notification. There is no answer once the user or `source` cancels it. */
export function withServerProgress<T>(
  client: LanguageClient,
  title: string,
  send: (workDoneToken: string, token: vscode.CancellationToken) => Promise<T>,
  source = new vscode.CancellationTokenSource(),
): Thenable<T | undefined> {
  const location = vscode.ProgressLocation.Notification;
  const options = { location, title: withoutLinks(title), cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const workDoneToken = randomUUID();
    let shown = 0;
    const listeners = vscode.Disposable.from(
      token.onCancellationRequested(() => source.cancel()),
      client.onProgress(WorkDoneProgress.type, workDoneToken, (step) => {
        if (step.kind !== "report") return;
        const { percentage = shown, message = "" } = step;
        progress.report({ increment: percentage - shown, message: withoutLinks(message) });
        shown = percentage;
      }),
    );
    try {
      const answer = await send(workDoneToken, source.token);
      return source.token.isCancellationRequested ? undefined : answer;
    } catch (error) {
      if (source.token.isCancellationRequested) return undefined;
      throw error;
    } finally {
      listeners.dispose();
    }
  });
}
