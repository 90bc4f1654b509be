/** Offers placements where an Application has several, and stepping where a component has traits. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ApplicationChoices } from "../../../server/src/protocol";
import { registerLenses } from "../code-lenses";
import type { FileContentsTracker } from "../contents";
import { choicesIn } from "./choices";

export function registerPreviewLenses(
  client: LanguageClient,
  contents: FileContentsTracker,
): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();

  function lensesOf(
    source: vscode.Uri,
    { application, anchor, placements, components }: ApplicationChoices,
  ): vscode.CodeLens[] {
    const lens = (
      range: typeof anchor,
      title: string,
      command: string,
      ...names: string[]
    ): vscode.CodeLens =>
      new vscode.CodeLens(client.protocol2CodeConverter.asRange(range), {
        title,
        command,
        arguments: [source, application, ...names],
      });
    const ofPlacements = [
      lens(anchor, `Preview one of ${placements.length} placements`, "kubevela.previewPlacement"),
      lens(anchor, "Compare", "kubevela.comparePlacements"),
    ];
    const ofTraits = components.flatMap(({ name, anchor, variants }) => {
      const most = Math.max(...variants.map(({ traits }) => traits.length));
      const title = most > 1 ? "Step through the traits" : "Show what the trait changes";
      return most > 0 ? [lens(anchor, title, "kubevela.stepThroughTraits", name)] : [];
    });
    return [...(placements.length > 1 ? ofPlacements : []), ...ofTraits];
  }

  async function provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    if (!contents.get(uri)?.applications) return [];
    return (await choicesIn(client, uri)).flatMap((each) => lensesOf(uri, each));
  }

  return vscode.Disposable.from(
    changed,
    contents.onDidChange(() => changed.fire()),
    registerLenses(["yaml", "json"], provideCodeLenses, changed.event),
  );
}
