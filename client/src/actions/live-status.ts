/** Gives a definition's Status preview a live component as its input, until that is let go or the preview closed. */
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import {
  type ClusterTarget,
  followLiveStatusRequest,
  type LiveUse,
  liveUsesRequest,
} from "../../../server/src/protocol";
import type { ClusterSession } from "../cluster/session";
import type { Subject } from "../cluster/subject";
import { withoutRevision } from "../cluster/wording";
import { showInfo } from "../notify";
import { previewUri, sourceOf } from "../preview/address";
import { showPreview } from "../preview/layout";
import { withoutIcons } from "../text";
import { newStreamId, outcomeOf, paramsOf, placeOf, unfollow } from "./requests";

const pickTitle = "Live Input of the Status Preview";

export class LiveStatus implements vscode.Disposable {
  /** By the definition's URI. */
  private readonly streams = new Map<string, number>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly client: LanguageClient,
    session: ClusterSession,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.length === 0) return;
        for (const source of this.streams.keys()) if (!hasPreview(source)) this.release(source);
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.updateButtons()),
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Stopped) this.releaseAll();
      }),
      session.onDidDisconnect(() => this.releaseAll()),
    );
  }

  async fromCluster(subject: Subject): Promise<void> {
    const use = await pickUseIn(subject, pickTitle);
    if (use) await this.follow(subject.target, use);
  }

  async fromDefinition(target: ClusterTarget, source: vscode.Uri): Promise<void> {
    const textDocument = { uri: source.toString() };
    const uses = await outcomeOf(
      "Looking for components",
      this.client.sendRequest(liveUsesRequest, { target, textDocument }),
    );
    if (uses?.length === 0) return showInfo(`No Application in ${target.context} uses this definition.`);
    const use = uses && (await pick(uses, pickTitle));
    if (use) await this.follow(target, use, textDocument);
  }

  release(source: string): void {
    const id = this.streams.get(source);
    if (id !== undefined) unfollow(this.client, id);
    this.streams.delete(source);
    this.updateButtons();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private releaseAll(): void {
    for (const source of this.streams.keys()) this.release(source);
  }

  private async follow(target: ClusterTarget, use: LiveUse, textDocument?: { uri: string }): Promise<void> {
    const id = newStreamId();
    const found = await outcomeOf(
      "Finding the definition",
      this.client.sendRequest(followLiveStatusRequest, { id, target, use, textDocument }),
    );
    if (found === undefined) return;
    const source = vscode.Uri.parse(found.uri);
    try {
      const shown = vscode.window.visibleTextEditors.find(
        ({ document }) => document.uri.toString() === source.toString(),
      );
      await vscode.window.showTextDocument(source, {
        preview: false,
        viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
      });
      await showPreview({ source, view: "status" });
    } finally {
      this.streams.set(source.toString(), id);
      this.updateButtons();
    }
  }

  private updateButtons(): void {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const isLive = uri !== undefined && this.streams.has(sourceOf(uri).toString());
    void vscode.commands.executeCommand("setContext", "kubevela.hasLiveStatus", isLive);
  }
}

function hasPreview(source: string): boolean {
  const preview = previewUri({ source: vscode.Uri.parse(source), view: "status" }).toString();
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === preview);
}

/** A trait's object stands for that trait. Otherwise the user chooses among the component and its traits. */
export async function pickUseIn(subject: Subject, title: string): Promise<LiveUse | undefined> {
  const { application } = paramsOf(subject);
  const uses = (subject.component ? [subject.component] : subject.application.components).flatMap(
    (each): LiveUse[] => {
      const place = { application, component: placeOf(each) };
      const traits = new Set(each.traits.map(({ type }) => type));
      return [
        { ...place, kind: "component", type: each.type ?? "" },
        ...[...traits].map((type): LiveUse => ({ ...place, kind: "trait", type })),
      ];
    },
  );
  const trait = subject.trait?.type ?? subject.resource?.trait;

  const meant = uses.filter(({ kind, type }) =>
    trait
      ? kind === "trait" && withoutRevision(type) === withoutRevision(trait)
      : subject.resource && kind === "component",
  );
  return pick(meant.length > 0 ? meant : uses, title);
}

async function pick(uses: readonly LiveUse[], title: string): Promise<LiveUse | undefined> {
  if (uses.length === 1) return uses[0];
  const items = uses.map((use) => {
    const { application, component, kind, type } = use;
    const place = [component.cluster, component.namespace].filter(Boolean).join("/");
    return {
      use,
      label: withoutIcons(`${application.name} › ${component.name}`),
      description: withoutIcons(`${kind} ${type} · ${place || application.namespace}`),
    };
  });
  return (
    await vscode.window.showQuickPick(items, {
      title,
      matchOnDescription: true,
    })
  )?.use;
}
