import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ClusterTarget, Focus } from "../../../server/src/protocol";
import { LiveApplications } from "./applications";
import { jointFocus } from "./sighting";
import type { TargetChoice } from "./target";

/** Between two tabs nothing is on show for a moment, which should not cost the watch. */
const lingerMs = 2000;

/** The window's connection. It has one watch, for as long as the user is connected and something shows it. */
export class ClusterSession implements vscode.Disposable {
  private readonly shown = new Map<object, Focus>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly connecting = new vscode.EventEmitter<void>();
  private readonly disconnecting = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  private lingering?: NodeJS.Timeout;
  private isConnected = false;

  readonly applications: LiveApplications;
  /** The user has connected, disconnected or chosen another context. */
  readonly onDidChange = this.changed.event;
  readonly onDidConnect = this.connecting.event;
  /** Whatever follows a cluster ends then, even if a command began it without the session. */
  readonly onDidDisconnect = this.disconnecting.event;

  constructor(
    client: LanguageClient,
    readonly choice: TargetChoice,
  ) {
    this.applications = new LiveApplications(client);
    this.subscriptions = vscode.Disposable.from(
      this.applications,
      this.changed,
      this.connecting,
      this.disconnecting,
      choice.onDidChange(() => this.announce()),
    );
  }

  /** Where the user is connected. */
  get target(): ClusterTarget | undefined {
    return this.isConnected ? this.choice.target : undefined;
  }

  /** Only ever on the user's request. It asks for a context if there is none. */
  async connect(): Promise<ClusterTarget | undefined> {
    if (this.target === undefined && (await this.choice.require()) !== undefined) {
      this.isConnected = true;
      this.connecting.fire();
      this.announce();
    }
    return this.target;
  }

  disconnect(): void {
    this.isConnected = false;
    this.disconnecting.fire();
    this.announce();
  }

  /** Says what `viewer` has on show from now on. */
  show(viewer: object, focus: Focus | undefined): void {
    if (focus) this.shown.set(viewer, focus);
    else this.shown.delete(viewer);
    this.adjust();
  }

  dispose(): void {
    clearTimeout(this.lingering);
    this.subscriptions.dispose();
  }

  private announce(): void {
    this.adjust();
    this.changed.fire();
  }

  private adjust(): void {
    const { applications, target } = this;
    const focus = jointFocus([...this.shown.values()]);
    if (focus === undefined && target !== undefined && isDeepStrictEqual(target, applications.target)) {
      this.lingering ??= setTimeout(() => applications.follow(undefined), lingerMs);
      return;
    }
    clearTimeout(this.lingering);
    this.lingering = undefined;
    applications.follow(focus && target, focus);
  }
}
