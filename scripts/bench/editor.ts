/** Plays the editor for any language server. */
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { EventEmitter, on } from "node:events";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { previewRequest } from "../../server/src/protocol";
import { type Command, type Setting, velaLs } from "./setting";

export const ourServer: Command = [...velaLs, "lsp", "--stdio"];

const capabilities: lsp.ClientCapabilities = {
  textDocument: {
    completion: {
      completionItem: { snippetSupport: true, resolveSupport: { properties: ["documentation"] } },
    },
  },
};

export async function withEditor<T>(
  { env }: Setting,
  [program, ...args]: Command,
  folder: string,
  work: (editor: Editor) => Promise<T>,
): Promise<T> {
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const connection = lsp.createProtocolConnection(child.stdout, child.stdin);
  const editor = new Editor(connection, child);
  connection.listen();
  try {
    const uri = pathToFileURL(folder).href;
    const workspaceFolders = [{ uri, name: "bench" }];
    await connection.sendRequest("initialize", {
      processId: null,
      rootUri: uri,
      workspaceFolders,
      capabilities,
    });
    await connection.sendNotification("initialized", {});
    return await work(editor);
  } finally {
    connection.dispose();
    child.kill();
  }
}

export class Editor {
  private readonly published = new EventEmitter();

  constructor(
    private readonly connection: lsp.ProtocolConnection,
    private readonly child: ChildProcess,
  ) {
    connection.onNotification(lsp.PublishDiagnosticsNotification.type, ({ uri, version }) => {
      this.published.emit(uri, version);
    });
  }

  open(file: string): Tab {
    const [uri, text] = [pathToFileURL(file).href, readFileSync(file, "utf8")];
    const textDocument = { uri, languageId: file.endsWith(".cue") ? "cue" : "yaml", version: 1, text };
    void this.connection.sendNotification("textDocument/didOpen", { textDocument });
    return new Tab(
      this.connection,
      this.published,
      TextDocument.create(uri, textDocument.languageId, 1, text),
    );
  }

  /** The server's resident memory. */
  megabytes(): number {
    return Number(execFileSync("ps", ["-o", "rss=", "-p", String(this.child.pid)])) / 1024;
  }
}

/** An open document. A place in it is the end of the first occurrence of some text. */
export class Tab {
  private checkedVersion = 0;

  constructor(
    private readonly connection: lsp.ProtocolConnection,
    private readonly published: EventEmitter,
    private readonly document: TextDocument,
  ) {
    published.on(document.uri, (version: number) => (this.checkedVersion = version));
  }

  /** Replaces what lies between a place and the next `until`. */
  edit(place: string, until: string, text: string): void {
    const { document } = this;
    const start = this.offsetOf(place);
    const end = document.getText().indexOf(until, start);
    const contentChanges = [
      { range: { start: document.positionAt(start), end: document.positionAt(end) }, text },
    ];
    TextDocument.update(document, contentChanges, document.version + 1);
    const textDocument = { uri: document.uri, version: document.version };
    void this.connection.sendNotification("textDocument/didChange", { textDocument, contentChanges });
  }

  async hover(place: string): Promise<void> {
    if (!(await this.connection.sendRequest(lsp.HoverRequest.type, this.at(place))))
      throw new Error(`There is no hover at ${place}.`);
  }

  async complete(place: string, wanted: string): Promise<void> {
    const found = await this.connection.sendRequest(lsp.CompletionRequest.type, this.at(place));
    if (!(Array.isArray(found) ? found : found?.items)?.some(({ label }) => label.startsWith(wanted)))
      throw new Error(`${wanted} is not offered at ${place}.`);
  }

  async preview(wanted = ""): Promise<void> {
    const { text, stale } = await this.connection.sendRequest(previewRequest, {
      textDocument: { uri: this.document.uri },
    });
    if (stale || !text.includes(wanted)) throw new Error(`The preview lacks ${wanted}:\n${text}`);
  }

  /** Waits for the diagnostics of the newest text. */
  async checked(): Promise<void> {
    if (this.checkedVersion === this.document.version) return;
    for await (const [version] of on(this.published, this.document.uri))
      if (version === this.document.version) return;
  }

  private at(place: string): lsp.TextDocumentPositionParams {
    return {
      textDocument: { uri: this.document.uri },
      position: this.document.positionAt(this.offsetOf(place)),
    };
  }

  private offsetOf(place: string): number {
    const start = this.document.getText().indexOf(place);
    if (start < 0) throw new Error(`${this.document.uri} has no ${place}.`);
    return start + place.length;
  }
}
