/** What is asked before a write. Dialogs show their text as it is. */
import * as vscode from "vscode";
import type {
  ApplyReview,
  ClusterTarget,
  OfferedDefinition,
  RemedyEditParams,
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
): Promise<Agreement | undefined> {
  return askConsent(target, resources.map(placed), "Apply", memory);
}

/** Asks before the first write to a context. `what` has a line for each thing to be written, and `verb` labels the button. */
export async function confirmWrite(
  target: ClusterTarget,
  what: readonly string[],
  verb: string,
  memory: vscode.Memento,
): Promise<boolean> {
  const agreement = await askConsent(target, what, verb, memory);
  await agreement?.consent?.remember();
  return agreement !== undefined;
}

/** The caller remembers the consent, since a later question may still be cancelled. */
interface Agreement {
  readonly consent?: Consent;
}

async function askConsent(
  target: ClusterTarget,
  what: readonly string[],
  verb: string,
  memory: vscode.Memento,
): Promise<Agreement | undefined> {
  const consent = consentNeeded(target, memory);
  const agrees =
    !consent || (await ask(consent.question(verb), `${abridge(what)}\n\n${consent.terms}`, verb));
  return agrees ? { consent } : undefined;
}

interface Consent {
  question(verb: string): string;
  readonly terms: string;
  remember(): Thenable<void>;
}

/** Nothing if the context may be written to unasked. A name that has come to mean another server counts as a new context. */
function consentNeeded({ context, server }: ClusterTarget, memory: vscode.Memento): Consent | undefined {
  const confirmed = memory.get<Record<string, string>>(confirmedKey, {});
  const patterns = vscode.workspace.getConfiguration().get<string[]>("kubevela.cluster.alwaysConfirm", []);
  const always = patterns.some((pattern) => matches(pattern, context));
  if (!always && confirmed[context] === server) return undefined;
  return {
    question: (verb) => `${verb} ${verb === "Apply" ? "to" : "in"} the context "${context}"?`,
    terms: `The server is ${server}.${always ? "" : " You will not be asked again for this context."}`,
    remember: () => memory.update(confirmedKey, { ...confirmed, [context]: server }),
  };
}

/** Gives the definitions to apply first, or nothing if the user cancels. It also does the job of `confirmContext`. */
export async function chooseDefinitions(
  target: ClusterTarget,
  { definitions: offered, resources }: ApplyReview,
  memory: vscode.Memento,
): Promise<(Agreement & { definitions: readonly OfferedDefinition[] }) | undefined> {
  const { context } = target;
  const lines = offered.map(
    ({ resource, state }) => `${placed(resource)}: ${state === "absent" ? "new" : "changed"}`,
  );
  const [count, them] =
    offered.length > 1 ? [`${offered.length} definitions`, "them"] : ["a definition", "it"];
  const areNew = offered.every(({ state }) => state === "absent");
  const isAnyNew = offered.some(({ state }) => state === "absent");
  const how = areNew ? "missing from" : isAnyNew ? "missing or different in" : "different in";
  const fact = `This file uses ${count} that ${offered.length > 1 ? "are" : "is"} ${how} "${context}"`;
  const list = abridge(lines, 12) + (areNew ? "" : `\n\nOther Applications may use ${them} too.`);

  const consent = consentNeeded(target, memory);
  const [question, ...detail] = consent
    ? [consent.question("Apply"), abridge(resources.map(placed)), `${fact}:\n${list}`, consent.terms]
    : [`${fact}. Apply ${them} first?`, list];
  const [all, fileOnly] = ["Apply Definitions First", "Apply Only This File"];
  const answer = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail: detail.join("\n\n") },
    all,
    fileOnly,
  );
  if (answer === undefined) return undefined;
  return { definitions: answer === all ? offered : [], consent };
}

function placed(resource: ResourceName): string {
  return `${describe(resource)} in ${resource.namespace}`;
}

export async function choosePublishing({
  resource,
  message,
  freshVersion,
  isReused,
  isUnusable,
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
    ...(edit ? [publish] : []),
    ...(isUnusable ? [] : [store]),
  );
  return answer === undefined ? undefined : answer === publish ? "publish" : "store";
}

/** `value` is what the annotation becomes in `file`. */
export function confirmRemedy(
  { target, application, remedy }: RemedyEditParams,
  value: string,
  { name: file, isDirty }: { name: string; isDirty: boolean },
): Promise<boolean> {
  const question = `Deploy the Application ${application.name} again in the context "${target.context}"?`;
  const annotation = `app.oam.dev/${remedy === "publish" ? "publishVersion" : "autoUpdate"}: "${value}"`;
  const unsaved = isDirty ? `${file} has unsaved edits, and they are applied too.\n\n` : "";
  const effect = `${unsaved}This writes ${annotation} into ${file}, and applies all of that file. The workflow runs from the start.`;
  if (remedy === "publish") return ask(question, effect, `Publish as ${value}`);
  const later = "From then on, every change of its definitions deploys it again, whoever makes it.";
  return ask(question, `${effect}\n\n${later}`, "Turn On autoUpdate");
}

export async function chooseTakeOver(
  resource: ResourceName,
  conflicts: string,
  hasDiff: boolean,
): Promise<"takeOver" | "diff" | undefined> {
  const effect =
    "Taking over makes the cluster match this file, and removes the fields that the file omits. " +
    "A tool that keeps the resource in sync may change it back.";
  const question = `${describe(resource)} was changed by another tool. Take it over?`;
  const [takeOver, diff] = ["Take Over", "Show Diff"];
  const answer = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail: `${abridge(conflicts.split("\n"))}\n\n${effect}` },
    takeOver,
    ...(hasDiff ? [diff] : []),
  );
  return answer === undefined ? undefined : answer === takeOver ? "takeOver" : "diff";
}

async function ask(question: string, detail: string, yes: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, yes)) === yes;
}
