/** "Show Application": a panel for each Application, pinned to its cluster. */
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type ApplicationSummary, soleApplicationRequest } from "../../../../server/src/protocol";
import { showProgress, showWarning } from "../../notify";
import type { ApplicationPage } from "../../webview/application-page";
import { addressIn, WebviewHost } from "../../webview/host";
import { pickApplication } from "../pick";
import type { ClusterSession } from "../session";
import { type Subject, subjectOf } from "../subject";
import { isOn, needsTrust } from "../target";
import { type Address, connectCommand, type Offer, offerFor } from "./page";

export const viewType = "kubevela.application";

/** It takes a `Subject`, an `Address`, or nothing. */
export const showApplicationCommand = "kubevela.showApplication";

export interface Panels extends vscode.Disposable {
  /** The Application of the panel that is the active editor, while its data is live. */
  activeSubject(): Subject | undefined;
}

export function registerPanels(
  extension: vscode.Uri,
  client: LanguageClient,
  session: ClusterSession,
): Panels {
  const open = new Set<ApplicationPanel>();

  function adopt(panel: vscode.WebviewPanel, address: Address): void {
    const adopted = new ApplicationPanel(panel, address, extension, session);
    open.add(adopted);
    panel.onDidDispose(() => open.delete(adopted));
  }

  /** Asks only if there is a choice. Commands that write always ask, so that they name what they change. */
  async function choose(): Promise<Address | undefined> {
    const target = await session.connect();
    if (target === undefined) return undefined;
    const sole = await showProgress(
      `Listing the Applications of ${target.context}`,
      client.sendRequest(soleApplicationRequest, { target }).catch(() => null),
    );
    return sole ? addressOf({ ...target, ...sole }) : addressOfSubject(await pickApplication(session));
  }

  async function show(argument: unknown): Promise<void> {
    const given = addressOf(argument);
    const address = given ?? addressOfSubject(subjectOf(argument)) ?? (await choose());
    if (address === undefined) return;
    const known = [...open].find((each) => isDeepStrictEqual(each.address, address));
    // An address comes from a file, which should stay in sight.
    const column = given ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    if (known) known.panel.reveal();
    else
      adopt(
        vscode.window.createWebviewPanel(viewType, `${address.name} · ${address.context}`, column),
        address,
      );
  }

  const registrations = vscode.Disposable.from(
    vscode.commands.registerCommand(showApplicationCommand, show),
    vscode.window.registerWebviewPanelSerializer(viewType, {
      deserializeWebviewPanel(panel, state) {
        const address = addressOf(addressIn(state));
        if (address) adopt(panel, address);
        else panel.dispose();
        return Promise.resolve();
      },
    }),
  );
  return {
    activeSubject: () => [...open].find(({ panel }) => panel.active)?.subject,
    dispose: () => void registrations.dispose(),
  };
}

function addressOf(value: unknown): Address | undefined {
  const { context, server, namespace, name } = (value ?? {}) as Record<string, unknown>;
  const address = { context, server, namespace, name };
  return Object.values(address).every((each) => typeof each === "string") ? (address as Address) : undefined;
}

function addressOfSubject(subject: Subject | undefined): Address | undefined {
  return subject && addressOf({ ...subject.target, ...subject.application });
}

class ApplicationPanel {
  private readonly host: WebviewHost<ApplicationPage, unknown>;
  private last?: ApplicationSummary;

  constructor(
    readonly panel: vscode.WebviewPanel,
    readonly address: Address,
    extension: vscode.Uri,
    private readonly session: ClusterSession,
  ) {
    this.host = new WebviewHost(panel, {
      extension,
      name: "application",
      base: "graph",
      address,
      onAction: (action) => void this.act(action),
    });
    const listeners = vscode.Disposable.from(
      panel.onDidChangeViewState(() => this.update()),
      session.onDidChange(() => this.update()),
      session.applications.onDidChange(() => this.draw()),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      session.show(this, undefined);
    });
    this.update();
  }

  get subject(): Subject | undefined {
    const { target, applications } = this.session;
    const { summary, stale } = isOn(target, this.address) ? applications.find(this.address) : {};
    return target && summary && stale === undefined ? { target, application: summary } : undefined;
  }

  private update(): void {
    const isWatching = this.panel.visible && isOn(this.session.target, this.address);
    this.session.show(this, isWatching ? { applications: [this.address], others: false } : undefined);
    this.draw();
  }

  private draw(): void {
    if (this.panel.visible) this.host.show(this.offer().page);
  }

  private offer(): Offer {
    const { address } = this;
    const { target, choice, applications } = this.session;
    const sighting = isOn(target, address) ? applications.find(address) : undefined;
    const chosen = isOn(choice.target, address) ? undefined : choice.target;
    this.last = sighting?.summary ?? this.last;
    const elsewhere = chosen?.context === address.context ? chosen.server : chosen?.context;
    return offerFor(address, { sighting, elsewhere, last: this.last });
  }

  /** The page is not trusted: it only names a button, and the rest comes from the newest summary. */
  private async act(action: unknown): Promise<void> {
    const { command, part } = this.offer().accept(action) ?? {};
    if (command === connectCommand) await this.connect();
    else if (command) await vscode.commands.executeCommand(command, { target: this.session.target, ...part });
  }

  private async connect(): Promise<void> {
    const { context, server } = this.address;
    if (await this.session.choice.returnTo(this.address)) {
      await this.session.connect();
      return;
    }
    const reason = vscode.workspace.isTrusted
      ? `The kubeconfig no longer has a context ${context} for ${server}.`
      : needsTrust;
    showWarning(reason);
  }
}
