/** What is asked before a write. Dialogs show their text as it is. */
import * as vscode from "vscode";
import type {
  ClusterTarget,
  OfferedDefinition,
  ResourceName,
  SwallowedEdit,
} from "../../../server/src/protocol";
import { abridge, describe, matches } from "./text";

const confirmedKey = "cluster.confirmedContexts";

export async function confirmErrors(errors: readonly string[], subject = "This file"): Promise<boolean> {
  if (errors.length === 0) return true;
  const count = errors.length > 1 ? `${errors.length} errors` : "an error";
  return ask(`${subject} has ${count}. Apply it anyway?`, abridge(errors), "Apply Anyway");
}

export function confirmContext(
  target: ClusterTarget,
  resources: readonly ResourceName[],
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

/** Gives those to apply first, or nothing if the user cancels. */
export async function chooseDefinitions(
  context: string,
  offered: readonly OfferedDefinition[],
): Promise<readonly OfferedDefinition[] | undefined> {
  if (offered.length === 0) return [];
  const lines = offered.map(
    ({ resource, state }) =>
      `${describe(resource)} in ${resource.namespace}: ${state === "absent" ? "new" : "changed"}`,
  );
  const [count, them] =
    offered.length > 1 ? [`${offered.length} definitions`, "them"] : ["a definition", "it"];
  const areNew = offered.every(({ state }) => state === "absent");
  const fact = areNew ? `"${context}" does not have yet` : `"${context}" lacks or has in another version`;
  const caution = areNew ? "" : `\n\nOther Applications may use ${them} too.`;
  const answer = await vscode.window.showWarningMessage(
    `This file uses ${count} that ${fact}. Apply ${them} first?`,
    { modal: true, detail: abridge(lines, 12) + caution },
    "Apply Definitions First",
    "Only This File",
  );
  return answer && (answer === "Only This File" ? [] : offered);
}

export async function choosePublishing({
  resource,
  message,
  freshVersion,
  isReused,
  edit,
}: SwallowedEdit): Promise<"publish" | "store" | undefined> {
  const [publish, store] = [
    `Publish as ${freshVersion}`,
    isReused ? "Apply Anyway" : "Store Without Deploying",
  ];
  const effect = edit
    ? "Publishing writes the new value into the file."
    : "Change that value in the file to deploy it.";
  const answer = await vscode.window.showWarningMessage(
    `${describe(resource)} needs a new publishVersion.`,
    { modal: true, detail: `${message}\n\n${effect}` },
    ...(edit ? [publish, store] : [store]),
  );
  return answer === undefined ? undefined : answer === publish ? "publish" : "store";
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
