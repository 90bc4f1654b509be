/** One run: the server's results, drawn as they arrive. */
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { runTestsRequest, testProgress, type TestResult } from "../../../server/src/protocol";
import { fileCoverageOf } from "./coverage";
import { messagesOf } from "./messages";
import { targetOf } from "./tree";

export interface RunOptions {
  readonly items: readonly vscode.TestItem[];
  readonly coverage: boolean;
  /** Stops the run, as its own button does. */
  readonly token?: vscode.CancellationToken;
  onResult(item: vscode.TestItem, result: TestResult): void;
}

/** Ends `run`, and never rejects. */
export async function runTests(
  client: LanguageClient,
  run: vscode.TestRun,
  options: RunOptions,
): Promise<void> {
  const { items, coverage } = options;
  // Results come in the order of the targets.
  const waiting = [...items];
  const startNext = (): void => waiting[0] && run.started(waiting[0]);
  function draw(result: TestResult): void {
    const item = waiting.shift();
    if (item === undefined) return;
    const { state, milliseconds } = result;
    if (state === "skipped") run.skipped(item);
    else if (state === "passed") run.passed(item, milliseconds);
    else run[state](item, messagesOf(client, result), milliseconds);
    run.appendOutput(outputOf(item, result), undefined, item);
    options.onResult(item, result);
    startNext();
  }

  const stop = new vscode.CancellationTokenSource();
  const partialResultToken = randomUUID();
  const listeners = vscode.Disposable.from(
    stop,
    client.onProgress(testProgress, partialResultToken, draw),
    ...[run.token, options.token ?? run.token].map((each) =>
      each.onCancellationRequested(() => stop.cancel()),
    ),
  );
  try {
    for (const item of items) run.enqueued(item);
    startNext();
    const params = { targets: items.map(targetOf), coverage, partialResultToken };
    const report = await client.sendRequest(runTestsRequest, params, stop.token);
    for (const file of report.coverage) run.addCoverage(fileCoverageOf(client, file));
  } catch (error) {
    const message = new vscode.TestMessage(`The language server failed. ${String(error)}`);
    for (const item of waiting) {
      if (stop.token.isCancellationRequested) run.skipped(item);
      else run.errored(item, message);
    }
  } finally {
    listeners.dispose();
    run.end();
  }
}

/** The output is a terminal's, so users' text loses its control characters. */
function outputOf(item: vscode.TestItem, { state, messages }: TestResult): string {
  const name = [item.parent?.label, item.label].filter(Boolean).join(" › ");
  const lines = messages.flatMap(({ text }) => text.split("\n")).map((line) => `        ${line}`);
  return [`${state.padEnd(7)} ${name}`, ...lines]
    .map((line) => `${line.replace(/\p{Cc}/gu, " ")}\r\n`)
    .join("");
}
