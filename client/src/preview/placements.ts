/** Shows what one cluster and namespace get, or how two of them differ. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ApplicationChoices, PlacementChoice } from "../../../server/src/protocol";
import { showInfo } from "../notify";
import { withoutIcons } from "../text";
import { type PreviewAddress, previewUri } from "./address";
import { choicesIn, hasCursor, pick } from "./choices";
import { columnBeside, showDiff, showPreview } from "./layout";

/** `key` names the Application. Without it, the one at the cursor is meant. */
export async function previewPlacement(
  client: LanguageClient,
  source: vscode.Uri,
  key?: string,
): Promise<void> {
  const application = await pickApplication(client, source, key, 1);
  const placement = application && (await pickPlacement(application.placements, "Choose a placement"));
  if (placement) await showPreview(addressOf(source, application, placement));
}

export async function comparePlacements(
  client: LanguageClient,
  source: vscode.Uri,
  key?: string,
): Promise<void> {
  const application = await pickApplication(client, source, key, 2);
  if (application === undefined) return;
  const { placements } = application;
  const left =
    placements.length === 2 ? placements[0] : await pickPlacement(placements, "Compare which placement?");
  const right =
    left &&
    (await pickPlacement(
      placements.filter((each) => each !== left),
      `Compare ${left.id} with which?`,
    ));
  if (right === undefined || left === undefined) return;
  const uriOf = (placement: PlacementChoice): vscode.Uri =>
    previewUri(addressOf(source, application, placement));
  await showDiff(
    uriOf(left),
    uriOf(right),
    `${application.application}: ${left.id} ↔ ${right.id}`,
    columnBeside(source),
  );
}

async function pickApplication(
  client: LanguageClient,
  source: vscode.Uri,
  key: string | undefined,
  least: number,
): Promise<ApplicationChoices | undefined> {
  const fitting = (await choicesIn(client, source)).filter(({ placements }) => placements.length >= least);
  if (fitting.length === 0) {
    const wanted = least > 1 ? "two placements to compare" : "a placement";
    showInfo(`No Application in this file has ${wanted}.`);
  }
  return (
    fitting.find(({ application, range }) =>
      key === undefined ? hasCursor(source, range) : application === key,
    ) ?? pick(fitting, "Choose an Application", ({ application }) => ({ label: withoutIcons(application) }))
  );
}

function pickPlacement(
  placements: readonly PlacementChoice[],
  question: string,
): Promise<PlacementChoice | undefined> {
  return pick(placements, question, ({ id, description, steps }) => ({
    label: withoutIcons(id),
    description: withoutIcons(steps.length > 0 ? `${description}, by ${steps.join(", ")}` : description),
  }));
}

function addressOf(
  source: vscode.Uri,
  { application }: ApplicationChoices,
  { id }: PlacementChoice,
): PreviewAddress {
  return { source, view: "output", application, placement: id };
}
