/** The commands that act on a live Application, or look into it. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ClusterDocument, LiveName, ResourceSummary } from "../../../server/src/protocol";
import { saveLiveCase } from "../cases/save";
import type { ClusterSession } from "../cluster/session";
import { type Subject, subjectOf, subjectOrPick } from "../cluster/subject";
import { needsTrust } from "../cluster/target";
import { registerFileCommand } from "../commands";
import type { FileContentsTracker } from "../contents";
import { showInfo } from "../notify";
import { sourceOf } from "../preview/address";
import { withoutIcons } from "../text";
import { LiveDocuments } from "./documents";
import { LiveStatus, pickUseIn } from "./live-status";
import { showLogs } from "./logs";
import { liveNameOf, paramsOf } from "./requests";
import { chooseRollback, showRevisions } from "./revisions";
import { Writes } from "./writes";

export function activateActions(
  context: vscode.ExtensionContext,
  client: LanguageClient,
  session: ClusterSession,
  contents: FileContentsTracker,
): void {
  const writes = new Writes(client, context.globalState);
  const documents = new LiveDocuments(client, session);
  const liveStatus = new LiveStatus(client, session);

  async function previewLiveStatus(argument: unknown): Promise<unknown> {
    const file = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
    const source = file && sourceOf(file);
    if (subjectOf(argument) || source === undefined || !contents.get(source)?.definitions)
      return onSubject((subject) => liveStatus.fromCluster(subject))(argument);
    const target = await session.choice.require();
    return target && liveStatus.fromDefinition(target, source);
  }

  const commands: Record<string, (argument: unknown) => unknown> = {
    "kubevela.suspendWorkflow": onSubject((subject) => writes.operate("suspend", subject)),
    "kubevela.resumeWorkflow": onSubject((subject) => writes.operate("resume", subject)),
    "kubevela.terminateWorkflow": onSubject((subject) => writes.operate("terminate", subject)),
    "kubevela.restartWorkflow": onSubject((subject) => writes.operate("restart", subject)),
    "kubevela.deleteApplication": onSubject((subject) => writes.delete(subject)),
    "kubevela.rollBack": onSubject((subject) => chooseRollback(client, writes, subject)),
    "kubevela.showRevisions": onSubject((subject) => showRevisions(client, writes, documents, subject)),
    "kubevela.showLogs": onSubject((subject) => showLogs(client, session, subject)),
    "kubevela.showStepOutputs": onSubject((subject) =>
      show(documents, subject, {
        type: "outputs",
        application: paramsOf(subject).application,
        step: subject.step?.name,
      }),
    ),
    "kubevela.openLiveObject": (argument) =>
      onSubject((subject) => openObject(documents, subject, subjectOf(argument) !== undefined))(argument),
    "kubevela.refreshLiveObject": () => documents.refresh(),
    "kubevela.showSecrets": () => documents.reveal(true),
    "kubevela.hideSecrets": () => documents.reveal(false),
    "kubevela.previewLiveStatus": previewLiveStatus,
    "kubevela.saveLiveCase": onSubject(async (subject) => {
      const use = await pickUseIn(subject, "Save as Case");
      if (use) await saveLiveCase(client, subject.target, use);
    }),
  };
  context.subscriptions.push(
    documents,
    liveStatus,
    registerFileCommand("kubevela.releaseLiveStatus", (file) =>
      Promise.resolve(liveStatus.release(sourceOf(file).toString())),
    ),
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, run)),
  );
}

/** Another extension or a key binding can pass a subject, so trust is checked here too. */
function onSubject(run: (subject: Subject) => unknown): (argument: unknown) => Promise<unknown> {
  return async (argument) => {
    if (!vscode.workspace.isTrusted) return showInfo(needsTrust);
    const subject = await subjectOrPick(argument);
    return subject && run(subject);
  };
}

async function show(documents: LiveDocuments, { target }: Subject, document: ClusterDocument): Promise<void> {
  await vscode.window.showTextDocument(documents.admit({ target, document }));
}

/** A click means its row's own object. From the Command Palette, any of the Application's can be chosen. */
async function openObject(documents: LiveDocuments, subject: Subject, isClick: boolean): Promise<void> {
  const { name, namespace, components, resources, oldRevisions } = subject.application;
  const application = {
    cluster: "local",
    apiVersion: "core.oam.dev/v1beta1",
    kind: "Application",
    namespace,
    name,
  };
  const within = (all: readonly ResourceSummary[]): LiveName[] =>
    all.flatMap((each) => [each, ...within(each.children)]);
  const items = [
    application,
    ...within([...components, { resources }, ...oldRevisions].flatMap((each) => each.resources)),
  ].map((object) => ({
    object,
    label: withoutIcons(`${object.kind} ${object.name}`),
    description: withoutIcons(`${object.cluster}/${object.namespace}`),
  }));
  const object = isClick
    ? (subject.resource ?? subject.component?.resources[0] ?? application)
    : (await vscode.window.showQuickPick(items, { title: `Objects of ${name}` }))?.object;
  if (object) await show(documents, subject, { type: "object", object: liveNameOf(object) });
}
