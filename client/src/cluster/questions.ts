/** What is asked before a write. Dialogs show their text as it is. */
import * as vscode from "vscode";
import type { ApplyPlan, ClusterTarget, ResourceName } from "../../../server/src/protocol";
import { abridge, describe, matches } from "./text";

const confirmedKey = "cluster.confirmedContexts";

export async function confirmErrors({ errors }: ApplyPlan): Promise<boolean> {
  if (errors.length === 0) return true;
  const count = errors.length > 1 ? `${errors.length} errors` : "an error";
  return ask(`This file has ${count}. Apply it anyway?`, abridge(errors), "Apply Anyway");
}

export function confirmContext(
  target: ClusterTarget,
  { resources }: ApplyPlan,
  memory: vscode.Memento,
): Promise<boolean> {
  const what = resources.map((resource) => `${describe(resource)} in ${resource.namespace}`);
  return confirmWrite(target, what, "Apply", memory);
}

/**
 * Asks before the first write to a context. A name that has come to mean another server counts as a new
 * context. `what` has a line for each thing to be written, and `verb` labels the button.
 */
export async function confirmWrite(
  { context, server }: ClusterTarget,
  what: readonly string[],
  verb: string,
  memory: vscode.Memento,
): Promise<boolean> {
  const confirmed = memory.get<Record<string, string>>(confirmedKey, {});
  const patterns = vscode.workspace.getConfiguration().get<string[]>("kubevela.cluster.alwaysConfirm", []);
  const always = patterns.some((pattern) => matches(pattern, context));
  if (!always && confirmed[context] === server) return true;

  const detail = [
    abridge(what),
    `The server is ${server}.${always ? "" : " You will not be asked again for this context."}`,
  ];
  const question = `${verb} ${verb === "Apply" ? "to" : "in"} the context "${context}"?`;
  if (!(await ask(question, detail.join("\n\n"), verb))) return false;
  await memory.update(confirmedKey, { ...confirmed, [context]: server });
  return true;
}

export function confirmTakeOver(resource: ResourceName, conflicts: string): Promise<boolean> {
  const effect =
    "Taking over makes the cluster match this file, and removes the fields that the file omits. " +
    "A tool that keeps the resource in sync may change it back.";
  const question = `${describe(resource)} was changed by another tool. Take it over?`;
  return ask(question, `${abridge(conflicts.split("\n"))}\n\n${effect}`, "Take Over");
}

async function ask(question: string, detail: string, yes: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, yes)) === yes;
}
