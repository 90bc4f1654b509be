/** Pod logs in a terminal. Unlike an output channel it keeps a bounded history, writes no file, and says when it closes. */
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { followLogsRequest, type LogLine, readLogsRequest } from "../../../server/src/protocol";
import type { ClusterSession } from "../cluster/session";
import type { Subject } from "../cluster/subject";
import { liveNameOf, newStreamId, paramsOf, placeOf, unfollow } from "./requests";

/** A terminal cannot say that it is behind, so a flood is given to it no faster than it can draw. */
const pauseMs = 100;

/** Red is left out, as it would look like an error. */
const colours = [36, 32, 35, 33, 34];

export function showLogs(client: LanguageClient, session: ClusterSession, subject: Subject): void {
  const { application, component, resource } = subject;
  const name = `Logs: ${resource?.name ?? component?.name ?? application.name}`;
  const pty = new LogTerminal(client, session, subject);
  vscode.window
    .createTerminal({ name, pty, iconPath: new vscode.ThemeIcon("output"), isTransient: true })
    .show();
}

class LogTerminal implements vscode.Pseudoterminal {
  private readonly id = newStreamId();
  private readonly written = new vscode.EventEmitter<string>();
  private readonly closed = new vscode.EventEmitter<void>();
  private isStopped = false;

  readonly onDidWrite = this.written.event;
  readonly onDidClose = this.closed.event;

  constructor(
    private readonly client: LanguageClient,
    private readonly session: ClusterSession,
    private readonly subject: Subject,
  ) {}

  open(): void {
    this.write([{ text: "Following logs. Ctrl+C stops.", isNote: true }]);
    const listener = this.session.onDidDisconnect(() => {
      this.write([{ text: "Disconnected.", isNote: true }]);
      this.close();
    });
    void this.follow()
      .catch(() => this.write([{ text: "The language server has stopped.", isNote: true }]))
      .finally(() => {
        listener.dispose();
        this.isStopped = true;
        this.write([{ text: "Stopped. Ctrl+C closes this terminal.", isNote: true }]);
      });
  }

  handleInput(keys: string): void {
    if (keys !== "\x03") return;
    if (this.isStopped) this.closed.fire();
    else this.close();
  }

  close(): void {
    this.isStopped = true;
    unfollow(this.client, this.id);
  }

  private async follow(): Promise<void> {
    const { client, id, subject } = this;
    const { component, resource } = subject;
    const scope = { component: component && placeOf(component), resource: resource && liveNameOf(resource) };
    await client.sendRequest(followLogsRequest, { id, ...paramsOf(subject), ...scope });
    while (!this.isStopped) {
      const lines = await client.sendRequest(readLogsRequest, { id });
      if (lines.length === 0) return;
      this.write(lines);
      await sleep(pauseMs);
    }
  }

  private write(lines: readonly LogLine[]): void {
    this.written.fire(lines.map(draw).join(""));
  }
}

function draw({ source, text, isNote }: LogLine): string {
  const styled = (style: number | undefined, words: string): string => `\x1b[${style}m${words}\x1b[0m`;
  const hash = Buffer.from(source ?? "").reduce((sum, byte) => sum + byte, 0);
  const prefix = source ? `${styled(colours[hash % colours.length], source)} ` : "";
  return `${prefix}${isNote ? styled(2, `— ${text}`) : text}\r\n`;
}
