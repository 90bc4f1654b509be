/** Choosing, showing and comparing an Application's revisions. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type RevisionEntry, revisionHistoryRequest, type RevisionPart } from "../../../server/src/protocol";
import type { Subject } from "../cluster/subject";
import { showInfo } from "../notify";
import { withoutIcons } from "../text";
import type { LiveDocuments } from "./documents";
import { outcomeOf, paramsOf } from "./requests";
import type { Writes } from "./writes";

export async function showRevisions(
  client: LanguageClient,
  writes: Writes,
  documents: LiveDocuments,
  subject: Subject,
): Promise<void> {
  const all = await history(client, subject);
  const chosen = await pick(all, `Revisions of ${subject.application.name}`);
  if (chosen === undefined) return;
  const { target, application } = paramsOf(subject);
  const uriOf = ({ name }: RevisionEntry, part: RevisionPart): vscode.Uri =>
    documents.admit({ target, document: { type: "revision", application, revision: name, part } });
  const others = all.filter((each) => each !== chosen);

  const show = (part: RevisionPart): Thenable<unknown> => vscode.window.showTextDocument(uriOf(chosen, part));
  const compare = async (part: RevisionPart): Promise<void> => {
    const other = others.length === 1 ? others[0] : await pick(others, `Compare ${chosen.name} With`);
    if (other === undefined) return;
    const [older, newer] = all.indexOf(other) > all.indexOf(chosen) ? [other, chosen] : [chosen, other];
    const title = `${older.name} ↔ ${newer.name}${part === "objects" ? " (objects)" : ""}`;
    await vscode.commands.executeCommand("vscode.diff", uriOf(older, part), uriOf(newer, part), title);
  };
  const rival = others.length === 1 ? ` with ${withoutIcons(others[0]?.name ?? "")}` : " with…";
  const comparisons = [
    { label: `$(diff) Compare the Application${rival}`, run: () => compare("application") },
    { label: `$(diff) Compare the objects${rival}`, run: () => compare("objects") },
  ];
  const choices = [
    { label: "$(file-code) Show the Application", run: () => show("application") },
    { label: "$(files) Show the objects", run: () => show("objects") },
    ...(others.length > 0 ? comparisons : []),
    ...(canReturnTo(chosen, subject)
      ? [{ label: "$(discard) Roll back to it…", run: () => writes.rollBack(subject, chosen.name) }]
      : []),
  ];
  await (await vscode.window.showQuickPick(choices, { title: chosen.name }))?.run();
}

export async function chooseRollback(
  client: LanguageClient,
  writes: Writes,
  subject: Subject,
): Promise<void> {
  const { name } = subject.application;
  const all = await history(client, subject);
  const candidates = all.filter((each) => canReturnTo(each, subject));
  if (all.length > 0 && candidates.length === 0) return showInfo(`${name} has no other revision.`);
  const chosen = await pick(candidates, `Roll ${name} Back To`);
  if (chosen) await writes.rollBack(subject, chosen.name);
}

/** The current one too, if an edit since has not become a revision. */
function canReturnTo({ isCurrent }: RevisionEntry, { application }: Subject): boolean {
  return !isCurrent || application.undeployed !== undefined || application.revision === undefined;
}

async function history(client: LanguageClient, subject: Subject): Promise<RevisionEntry[]> {
  const all = await outcomeOf(
    "Reading revisions",
    client.sendRequest(revisionHistoryRequest, paramsOf(subject)),
  );
  if (all?.length === 0) showInfo(`${subject.application.name} has no revision yet.`);
  return all ?? [];
}

async function pick(revisions: readonly RevisionEntry[], title: string): Promise<RevisionEntry | undefined> {
  if (revisions.length === 0) return undefined;
  const items = revisions.map((revision) => {
    const { name, isCurrent, outcome, publishVersion, created } = revision;
    const facts = [
      isCurrent && "current",
      outcome,
      publishVersion && `published as ${publishVersion}`,
      created && new Date(created).toLocaleString(),
    ];
    return {
      revision,
      label: withoutIcons(name),
      description: withoutIcons(facts.filter(Boolean).join(" · ")),
    };
  });
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.revision;
}
