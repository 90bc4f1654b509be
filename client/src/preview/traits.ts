/** Steps through a component's traits: a diff of its objects before and after each. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ComponentChoice, PreviewStage } from "../../../server/src/protocol";
import { showInfo } from "../notify";
import { withoutIcons } from "../text";
import { parsePreviewUri, type PreviewAddress, previewUri } from "./address";
import { choicesIn, hasCursor, pick } from "./choices";
import { columnBeside, showDiff } from "./layout";

/** The right side of a diff. */
type TraitAddress = PreviewAddress & { stage: PreviewStage };

interface TraitTab {
  tab: vscode.Tab;
  address: TraitAddress;
}

/** `key` and `named` name an Application and its component. Without them, it starts at the component and the trait that have the cursor. */
export async function stepThroughTraits(
  client: LanguageClient,
  source: vscode.Uri,
  key?: string,
  named?: string,
): Promise<void> {
  const candidates = (await choicesIn(client, source)).flatMap(({ application, components }) =>
    components
      .map((each) => ({
        ...each,
        application,
        variants: each.variants.filter(({ traits }) => traits.length > 0),
      }))
      .filter(({ variants }) => variants.length > 0),
  );
  if (candidates.length === 0) showInfo("No component in this file has a trait.");
  const component =
    candidates.find(({ application, name, range }) =>
      named ? application === key && name === named : hasCursor(source, range),
    ) ??
    (await pick(candidates, "Choose a component", ({ name, application }) => ({
      label: withoutIcons(name),
      description: withoutIcons(application),
    })));
  if (component === undefined) return;
  const variant = await pick(
    component.variants,
    `Show ${component.name} in which placement?`,
    ({ placement = "", traits }) => ({
      label: withoutIcons(placement),
      description: withoutIcons(traits.join(", ")),
    }),
  );
  if (variant === undefined) return;

  const stage = {
    component: component.name,
    traits: named ? 1 : traitAtCursor(source, component, variant.traits),
  };
  await showStep(
    { source, view: "output", application: component.application, placement: variant.placement, stage },
    variant.traits,
  );
}

/** `shown` is the right side of the diff whose button was clicked. */
export async function moveToTrait(client: LanguageClient, shown: vscode.Uri, by: 1 | -1): Promise<void> {
  const tabs = traitTabs();
  const current =
    tabs.find(({ address }) => previewUri(address).toString() === shown.toString()) ??
    tabs.find(({ tab }) => tab.group.isActive) ??
    tabs[0];
  if (current === undefined) return;
  const { address, tab } = current;
  const traits = await traitsAt(client, address);
  const next = Math.min(address.stage.traits + by, traits.length);
  if (next >= 1 && next !== address.stage.traits) {
    await showStep(withTraits(address, next), traits, tab);
    await closeIfOpen(address);
  } else vscode.window.setStatusBarMessage(`This is the ${by > 0 ? "last" : "first"} trait.`, 3000);
}

/** Counted from 1 among `traits`, from which a policy may have removed some of those written. */
function traitAtCursor(source: vscode.Uri, { written }: ComponentChoice, traits: readonly string[]): number {
  const index = written.findIndex(({ range }) => hasCursor(source, range));
  const type = written[index]?.type;
  if (type === undefined) return 1;
  return (traits[index] === type ? index : Math.max(traits.indexOf(type), 0)) + 1;
}

async function showStep(
  address: TraitAddress,
  traits: readonly string[],
  replacing?: vscode.Tab,
): Promise<void> {
  const before = previewUri(withTraits(address, address.stage.traits - 1));
  await showDiff(
    before,
    previewUri(address),
    titleOf(address, traits),
    replacing?.group.viewColumn ?? columnBeside(address.source),
  );
}

/** A diff keeps the title that it opened with, so this leaves out the count of traits, which edits change. */
function titleOf({ stage, placement }: TraitAddress, traits: readonly string[]): string {
  const subject = placement === undefined ? stage.component : `${stage.component} on ${placement}`;
  return `${subject}, trait ${stage.traits}: ${traits[stage.traits - 1]}`;
}

function withTraits(address: TraitAddress, traits: number): TraitAddress {
  return { ...address, stage: { ...address.stage, traits } };
}

async function traitsAt(
  client: LanguageClient,
  { source, application, placement, stage }: TraitAddress,
): Promise<string[]> {
  const all = await choicesIn(client, source);
  const { components = [] } = all.find((each) => all.length === 1 || each.application === application) ?? {};
  const { variants = [] } = components.find(({ name }) => name === stage.component) ?? {};
  return (variants.find((each) => each.placement === placement) ?? variants[0])?.traits ?? [];
}

/** Those on show. */
function traitTabs(): TraitTab[] {
  return vscode.window.tabGroups.all.flatMap(({ activeTab: tab }) => {
    const address =
      tab?.input instanceof vscode.TabInputTextDiff ? parsePreviewUri(tab.input.modified) : undefined;
    return tab && address?.stage ? [{ tab, address: { ...address, stage: address.stage } }] : [];
  });
}

/** A tab in preview mode is replaced by the next one, but the user may have pinned it or turned that mode off. */
async function closeIfOpen(address: TraitAddress): Promise<void> {
  // Opening a tab renews the objects of the others, so this one is sought afresh.
  const uri = previewUri(address).toString();
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.toString() === uri);
  await vscode.window.tabGroups.close(tabs, true);
}
