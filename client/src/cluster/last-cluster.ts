import * as vscode from "vscode";
import type { Settings } from "../../../server/src/protocol";
import { setLastCluster } from "../settings";
import type { ClusterSession } from "./session";

const key = "cluster.last";

/** Remembers where this workspace was connected, so that the server can use that cluster's cached definitions. */
export function rememberLastCluster(memory: vscode.Memento, session: ClusterSession): vscode.Disposable {
  const { choice } = session;

  function remember(cluster: Settings["lastCluster"]): void {
    setLastCluster(cluster);
    void memory.update(key, cluster);
  }

  function follow(): void {
    if (choice.target === undefined) return;
    const { context, server, namespace } = choice.target;
    remember({ context, server, namespace });
  }

  setLastCluster(memory.get(key));
  return vscode.Disposable.from(
    session.onDidConnect(follow),
    choice.onDidChange(() => memory.get(key) !== undefined && follow()),
    vscode.commands.registerCommand("kubevela.forgetClusterDefinitions", () => {
      session.disconnect();
      remember(undefined);
    }),
  );
}
