/** The test controller: its profiles, its runs, and what follows an edit. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { TestFile, TestResult } from "../../../server/src/protocol";
import { detailsOf } from "./coverage";
import { runTests } from "./run";
import { TestTree } from "./tree";

export class Explorer implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("kubevela.cases", "KubeVela Cases");
  readonly tree: TestTree;
  readonly profiles: Record<"run" | "coverage", vscode.TestRunProfile>;
  /** The newest result of each item. */
  readonly results = new WeakMap<vscode.TestItem, TestResult>();
  private readonly changed = new vscode.EventEmitter<vscode.TestItem[]>();

  constructor(
    private readonly client: LanguageClient,
    private readonly discover: () => Promise<void>,
  ) {
    this.tree = new TestTree(this.controller, client);
    this.controller.refreshHandler = discover;
    this.profiles = {
      run: this.createProfile("Run", vscode.TestRunProfileKind.Run),
      coverage: this.createProfile("Run with Coverage", vscode.TestRunProfileKind.Coverage),
    };
    this.profiles.run.supportsContinuousRun = true;
    this.profiles.coverage.loadDetailedCoverage = (_, file) => Promise.resolve(detailsOf(file));
  }

  show(files: readonly TestFile[]): void {
    const changed = this.tree.update(files);
    if (changed.length === 0) return;
    // Marking a file would mark all its cases.
    this.controller.invalidateTestResults(changed.filter((item) => item.children.size === 0));
    this.changed.fire(changed);
  }

  /** Runs items without taking the focus. */
  async rerun(items: vscode.TestItem[], token?: vscode.CancellationToken): Promise<void> {
    const isContinuous = token !== undefined;
    await this.run(new vscode.TestRunRequest(items, [], this.profiles.run, isContinuous, true), items, token);
  }

  dispose(): void {
    this.controller.dispose();
    this.changed.dispose();
  }

  private createProfile(label: string, kind: vscode.TestRunProfileKind): vscode.TestRunProfile {
    const handle = async (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> => {
      // The tree may lag behind the last keystroke.
      await this.discover();
      if (request.continuous) this.runContinuously(request, token);
      else await this.run(request, this.tree.selected(request), token);
    };
    return this.controller.createRunProfile(label, kind, handle, true);
  }

  /** One run at a time: what changes meanwhile waits for the next. */
  private runContinuously(request: vscode.TestRunRequest, token: vscode.CancellationToken): void {
    const waiting = new Set<vscode.TestItem>();
    let queue = Promise.resolve();
    const enqueue = (items: vscode.TestItem[]): void => {
      for (const item of items) waiting.add(item);
      queue = queue.then(async () => {
        const due = this.tree.selected(request).filter((item) => waiting.has(item));
        waiting.clear();
        if (due.length > 0 && !token.isCancellationRequested) await this.rerun(due, token);
      });
    };
    const listener = this.changed.event(enqueue);
    token.onCancellationRequested(() => void listener.dispose());
    enqueue(this.tree.selected(request).filter((item) => !this.isCurrent(item)));
  }

  private async run(
    request: vscode.TestRunRequest,
    items: vscode.TestItem[],
    token?: vscode.CancellationToken,
  ): Promise<void> {
    const run = this.controller.createTestRun(request);
    await runTests(this.client, run, {
      items,
      token,
      coverage: request.profile?.kind === vscode.TestRunProfileKind.Coverage,
      onResult: (item, result) => this.results.set(item, result),
    });
    // An edit during the run came before these results, and so did not mark them.
    const outdated = items.filter((item) => item.parent && this.results.has(item) && !this.isCurrent(item));
    if (outdated.length > 0) this.controller.invalidateTestResults(outdated);
  }

  private isCurrent(item: vscode.TestItem): boolean {
    return this.results.get(item)?.stamp === this.tree.stampOf(item);
  }
}
