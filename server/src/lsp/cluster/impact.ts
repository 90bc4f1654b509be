import { realpath } from "node:fs/promises";
import type { Location as LspLocation } from "vscode-languageserver";
import { URI } from "vscode-uri";
import type { Outcome, Problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { ClusterError } from "../../cluster/failure";
import { Abandoned } from "../../cue/engine/engine";
import { type Comparison, definitionOf, type Impact, impactOf } from "../../features/impact";
import { candidatesIn, usersAmong } from "../../features/impact/users";
import { describeObject } from "../../features/impact/wording";
import { BaselineError, comparisonsOf } from "../../host/baseline";
import { workTreeOf } from "../../host/git";
import {
  type DefinitionImpact,
  definitionUsersRequest,
  type ImpactReason,
  impactRequest,
  isInWorkTreeRequest,
} from "../../protocol";
import { factsOf, locateType } from "../../vela/application/spec";
import type { VelaFile } from "../../vela/model";
import { rangeOf } from "../../workspace/positions";
import { longWork } from "../long-work";
import type { ClusterShell } from ".";

export function registerImpact(shell: ClusterShell): void {
  const { connection, workspace } = shell;

  connection.onRequest(definitionUsersRequest, async ({ textDocument }) => {
    await workspace.ready;
    const candidates = candidatesIn(workspace);
    return (workspace.file(textDocument.uri)?.definitions ?? []).map((definition) => {
      const users = usersAmong(candidates, { before: definition, after: definition });
      // Several Applications may share a Workflow, and with it a step.
      const types = new Set(users.flatMap(({ uses }) => uses.map(({ entry }) => locateType(entry))));
      return {
        name: definition.name,
        range: rangeOf(workspace.file(textDocument.uri), definition.location),
        applications: users.length,
        locations: [...types].map((each) => ({
          uri: each.uri,
          range: rangeOf(workspace.file(each.uri), each),
        })),
      };
    });
  });

  connection.onRequest(isInWorkTreeRequest, async ({ textDocument }) => {
    const { scheme, fsPath } = URI.parse(textDocument.uri);
    // A link is compared where it leads.
    return scheme === "file" && workTreeOf(await realpath(fsPath).catch(() => fsPath)) !== undefined;
  });

  connection.onRequest(impactRequest, ({ textDocument, against, target, workDoneToken }, token) =>
    longWork(shell, { title: "Impact", token, progressToken: workDoneToken }, async (core, report) => {
      const file = workspace.file(textDocument.uri);
      if (!file?.definitions.length) return { failure: "The file has no definition." };
      // Positions are in the texts that were compared, whatever is typed meanwhile.
      const files = new Map([...workspace.files(), file].map((each) => [each.source.uri, each]));
      const cancelled = new AbortController();
      token.onCancellationRequested(() => cancelled.abort());
      try {
        const definitions: DefinitionImpact[] = [];
        const cluster = target && shell.connect(target);
        for (const comparison of await comparisonsOf(core, file, against, cluster, cancelled.signal))
          definitions.push(shown(files, comparison, await impactOf(core, comparison, report)));
        return { definitions };
      } catch (error) {
        if (token.isCancellationRequested) throw new Abandoned();
        if (error instanceof BaselineError || error instanceof ClusterError)
          return { failure: error.message };
        throw error;
      }
    }),
  );
}

function shown(
  files: ReadonlyMap<string, VelaFile>,
  comparison: Comparison,
  { value, problems }: Outcome<Impact>,
): DefinitionImpact {
  const definition = definitionOf(comparison);
  const placeOf = (location: Location): LspLocation => ({
    uri: location.uri,
    range: rangeOf(files.get(location.uri), location),
  });
  const inFile = (location: Location | undefined): LspLocation | undefined =>
    location && files.has(location.uri) ? placeOf(location) : undefined;
  const reasonsOf = (found: readonly Problem[], notes: readonly string[]): ImpactReason[] => [
    ...found.map(({ severity, message, location }) => ({ severity, message, location: inFile(location) })),
    ...notes.map((message) => ({ severity: "info" as const, message })),
  ];
  return {
    name: definition.name,
    location: placeOf(definition.location),
    against: comparison.against,
    reasons: reasonsOf(problems, value?.notes ?? []),
    parameters: (value?.parameters ?? []).map((each) => ({ ...each, location: inFile(each.location) })),
    applications: (value?.effects ?? []).map(
      ({ user: { application }, verdict, problems, objects, notes, diff }) => ({
        name: application.name,
        namespace: factsOf(application).namespace,
        location: inFile(application.location),
        verdict,
        reasons: reasonsOf(problems, [...objects.map(describeObject), ...notes]),
        diff,
      }),
    ),
  };
}
