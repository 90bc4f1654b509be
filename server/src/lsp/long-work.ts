/** Requests that take seconds: they run on the second worker, show progress, and can be cancelled. */
import {
  type CancellationToken,
  LSPErrorCodes,
  type ProgressToken,
  ResponseError,
  WorkDoneProgress,
  type WorkDoneProgressBegin,
  type WorkDoneProgressEnd,
  type WorkDoneProgressReport,
} from "vscode-languageserver";
import { Abandoned } from "../cue/engine/engine";
import { type Core, inBackground } from "../features/core";
import type { Shell } from "./shell";

export type Report = (done: number, total: number, message?: string) => void;

export interface LongRequest {
  readonly title: string;
  readonly token: CancellationToken;
  /** Where the client wants `$/progress`, if it does. */
  readonly progressToken?: ProgressToken;
}

export async function longWork<T>(
  { connection, revisions, workspace }: Shell,
  { title, token, progressToken }: LongRequest,
  work: (core: Core, report: Report) => Promise<T>,
): Promise<T> {
  const send = (value: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): void => {
    if (progressToken !== undefined)
      void connection.sendProgress(WorkDoneProgress.type, progressToken, value);
  };
  const cancelled = new AbortController();
  const listener = token.onCancellationRequested(() => cancelled.abort());
  send({ kind: "begin", title, cancellable: true });
  try {
    await workspace.ready;
    return await work(inBackground(revisions.core, cancelled.signal), (done, total, message) =>
      send({ kind: "report", percentage: Math.floor((100 * done) / Math.max(total, 1)), message }),
    );
  } catch (error) {
    throw error instanceof Abandoned
      ? new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled.")
      : error;
  } finally {
    listener.dispose();
    send({ kind: "end" });
  }
}
