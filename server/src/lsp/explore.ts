import { CancellationTokenSource, ErrorCodes, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import type { Problem } from "../base/problem";
import { explore, summaryOf } from "../features/explore";
import { type Explorable, explorablesRequest, exploreRequest, type ExploreResult } from "../protocol";
import type { Definition, VelaFile } from "../vela/model";
import { rangeOf } from "../workspace/positions";
import { writeYaml } from "../yaml/write";
import { longWork } from "./long-work";
import type { Handlers } from "./shell";

interface Explored {
  readonly result: ExploreResult;
  readonly problems: readonly Problem[];
  readonly surroundings: readonly unknown[];
}

export const exploreHandlers: Handlers = (shell) => {
  const { connection, documents, workspace, diagnostics } = shell;
  /** An edit makes new definitions, and so drops what was found in the old. */
  const explored = new WeakMap<Definition, Explored>();
  const surroundings = (): unknown[] => [
    workspace.version,
    workspace.options,
    workspace.kinds,
    workspace.externalPackages,
  ];
  const foundIn = (definition: Definition): Explored | undefined => {
    const found = explored.get(definition);
    return found && surroundings().every((each, index) => each === found.surroundings[index])
      ? found
      : undefined;
  };
  diagnostics.addSource(({ definitions }) => definitions.flatMap((each) => foundIn(each)?.problems ?? []));

  const explorablesIn = (file: VelaFile | undefined, definitions = file?.definitions ?? []): Explorable[] =>
    definitions.map((each) => ({
      definition: each.name,
      anchor: rangeOf(file, each.location),
      result: foundIn(each)?.result,
    }));

  connection.onRequest(explorablesRequest, ({ textDocument: { uri } }) => {
    const file = workspace.file(uri);
    return explorablesIn(
      file,
      file?.definitions.filter(({ template }) => template),
    );
  });

  connection.onRequest(
    exploreRequest,
    async ({ textDocument: { uri }, definition: name, seed, workDoneToken }, token) => {
      if (seed !== undefined && !Number.isSafeInteger(seed))
        throw new ResponseError(ErrorCodes.InvalidParams, "The seed must be a whole number.");
      await workspace.ready;
      const file = workspace.file(uri);
      const definitions = file?.definitions.filter((each) => name === undefined || each.name === name) ?? [];
      const isOutdated = (): boolean => workspace.file(uri) !== file;
      const stop = new CancellationTokenSource();
      if (token.isCancellationRequested) stop.cancel();
      const listeners = [
        token.onCancellationRequested(() => stop.cancel()),
        documents.onDidChangeContent(() => isOutdated() && stop.cancel()),
      ];
      try {
        await longWork(
          shell,
          { title: "Exploring", token: stop.token, progressToken: workDoneToken },
          async (core, report) => {
            for (const [index, definition] of definitions.entries()) {
              const { value, problems } = await explore(core, definition, seed, (done, total) =>
                report(index + done / total, definitions.length, definition.name),
              );
              const failures = [...(value?.cases ?? [])].map(([{ location, code, message }, draft]) => ({
                range: rangeOf(file, location),
                code,
                message,
                case: { yaml: writeYaml(draft) },
              }));
              const summary = value
                ? summaryOf(definition.name, value)
                : `${definition.name} cannot be explored: ${problems[0]?.message}`;
              const result = {
                branches: value?.branches ?? 0,
                reached: value?.reached ?? 0,
                summary,
                failures,
              };
              explored.set(definition, { result, problems, surroundings: surroundings() });
            }
          },
        );
      } catch (error) {
        if (!isOutdated()) throw error;
      } finally {
        for (const listener of listeners) listener.dispose();
        diagnostics.refresh(uri);
      }
      if (isOutdated()) throw new ResponseError(LSPErrorCodes.ContentModified, "The text has changed.");
      return explorablesIn(file, definitions);
    },
  );
  return {};
};
