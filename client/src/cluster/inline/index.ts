import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type ApplicationAnchors,
  type ApplicationName,
  type ClusterTarget,
  healthAnchorsRequest,
} from "../../../../server/src/protocol";
import type { FileContentsTracker } from "../../contents";
import { showApplicationCommand } from "../panel";
import type { Address } from "../panel/page";
import type { ClusterSession } from "../session";
import { type Mark, marksFor, verbatim } from "./marks";

const setting = "kubevela.cluster.inlineHealth";
const typingPauseMs = 200;

/** Live health after the lines of the visible Application files, while the user is connected. */
export class InlineHealth implements vscode.Disposable {
  private readonly type = vscode.window.createTextEditorDecorationType({
    after: { margin: "0 0 0 2em", fontStyle: "italic" },
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedOpen,
  });
  private readonly drawn = new WeakMap<vscode.TextEditor, string>();
  private readonly subscriptions: vscode.Disposable;
  private files = new Map<vscode.TextDocument, { version: number; anchors: ApplicationAnchors[] }>();
  private pause?: NodeJS.Timeout;
  private round = 0;

  constructor(
    private readonly client: LanguageClient,
    private readonly session: ClusterSession,
    private readonly contents: FileContentsTracker,
  ) {
    const survey = (): void => void this.survey();
    this.subscriptions = vscode.Disposable.from(
      this.type,
      session.onDidChange(survey),
      session.applications.onDidChange(() => this.draw()),
      contents.onDidChange(survey),
      vscode.window.onDidChangeVisibleTextEditors(survey),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(setting) && survey()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (!this.files.has(document)) return;
        clearTimeout(this.pause);
        this.pause = setTimeout(survey, typingPauseMs);
      }),
    );
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.subscriptions.dispose();
  }

  /** Finds the Applications in the visible files, and has them watched. */
  private async survey(): Promise<void> {
    const round = ++this.round;
    const { target } = this.session;
    const documents = vscode.window.visibleTextEditors
      .map(({ document }) => document)
      .filter(({ uri }) => target && this.contents.get(uri)?.applications)
      .filter(({ uri }) => vscode.workspace.getConfiguration(undefined, uri).get(setting, true));
    const files = await Promise.all(
      documents.map(
        async (document) =>
          [document, { version: document.version, anchors: await this.ask(document) }] as const,
      ),
    );
    if (round !== this.round) return;
    this.files = new Map(files);
    const applications = target
      ? files.flatMap(([, { anchors }]) => anchors.map((each) => addressOf(each, target)))
      : [];
    this.session.show(this, { applications, others: false });
    this.draw();
  }

  private ask(document: vscode.TextDocument): Promise<ApplicationAnchors[]> {
    const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    return this.client.sendRequest(healthAnchorsRequest, { textDocument }).catch(() => []);
  }

  private draw(): void {
    const { target, applications } = this.session;
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const { anchors = [], version } = this.files.get(document) ?? {};
      // Until the next survey, the editor itself moves the marks along with the text.
      if (target && version !== undefined && version !== document.version) continue;
      const marks = anchors.flatMap((each) => {
        if (target === undefined) return [];
        const address = addressOf(each, target);
        return marksFor(each, applications.find(address), target.context).map((mark) => ({ mark, address }));
      });
      // Setting them again would close a hover that is being read.
      const picture = JSON.stringify([version, marks]);
      if (picture === this.drawn.get(editor)) continue;
      this.drawn.set(editor, picture);
      editor.setDecorations(
        this.type,
        marks.map(({ mark, address }) => decorationOf(mark, address, document)),
      );
    }
  }
}

function addressOf(
  { name, namespace }: Partial<ApplicationName> & { name: string },
  target: ClusterTarget,
): Address {
  return { context: target.context, server: target.server, namespace: namespace ?? target.namespace, name };
}

function decorationOf(
  { anchor, text, colour, hover }: Mark,
  address: Address,
  document: vscode.TextDocument,
): vscode.DecorationOptions {
  const { end } = document.lineAt(Math.min(anchor.range.start.line, document.lineCount - 1)).range;
  const query = encodeURIComponent(JSON.stringify([address]))
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  // The link has a string of its own, so that the cluster's text is never in a trusted one.
  const link = new vscode.MarkdownString(`[Show Application](command:${showApplicationCommand}?${query})`);
  link.isTrusted = { enabledCommands: [showApplicationCommand] };
  return {
    range: new vscode.Range(end, end),
    hoverMessage: [new vscode.MarkdownString(verbatim(hover)), link],
    renderOptions: { after: { contentText: text, color: new vscode.ThemeColor(colour) } },
  };
}
