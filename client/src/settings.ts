/** The settings: as the server gets them, and as the client reads them. */
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, type LanguageClient, State } from "vscode-languageclient/node";
import type { Settings } from "../../server/src/protocol";

export const section = "kubevela";

const cueExtension = "cuelangorg.vscode-cue";

let lastCluster: Settings["lastCluster"];
const lastClusterChanged = new vscode.EventEmitter<void>();

export function setLastCluster(cluster: Settings["lastCluster"]): void {
  lastCluster = cluster;
  lastClusterChanged.fire();
}

export function currentSettings(): Settings {
  const configuration = vscode.workspace.getConfiguration();
  const chosen = configuration.get<string>("kubevela.cue.basics");
  // A disabled extension is not found either.
  const automatic = vscode.extensions.getExtension(cueExtension) ? "off" : "on";
  const basics = chosen === "on" || chosen === "off" ? chosen : automatic;
  return {
    ...configuration.get<Settings>(section),
    cue: { basics },
    trusted: vscode.workspace.isTrusted,
    lastCluster,
  };
}

export function sendSettingsOnChange(client: LanguageClient): vscode.Disposable {
  function send(): void {
    // Sending would start the server, which asks for the settings when it does start.
    if (client.state === State.Stopped) return;
    void client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { [section]: currentSettings() },
    });
  }
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(section) && send()),
    vscode.extensions.onDidChange(send),
    vscode.workspace.onDidGrantWorkspaceTrust(send),
    lastClusterChanged.event(send),
  );
}

export function isEnabled(setting: string, document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration(undefined, document).get(setting, true);
}

/** For what a workspace must not choose. The setting's scope already keeps it out, and this makes sure. */
export function userSetting(setting: string): string | undefined {
  return vscode.workspace.getConfiguration().inspect<string>(setting)?.globalValue;
}
