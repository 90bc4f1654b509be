/** The items of the Testing view: a file, and under it its cases. */
import path from "node:path";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { TestCase, TestFile, TestTarget } from "../../../server/src/protocol";
import { withoutIcons } from "../text";

export class TestTree {
  private readonly cases = new WeakMap<vscode.TestItem, TestCase>();
  /** What each item that can be run depended on when it was last listed. */
  private readonly stamps = new WeakMap<vscode.TestItem, string | undefined>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly client: LanguageClient,
  ) {}

  /** Items are kept, and so are their results. Gives those that are new, or whose result may now differ. */
  update(files: readonly TestFile[]): vscode.TestItem[] {
    const changed: vscode.TestItem[] = [];
    const stamp = (item: vscode.TestItem, value: string | undefined): void => {
      if (this.stamps.get(item) !== value) changed.push(item);
      this.stamps.set(item, value);
    };
    const nameOf = (address: string): string => path.posix.basename(address);
    const names = files.map(({ uri }) => nameOf(uri));
    const items = files.map(({ uri: name, error, cases }) => {
      const uri = this.client.protocol2CodeConverter.asUri(name);
      // Not a description, which a screen reader is given in place of the label.
      const hasNamesake = names.indexOf(nameOf(name)) !== names.lastIndexOf(nameOf(name));
      const label = hasNamesake ? vscode.workspace.asRelativePath(uri) : nameOf(uri.path);
      const file = this.itemIn(this.controller.items, uri.toString(), label, uri);
      file.error = error;
      stamp(file, error);
      const children = cases.map((each, index) => {
        const item = this.itemIn(file.children, each.id, each.name, uri);
        item.range = this.client.protocol2CodeConverter.asRange(each.range);
        this.cases.set(item, each);
        item.sortText = String(index).padStart(6, "0");
        stamp(item, each.stamp);
        return item;
      });
      file.children.replace(children);
      return file;
    });
    this.controller.items.replace(items);
    return changed;
  }

  caseOf(item: vscode.TestItem): TestCase | undefined {
    return this.cases.get(item);
  }

  stampOf(item: vscode.TestItem): string | undefined {
    return this.stamps.get(item);
  }

  /** What a request asks to run: its cases, and its broken files. */
  selected({ include, exclude = [] }: Pick<vscode.TestRunRequest, "include" | "exclude">): vscode.TestItem[] {
    // A continuous run outlives items, as when a case's name is changed and changed back.
    const [included, excluded] = [include?.map(keyOf), exclude.map(keyOf)];
    const isAmong = (keys: string[], item: vscode.TestItem): boolean =>
      keys.includes(keyOf(item)) || (item.parent !== undefined && isAmong(keys, item.parent));
    return itemsOf(this.controller.items)
      .flatMap((file) => [...(file.error === undefined ? [] : [file]), ...itemsOf(file.children)])
      .filter((item) => (!included || isAmong(included, item)) && !isAmong(excluded, item));
  }

  private itemIn(
    collection: vscode.TestItemCollection,
    id: string,
    name: string,
    uri: vscode.Uri,
  ): vscode.TestItem {
    const item = collection.get(id) ?? this.controller.createTestItem(id, name, uri);
    item.label = withoutIcons(name);
    return item;
  }
}

export function targetOf(item: vscode.TestItem): TestTarget {
  return { uri: String(item.uri), id: item.id === String(item.uri) ? undefined : item.id };
}

function keyOf(item: vscode.TestItem): string {
  return JSON.stringify(targetOf(item));
}

function itemsOf(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}
