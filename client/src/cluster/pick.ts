import * as vscode from "vscode";
import { withoutIcons } from "../text";
import { looks } from "./looks";
import type { ClusterSession } from "./session";
import type { Subject } from "./subject";
import { compareNames } from "./tree";

/** The list fills as the cluster answers. */
export async function pickApplication(session: ClusterSession): Promise<Subject | undefined> {
  const target = await session.connect();
  if (target === undefined) return undefined;
  const { applications } = session;
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { uid: string }>();
  picker.title = `Applications in ${target.context}`;
  picker.matchOnDescription = true;

  function fill(): void {
    const { state, all } = applications;
    picker.busy = state === undefined;
    picker.placeholder = state?.stale?.message ?? (state && all.length === 0 ? "There are none" : "Pick one");
    // New items would move the list under the user's hands, so a change of health does not bring them.
    const listed = new Set(picker.items.map(({ uid }) => uid));
    if (all.length === listed.size && all.every(({ uid }) => listed.has(uid))) return;
    const active = picker.activeItems[0]?.uid;
    picker.items = all.sort(compareNames).map(({ uid, name, namespace, health }) => ({
      uid,
      label: withoutIcons(name),
      description: withoutIcons(`${namespace} · ${health}`),
      iconPath: new vscode.ThemeIcon(looks[health].icon),
    }));
    const kept = picker.items.filter(({ uid }) => uid === active);
    if (kept.length > 0) picker.activeItems = kept;
  }

  const listener = applications.onDidChange(fill);
  session.show(picker, { applications: [], others: true });
  fill();
  const uid = await new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].uid));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  const application = applications.all.find((each) => each.uid === uid);
  listener.dispose();
  picker.dispose();
  session.show(picker, undefined);
  return application && { target, application };
}
