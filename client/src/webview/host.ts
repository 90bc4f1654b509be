/** The extension's side of a webview: a locked-down page whose script draws the newest model. */
import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import type { FromPage, StoredPage, ToPage } from "./messages";

export interface PageOptions<Action> {
  readonly extension: vscode.Uri;
  /** The page is `client/webview/NAME/main.ts` with `media/NAME.css`. */
  readonly name: string;
  /** Another page whose styles it builds on. */
  readonly base?: string;
  /** JSON that says what the panel shows; see `addressIn`. */
  readonly address: unknown;
  readonly onAction: (action: Action) => void;
}

/** It lives as long as its panel. No data goes into the HTML: the script gets it as messages. */
export class WebviewHost<Model, Action> {
  private newest: ToPage<Model> | undefined;
  private isClosed = false;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly options: PageOptions<Action>,
  ) {
    const { webview } = panel;
    const dist = vscode.Uri.joinPath(options.extension, "dist");
    const media = vscode.Uri.joinPath(options.extension, "media");
    const listener = webview.onDidReceiveMessage((message: FromPage<Action>) => {
      // A page loads anew each time that its tab is shown.
      if ("ready" in message) this.post();
      else options.onAction(message.action);
    });
    panel.onDidDispose(() => {
      this.isClosed = true;
      listener.dispose();
    });
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist, media] };
    webview.html = pageWith(
      webview.asWebviewUri(vscode.Uri.joinPath(dist, `webview-${options.name}.js`)),
      [options.base ?? [], options.name]
        .flat()
        .map((name) => webview.asWebviewUri(vscode.Uri.joinPath(media, `${name}.css`))),
    );
  }

  show(model: Model): void {
    if (JSON.stringify(model) === JSON.stringify(this.newest?.model)) return;
    this.newest = { model, address: this.options.address };
    this.post();
  }

  private post(): void {
    if (this.newest && !this.isClosed) void this.panel.webview.postMessage(this.newest);
  }
}

/** From the state that a `WebviewPanelSerializer` is given. */
export function addressIn(state: unknown): unknown {
  return (state as StoredPage<unknown> | undefined)?.address;
}

function pageWith(script: vscode.Uri, styles: readonly vscode.Uri[]): string {
  const nonce = randomBytes(18).toString("base64");
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'`;
  const links = styles.map((style) => `<link rel="stylesheet" nonce="${nonce}" href="${style.toString()}">`);
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    ${links.join("")}
  </head>
  <body><script nonce="${nonce}" src="${script.toString()}"></script></body>
</html>`;
}
