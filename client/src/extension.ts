import type * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { activateAuthoring } from "./authoring";
import { activateCases } from "./cases";
import { activateCluster } from "./cluster";
import { lensCommands } from "./code-lenses";
import { FileContentsTracker } from "./contents";
import { activateDefinitions } from "./definitions";
import { activateExample } from "./example";
import { activateExplore } from "./explore";
import { activateLiveSource, liveMiddleware } from "./live";
import { activateProvenance } from "./provenance";
import { activatePreviewParts, activatePreviews } from "./preview";
import { activateRulePages, rulePagesMiddleware } from "./rule-pages";
import { createClient, startWhenNeeded } from "./server";
import { activateStatus } from "./status";
import { activateTerraform } from "./terraform";
import { activateTesting, type Testing } from "./testing";
import { activateWorkflowGraph } from "./workflow";

let client: LanguageClient | undefined;

/** What the extension exports, for its tests. */
export interface Api {
  client: LanguageClient;
  testing: Testing;
}

export function activate(context: vscode.ExtensionContext): Api {
  client = createClient(context, { ...liveMiddleware, ...rulePagesMiddleware });
  const contents = new FileContentsTracker(client);
  context.subscriptions.push(contents, lensCommands);

  activatePreviews(context, client);
  activateProvenance(context, client);
  activatePreviewParts(context, client, contents);
  activateLiveSource(context, client, contents);
  activateCases(context, client, contents);
  activateAuthoring(context, client);
  activateExplore(context, client, contents);
  activateRulePages(context);
  activateTerraform(context, client);
  activateWorkflowGraph(context, client);
  activateCluster(context, client, contents);
  activateDefinitions(context, client, contents);
  activateExample(context);

  context.subscriptions.push(startWhenNeeded(client));
  activateStatus(context, client);
  return { client, testing: activateTesting(context, client) };
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
