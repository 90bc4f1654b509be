import assert from "node:assert/strict";
import * as vscode from "vscode";
import { discardEverything, eventually, open, rangeOf, replace } from "./editing";

const traits = `greeting: welcome
      traits:
        - type: paused
        - type: paused # again`;
const policies = `greeting: welcome
  policies:
    - {name: test, type: topology, properties: {namespace: test}}
    - {name: prod, type: topology, properties: {namespace: prod}}`;

suite("placements and traits", () => {
  teardown(discardEverything);

  test("stepping starts at the cursor, stays in one tab, and follows edits", async () => {
    const source = await withLenses(traits, ["Step through the traits"]);
    const { start } = rangeOf(source, "# again");
    vscode.window.activeTextEditor!.selection = new vscode.Selection(start, start);
    await vscode.commands.executeCommand("kubevela.stepThroughTraits");
    await diffShows("door, trait 2: paused", /paused: true/, /paused: true/);

    await vscode.commands.executeCommand("workbench.action.keepEditor");
    await vscode.commands.executeCommand("kubevela.previousTrait");
    await diffShows("door, trait 1: paused", /so far: none/, /paused: true/);
    await replace(source, "welcome", "hello");
    await diffShows("door, trait 1: paused", /hello/, /hello/);
    assert.equal(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).length, 2);
  });

  test("two placements are compared, and follow an unsaved definition", async () => {
    await withLenses(policies, ["Preview one of 2 placements", "Compare"]);
    const definition = await vscode.workspace.openTextDocument(
      vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0].uri, "greeter.cue"),
    );
    await vscode.commands.executeCommand("kubevela.comparePlacements");
    await diffShows("lobby: local/test ↔ local/prod", /namespace: test/, /namespace: prod/);
    await replace(definition, "*2 | int", "*7 | int");
    await diffShows("lobby: local/test ↔ local/prod", /replicas: 7/, /replicas: 7/);
  });
});

async function withLenses(addition: string, titles: string[]) {
  const source = await open("app.yaml");
  await replace(source, "greeting: welcome", addition);
  await eventually(async () => {
    const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>(
      "vscode.executeCodeLensProvider",
      source.uri,
    );
    const ours = lenses.filter(({ command }) => /placements|Compare|trait/.test(command?.title ?? ""));
    assert.deepEqual(
      ours.map(({ command }) => command?.title),
      titles,
    );
  });
  return source;
}

function diffShows(title: string, left: RegExp, right: RegExp) {
  return eventually(async () => {
    const { label, input } = vscode.window.tabGroups.activeTabGroup.activeTab!;
    assert.equal(label, title);
    assert.ok(input instanceof vscode.TabInputTextDiff);
    assert.match((await vscode.workspace.openTextDocument(input.original)).getText(), left);
    assert.match((await vscode.workspace.openTextDocument(input.modified)).getText(), right);
  });
}
