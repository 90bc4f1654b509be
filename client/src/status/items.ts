/** The rows behind the `{}` in the status bar. */
import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";
import type { Setup } from "../../../server/src/protocol";
import { downloadCommand } from "../definitions/download";

export const showOutputCommand = "kubevela.showOutput";
export const restartCommand = "kubevela.restartServer";

const versionOrigins: Readonly<Record<Setup["versionFrom"], string>> = {
  settings: "from the settings",
  configuration: "from .vela-ls.yaml",
  cluster: "from the cluster",
  default: "the default",
};

export class StatusItems implements vscode.Disposable {
  private readonly server = create("server", "KubeVela Language Server");
  private readonly version = create("version", "KubeVela Version");
  private readonly definitions = create("definitions", "KubeVela Definitions");
  private shown?: string;

  /** Without a language they hide, since most YAML is not KubeVela's. */
  show(language: string | undefined, state: State, setup: Setup | undefined): void {
    const shown = JSON.stringify([language, state, setup]);
    if (shown === this.shown) return;
    this.shown = shown;

    const selector = language ?? [];
    this.server.selector = selector;
    this.showServer(state);
    for (const item of [this.version, this.definitions])
      item.selector = setup && state === State.Running ? selector : [];
    if (setup) this.showSetup(setup);
  }

  dispose(): void {
    for (const item of [this.server, this.version, this.definitions]) item.dispose();
  }

  private showServer(state: State): void {
    const { server } = this;
    const isDown = state !== State.Running && state !== State.Starting;
    server.text = "vela-ls";
    server.busy = state === State.Starting;
    server.detail = isDown ? "not running" : server.busy ? "starting" : "running";
    server.severity = vscode.LanguageStatusSeverity[isDown ? "Error" : "Information"];
    server.command = isDown
      ? { title: "Restart", command: restartCommand }
      : { title: "Show Output", command: showOutputCommand };
  }

  private showSetup({ version, versionFrom, sources }: Setup): void {
    this.version.text = `KubeVela ${version}`;
    this.version.detail = versionOrigins[versionFrom];
    this.version.command = {
      title: "Change",
      command: "workbench.action.openSettings",
      arguments: ["kubevela.version"],
    };
    this.definitions.text = "Definitions";
    this.definitions.detail = `from ${inBrief(sources)}`;
    this.definitions.command = sources.some(({ kind }) => kind === "chart" || kind === "cluster")
      ? { title: "Browse", command: "kubevela.definitions.focus" }
      : { title: "Download Built-ins", command: downloadCommand };
  }
}

/** A long row would push its button out of sight. The output channel has the full names. */
function inBrief(sources: Setup["sources"]): string {
  const paths = sources.filter(({ kind }) => kind === "path").length;
  const names = sources.map(({ kind, label }) => {
    if (kind === "path") return paths === 1 ? "1 path" : `${paths} paths`;
    return kind === "cluster" ? "the cluster" : label.replace(" vela-core", "");
  });
  return [...new Set(names)].join(", ");
}

function create(id: string, name: string): vscode.LanguageStatusItem {
  const item = vscode.languages.createLanguageStatusItem(`kubevela.${id}`, []);
  item.name = name;
  return item;
}
