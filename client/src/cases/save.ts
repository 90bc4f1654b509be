/** "Save as Case": gets a proposal from the server, asks for its name, and shows it in its file. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type CaseProposal,
  type ClusterTarget,
  type LiveUse,
  proposeCaseRequest,
  type ProposeCaseParams,
  proposeLiveCaseRequest,
  type Refusable,
} from "../../../server/src/protocol";
import type { FileContentsTracker } from "../contents";
import { editorOf } from "../editors";
import { showError, showProgress, showWarning } from "../notify";
import { parsePreviewUri, sourceOf } from "../preview/address";
import { pick } from "../preview/choices";
import { withoutIcons, withoutLinks } from "../text";
import { offersIn } from "./offers";
import type { CaseSwitch } from "./switch";
import { writeCase } from "./write";

/** What a caller may say in advance. */
type SaveOptions = Pick<ProposeCaseParams, "definition" | "position"> & { name?: string };

/** `file` is a definition, one of its previews, or an Application. */
export async function saveAsCase(
  client: LanguageClient,
  contents: FileContentsTracker,
  cases: CaseSwitch,
  file: vscode.Uri,
  options: SaveOptions,
): Promise<void> {
  const source = sourceOf(file);
  await vscode.workspace.openTextDocument(source);
  const textDocument = { uri: source.toString() };
  const cursor = editorOf(source)?.selection.active;
  const position = options.position ?? (cursor && { line: cursor.line, character: cursor.character });
  const { definitions } = await offersIn(client, source);
  const isInApplication = contents.get(source)?.applications && options.definition === undefined;
  if (definitions.length === 0 || (isInApplication && file === source))
    return saveCase(client, cases, { textDocument, position }, options.name);

  const chosen =
    definitions.find(({ definition }) => definition === options.definition) ??
    (await pick(definitions, "Save a case of which definition?", ({ definition }) => ({
      label: withoutIcons(definition),
    })));
  if (chosen === undefined) return;
  const input = { definition: chosen.definition, case: chosen.shown };
  const live = parsePreviewUri(file)?.view !== "output";
  await saveCase(client, cases, { textDocument, ...input, live }, options.name);
}

export async function saveCase(
  client: LanguageClient,
  cases: CaseSwitch,
  params: ProposeCaseParams,
  name?: string,
): Promise<void> {
  if (await save(client, client.sendRequest(proposeCaseRequest, params), name))
    await cases.endDraft(params.textDocument.uri, params.case);
}

export async function saveLiveCase(
  client: LanguageClient,
  target: ClusterTarget,
  use: LiveUse,
): Promise<void> {
  await save(client, client.sendRequest(proposeLiveCaseRequest, { target, use }));
}

async function save(
  client: LanguageClient,
  request: Promise<Refusable<CaseProposal>>,
  given?: string,
): Promise<boolean> {
  const { value: proposal, refusal } = await showProgress("Making the case", request);
  if (proposal === undefined) return refuse(refusal);
  const name = given ?? (await askName(proposal));
  if (name === undefined) return false;

  const file = vscode.Uri.parse(proposal.file);
  const { value: line, refusal: reason } = await writeCase(client, file, {
    definition: proposal.definition,
    kind: proposal.kind,
    name: name.trim(),
    case: proposal.case,
  });
  if (line === undefined) return refuse(`${vscode.workspace.asRelativePath(file)}: ${reason}`);
  const selection = new vscode.Range(line, 0, line, 0);
  // The previews, which have the other columns, stay in sight.
  const viewColumn = editorOf(file)?.viewColumn ?? vscode.ViewColumn.One;
  const editor = await vscode.window.showTextDocument(file, { selection, viewColumn, preview: false });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
  if (proposal.notes.length > 0) showWarning(proposal.notes.join(" "));
  return true;
}

function askName({ definition, file, name, taken }: CaseProposal): Thenable<string | undefined> {
  const path = vscode.workspace.asRelativePath(vscode.Uri.parse(file));
  return vscode.window.showInputBox({
    title: `Save as a Case of ${withoutIcons(definition)}`,
    prompt: withoutLinks(`Its name in ${withoutIcons(path)}.`),
    value: name,
    ignoreFocusOut: true,
    validateInput(text) {
      if (text.trim() === "") return "A case needs a name.";
      return taken.includes(text.trim()) ? "The file has a case of this name." : undefined;
    },
  });
}

function refuse(reason: string): false {
  showError(`The case was not saved. ${reason}`);
  return false;
}
