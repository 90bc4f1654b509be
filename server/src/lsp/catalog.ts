/** The requests about the definitions at hand. */
import { messageOf } from "../base/problem";
import { listDefinitions } from "../features/catalog";
import { DefinitionCache } from "../host/definition-cache";
import { definitionsRequest, fetchChartRequest, setupRequest } from "../protocol";
import type { Handlers } from "./shell";

export const catalogHandlers: Handlers = (shell) => {
  const { connection, workspace } = shell;

  connection.onRequest(definitionsRequest, async ({ textDocument }) => {
    await workspace.ready;
    return listDefinitions(workspace, textDocument?.uri);
  });

  connection.onRequest(setupRequest, async ({ textDocument }) => {
    await workspace.ready;
    const { version, versionFrom } = workspace;
    return { version, versionFrom, sources: workspace.sourcesFor(textDocument.uri) };
  });

  connection.onRequest(fetchChartRequest, async ({ repository }) => {
    await workspace.ready;
    const { fetchChart } = await import("../host/fetch-chart");
    try {
      const { version, definitions } = await fetchChart(
        new DefinitionCache(),
        workspace.chartWish,
        repository,
      );
      workspace.rereadCache();
      shell.changed();
      return { version, definitions };
    } catch (error) {
      return { failure: messageOf(error) };
    }
  });

  return {};
};
