import { isDeepStrictEqual } from "node:util";
import { compareWithLive, compareWithRevision } from "../../cluster/diff";
import { ClusterError, failureOf } from "../../cluster/failure";
import { isApplication, nameOf } from "../../cluster/resources";
import { listRevisions } from "../../cluster/revisions";
import type { Core } from "../../features/core";
import { diffOf } from "../../features/diff/text";
import { readManifests } from "../../features/manifests";
import {
  type ClusterDiff,
  type DiffParams,
  diffRequest,
  diffRevisionsRequest,
  type RevisionChoice,
} from "../../protocol";
import type { ClusterShell } from ".";

export function registerDiff(shell: ClusterShell): void {
  const { connection, revisions, workspace } = shell;

  async function diff(core: Core, { textDocument, target, revision }: DiffParams): Promise<ClusterDiff> {
    const file = workspace.file(textDocument.uri);
    const { value = [], problems = [] } = file ? await readManifests(core, file) : {};
    const chosen = value.filter(
      ({ resource }) =>
        !revision || isDeepStrictEqual(nameOf(resource, target.namespace), revision.application),
    );
    if (chosen[0] === undefined)
      throw new ClusterError(
        "refused",
        problems[0]?.message ?? "The file has errors, or nothing to compare.",
      );
    return diffOf(
      await (revision
        ? compareWithRevision(shell.connect(target), core, chosen[0], revision.name)
        : compareWithLive(shell.connect(target), core, chosen)),
    );
  }

  connection.onRequest(diffRequest, (params) =>
    revisions
      .onNewest((core) => diff(core, params))
      .catch((error: unknown) => ({ failure: failureOf(error) })),
  );

  connection.onRequest(diffRevisionsRequest, async ({ textDocument, target }) => {
    const file = workspace.file(textDocument.uri);
    const { value = [] } = file ? await revisions.onNewest((core) => readManifests(core, file)) : {};
    const choices: RevisionChoice[] = [];
    for (const application of value
      .map(({ resource }) => nameOf(resource, target.namespace))
      .filter(isApplication)) {
      // The diff meets the same failure and tells of it, unless it is only revisions that are forbidden.
      const kept = await listRevisions(shell.connect(target), application).catch(() => []);
      for (const { name, created, succeeded, current, publishVersion } of kept)
        choices.push({ application, name, created, succeeded, current, publishVersion });
    }
    return choices;
  });
}
