/** Inlay hints, dimmed branches and status lenses: the preview, drawn into its source. */
import { setTimeout as sleep } from "node:timers/promises";
import type { CodeLens, InlayHint, Range, TextDocumentIdentifier } from "vscode-languageserver";
import { type Span, touches } from "../base/span";
import type { Core } from "../features/core";
import { LiveSource } from "../features/live";
import { previewStatusCommand, skippedBranchesRequest } from "../protocol";
import type { VelaFile } from "../vela/model";
import { rangeOf } from "../workspace/positions";
import type { Handlers } from "./shell";

/** Previews and diagnostics share the engine, so they go first, and steady typing starts nothing here. */
const pauseMilliseconds = 250;

export const liveHandlers: Handlers = (shell) => {
  const { connection, documents, workspace, revisions } = shell;
  const live = new LiveSource();
  const cases = shell.chosenCases;
  let pause: Promise<void> = Promise.resolve();

  /** `work` gets the newest text, which may be newer than the request. */
  function afterPause<T>(
    { uri }: TextDocumentIdentifier,
    work: (core: Core, file: VelaFile, range: (span: Span) => Range) => Promise<T>,
  ): Promise<T | null> {
    return revisions.onNewest(async (core) => {
      await pause;
      const file = documents.get(uri) && workspace.file(uri);
      return file ? work(core, file, (span) => rangeOf(file, { uri, span })) : null;
    });
  }

  connection.languages.inlayHint.on(({ textDocument, range: wanted }) =>
    afterPause(textDocument, async (core, file, range) => {
      const { hints } = await live.annotations(core, file, cases.of(file));
      const lines = { start: wanted.start.line, end: wanted.end.line };
      return hints
        .map(({ span, label, tooltip }): InlayHint => ({
          position: range(span).end,
          label,
          tooltip,
          paddingLeft: true,
        }))
        .filter(({ position }) => touches(lines, position.line));
    }),
  );

  connection.onRequest(skippedBranchesRequest, ({ textDocument }) =>
    afterPause(textDocument, async (core, file, range) => {
      const version = documents.get(textDocument.uri)?.version ?? 0;
      return { version, ranges: (await live.annotations(core, file, cases.of(file))).skipped.map(range) };
    }),
  );

  connection.onCodeLens(({ textDocument }) =>
    afterPause(textDocument, async (core, file, range) =>
      (await live.lenses(core, file, cases.of(file))).map(({ span, title }): CodeLens => ({
        range: range(span),
        command: { title, command: previewStatusCommand, arguments: [textDocument.uri] },
      })),
    ),
  );

  shell.onChanged(() => {
    const mine = (pause = sleep(pauseMilliseconds));
    void mine.then(() => pause === mine && refresh());
  });

  function refresh(): void {
    const { inlayHint, codeLens } = shell.client.workspace ?? {};
    if (inlayHint?.refreshSupport) void connection.languages.inlayHint.refresh();
    if (codeLens?.refreshSupport) void connection.sendRequest("workspace/codeLens/refresh");
  }

  documents.onDidClose(({ document }) => live.forget(document.uri));
  return { inlayHintProvider: true, codeLensProvider: {} };
};
