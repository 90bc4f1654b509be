/** Which case a file's previews show. The choice outlives a reload of the window, as their tabs do. */
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import {
  type CaseChoice,
  type CaseInput,
  chooseCaseRequest,
  type DefinitionCases,
} from "../../../server/src/protocol";
import { showInfo } from "../notify";
import { parsePreviewUri, previewUri } from "../preview/address";
import { pick } from "../preview/choices";
import { chosenCases } from "../preview/chosen-cases";
import { isVisible, showPreview } from "../preview/layout";
import { withoutIcons } from "../text";
import { offersIn, saveAsCaseCommand } from "./offers";

const storageKey = "kubevela.chosenCases";

interface Item extends vscode.QuickPickItem {
  run(): Thenable<unknown>;
}

export class CaseSwitch implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly client: LanguageClient,
    private readonly storage: vscode.Memento,
  ) {
    for (const [uri, input] of storage.get<[string, CaseInput][]>(storageKey, []))
      chosenCases.set(uri, input);
    const onRestart = client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) return;
      // A server that stops at once is told again when it is back.
      for (const uri of chosenCases.keys()) this.tellServer(uri).catch(() => {});
    });
    const onSave = vscode.workspace.onDidSaveTextDocument(
      ({ uri }) => void this.keepNames(uri).catch(() => {}),
    );
    const onClose = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      const open = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).flatMap(previewedIn);
      for (const uri of closed.flatMap(previewedIn))
        if (!open.includes(uri)) this.endDraft(uri, chosenCases.get(uri)?.case).catch(() => {});
    });
    this.subscription = vscode.Disposable.from(onRestart, onSave, onClose);
  }

  /** `named` is one of the file's definitions. */
  async ask(source: vscode.Uri, named?: string): Promise<void> {
    await vscode.workspace.openTextDocument(source);
    const { definitions } = await offersIn(this.client, source);
    if (definitions.length === 0) showInfo("Only a definition has cases.");
    const chosen =
      definitions.find(({ definition }) => definition === named) ??
      (await pick(definitions, "Choose a definition", ({ definition }) => ({
        label: withoutIcons(definition),
      })));
    if (chosen === undefined) return;
    const placeHolder = `Preview ${chosen.definition} with which case?`;
    await (await vscode.window.showQuickPick(this.itemsFor(source, chosen), { placeHolder }))?.run();
  }

  /** Opens the output, unless a preview that follows the case is in sight. */
  async show(source: vscode.Uri, input: CaseInput): Promise<void> {
    await this.choose(source.toString(), input);
    if (!(["output", "status"] as const).some((view) => isVisible(previewUri({ source, view }))))
      await showPreview({ source, view: "output" });
  }

  /** Returns to the sample, if `choice` is a draft and on show. */
  async endDraft(uri: string, choice: CaseChoice | undefined): Promise<void> {
    if (choice && "yaml" in choice && isDeepStrictEqual(choice, chosenCases.get(uri)?.case))
      await this.choose(uri, {});
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private itemsFor(source: vscode.Uri, { definition, cases, shown }: DefinitionCases): Item[] {
    const item = (label: string, description: string, choice?: CaseChoice): Item => ({
      label: `$(${isDeepStrictEqual(choice, shown) ? "check" : "blank"}) ${withoutIcons(label)}`,
      description: withoutIcons(description),
      run: () => this.show(source, { definition, case: choice }),
    });
    const save: Item = {
      label: "$(add) Save the preview as a case…",
      run: () => vscode.commands.executeCommand(saveAsCaseCommand, source, { definition }),
    };
    return [
      item("The sample", "made from the parameters"),
      ...(shown && "yaml" in shown ? [item("The draft", "not saved", shown)] : []),
      ...cases.map((each) =>
        item(each.name, vscode.workspace.asRelativePath(vscode.Uri.parse(each.uri)), each),
      ),
      save,
    ];
  }

  /** The server follows a case that is being renamed, but would not know the old name after a restart. */
  private async keepNames(saved: vscode.Uri): Promise<void> {
    for (const [uri, input] of [...chosenCases]) {
      if (!(input.case && "uri" in input.case && input.case.uri === saved.toString())) continue;
      const { definitions } = await offersIn(this.client, vscode.Uri.parse(uri));
      const shown = definitions.find((each) => each.shown)?.shown;
      if (shown && chosenCases.get(uri) === input && !isDeepStrictEqual(shown, input.case))
        await this.choose(uri, { ...input, case: shown });
    }
  }

  private async choose(uri: string, input: CaseInput): Promise<void> {
    if (input.case) chosenCases.set(uri, input);
    else chosenCases.delete(uri);
    await this.storage.update(storageKey, [...chosenCases]);
    await this.tellServer(uri);
  }

  /** It then announces that the previews have changed. */
  private tellServer(uri: string): Promise<void> {
    return this.client.sendRequest(chooseCaseRequest, { textDocument: { uri }, ...chosenCases.get(uri) });
  }
}

/** The file whose case a tab shows, if it shows one. */
function previewedIn({ input }: vscode.Tab): string[] {
  const address = input instanceof vscode.TabInputText ? parsePreviewUri(input.uri) : undefined;
  return address && address.view !== "schema" ? [address.source.toString()] : [];
}
