/** Gathers what a comparison needs from git, the disk and the cluster, for both shells. */
import { URI } from "vscode-uri";
import { messageOf } from "../base/problem";
import type { ClusterConnection } from "../cluster/connection";
import { ClusterError } from "../cluster/failure";
import type { Core } from "../features/core";
import { type Change, type Comparison, counterpartIn, definitionOf } from "../features/impact";
import { usersByHeir } from "../features/impact/heirs";
import { type Candidate, candidatesIn } from "../features/impact/users";
import type { ImpactBaseline } from "../protocol";
import type { Definition, VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { languageOf } from "../workspace/files";
import { shortPath } from "../workspace/roots";
import { ClusterSide } from "../cluster/impact";
import { disk } from "./disk";
import { GitError, readAtRevision } from "./git";

/** What was named cannot be compared with. */
export class BaselineError extends Error {}

/** One for each definition that the file has or had. With a `connection`, the cluster's Applications are candidates too. */
export async function comparisonsOf(
  core: Core,
  file: VelaFile,
  baseline: ImpactBaseline,
  connection?: ClusterConnection,
  signal?: AbortSignal,
): Promise<Comparison[]> {
  const other = await otherText(core, file, baseline);
  const against = labelOf(baseline, connection);
  const comparisons: Comparison[] = [];
  for (const { versions, own, isLocal } of await versionsIn(core, file, other, baseline)) {
    const local = { ...versions, against, candidates: own };
    if (connection === undefined || isLocal) {
      comparisons.push(local);
      continue;
    }
    try {
      const { after } = versions;
      const cluster = await ClusterSide.of(connection, core, after ?? definitionOf(versions));
      const change =
        after && baseline.kind === "cluster" ? { before: await cluster.version(), after } : versions;
      const { candidates, notes } = await cluster.candidates(signal);
      comparisons.push({
        ...change,
        against,
        candidates: [...(await cluster.complete(own)), ...candidates],
        notes,
      });
    } catch (error) {
      if (!(error instanceof ClusterError) || baseline.kind === "cluster") throw error;
      comparisons.push({ ...local, notes: [`The cluster's Applications are left out. ${error.message}`] });
    }
  }
  return comparisons;
}

interface Subject {
  readonly versions: Change;
  /** The project's Applications that it may concern. */
  readonly own: readonly Candidate[];
  /** The cluster's Applications get another heir. */
  readonly isLocal?: boolean;
}

async function versionsIn(
  core: Core,
  file: VelaFile,
  other: VelaFile | undefined,
  baseline: ImpactBaseline,
): Promise<Subject[]> {
  const { uri } = file.source;
  const all = candidatesIn(core.environment);
  const changes = file.definitions.map((after): Subject => ({
    versions: { before: other && counterpartIn(other, file, after), after },
    own: all,
  }));
  // What else another file holds was never a part of this one.
  const isOtherFile = baseline.kind === "file" && disk.canonical(baseline.uri) !== disk.canonical(uri);
  if (other === undefined || isOtherFile) return changes;
  const removed = other.definitions.filter(
    (each) => !changes.some(({ versions }) => versions.before === each),
  );
  for (const before of removed) {
    const answers = new Map<Definition, Promise<boolean>>();
    const heirs = await usersByHeir(core.environment, all, { definition: before, uri }, (namesake) => {
      const answer = answers.get(namesake) ?? wasThereBefore(core, namesake, other, baseline);
      answers.set(namesake, answer);
      return answer;
    });
    const nearest = core.environment.find(before.kind, before.name, uri);
    const [ofCluster] = heirs.has(nearest) ? [nearest] : heirs.keys();
    for (const [after, own] of heirs)
      changes.push({ versions: { before, after, removedFrom: uri }, own, isLocal: after !== ofCluster });
  }
  return changes;
}

/** Whether a namesake of a definition in `other` stood in the project beside it. Only git can tell that it did not. */
async function wasThereBefore(
  core: Core,
  namesake: Definition,
  other: VelaFile,
  baseline: ImpactBaseline,
): Promise<boolean> {
  const home = core.environment.file(namesake.location.uri);
  if (home === undefined || core.environment.sourceOf(namesake).kind !== "workspace") return false;
  if (baseline.kind !== "git") return true;
  const earlier = await otherText(core, home, baseline).catch((error: unknown) => {
    // It may lie in no repository.
    if (error instanceof BaselineError) return home;
    throw error;
  });
  // Git follows a file that was moved.
  if (earlier === undefined || earlier.source.text === other.source.text) return false;
  return earlier.definitions.some(({ kind, name }) => kind === namesake.kind && name === namesake.name);
}

function labelOf(baseline: ImpactBaseline, connection: ClusterConnection | undefined): string {
  if (baseline.kind === "git") return baseline.revision;
  if (baseline.kind === "file") return shortPath(baseline.uri);
  if (connection === undefined) throw new BaselineError("No cluster is chosen.");
  return `the cluster ${connection.target.context}`;
}

async function otherText(
  { environment }: Core,
  file: VelaFile,
  baseline: ImpactBaseline,
): Promise<VelaFile | undefined> {
  if (baseline.kind === "cluster") return undefined;
  if (baseline.kind === "git") {
    const { scheme, fsPath } = URI.parse(file.source.uri);
    if (scheme !== "file") throw new BaselineError("Git has only files that have been saved.");
    const found = await readAtRevision(fsPath, baseline.revision).catch((error: unknown) => {
      throw error instanceof GitError ? new BaselineError(error.message) : error;
    });
    return found && readVelaFile(`git:${encodeURIComponent(found.name)}`, found.text, languageOf(found.name));
  }

  const { uri } = baseline;
  const read = (): Promise<string> =>
    disk.read(uri).catch((error: unknown) => {
      throw new BaselineError(`${shortPath(uri)} cannot be read. ${messageOf(error)}`);
    });
  // Against its own file, unsaved text is compared with what is saved.
  const known = disk.canonical(uri) === disk.canonical(file.source.uri) ? undefined : environment.file(uri);
  // A copy such as `web.cue.orig` does not tell its language.
  const language = /\.(cue|ya?ml|json)$/i.test(uri) ? languageOf(uri) : file.language;
  const other = known ?? readVelaFile(uri, await read(), language);
  if (!file.definitions.some((each) => counterpartIn(other, file, each)))
    throw new BaselineError(
      `${shortPath(uri)} has no version of ${file.definitions.map(({ name }) => name).join(" or ")}.`,
    );
  return other;
}
