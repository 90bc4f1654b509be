/** `vela-ls impact`. */
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { readCrds, readPackages, readVersion } from "../cluster/facts";
import { ClusterError } from "../cluster/failure";
import { impactOf } from "../features/impact";
import { BaselineError, comparisonsOf } from "../host/baseline";
import { uriOf } from "../host/disk";
import { GitError, readAtRevision, workTreeOf } from "../host/git";
import type { ImpactBaseline } from "../protocol";
import { readVelaFile } from "../vela/read";
import { isWithin, languageOf } from "../workspace/files";
import { type ClusterOptions, connectionFor } from "./cluster-target";
import { printImpact } from "./impact-output";
import { Output } from "./output";
import { printable } from "./printable";
import { openProject, type ProjectOptions } from "./project";
import { UsageError } from "./usage-error";

export interface ImpactOptions extends ProjectOptions, ClusterOptions {
  against: string;
  json?: boolean;
}

export async function runImpact(
  given: string,
  paths: readonly string[],
  options: ImpactOptions,
  engineFolder: string,
): Promise<number> {
  const baseline = baselineOf(options.against);
  const isDeleted = !isFile(given);
  if (isDeleted) await requireInGit(given, baseline);
  if (
    baseline.kind !== "cluster" &&
    (options.context ?? options.kubeconfig ?? options.namespace) !== undefined
  )
    throw new UsageError("--context, --kubeconfig and --namespace are for --against cluster.");
  const places = paths.length > 0 ? paths : [projectAround(given)];
  // Its users need its neighbours too.
  const defs = [...(options.defs ?? []), ...[path.dirname(given)].filter(existsSync)];
  const roots = isDeleted ? places : [given, ...places];
  const { core, workspace } = await openProject(roots, { ...options, defs }, engineFolder);
  const json = options.json ?? false;
  const output = new Output(workspace, "impact", json, [given, ...places, ...defs]);

  const uri = uriOf(given);
  const file = isDeleted ? readVelaFile(uri, "", languageOf(uri)) : workspace.file(uri);
  if (file === undefined || (!isDeleted && file.definitions.length === 0)) {
    const problems = [...workspace.failuresWithin(uri), ...(file?.problems ?? [])];
    if (problems.length === 0) throw new UsageError(`${given} has no definition.`);
    output.report(uri, null, { problems });
    return 1;
  }
  // An Application in there would go unnoticed.
  for (const failure of places.flatMap((place) => workspace.failuresWithin(uriOf(place))))
    output.mention(failure);

  try {
    const connection = baseline.kind === "cluster" ? await connectionFor(options) : undefined;
    if (connection) {
      const [version, crds, packages] = await Promise.all([
        readVersion(connection),
        readCrds(connection),
        readPackages(connection),
      ]);
      workspace.setCluster({ version, crds, packages });
    }
    const searched = [...places.map((place) => path.resolve(place)), ...(connection ? ["the cluster"] : [])];
    const comparisons = await comparisonsOf(core, file, baseline, connection);
    if (comparisons.length === 0) throw new UsageError(`${given} has no definition in ${options.against}.`);
    for (const comparison of comparisons)
      printImpact(output, { json, searched }, comparison, await impactOf(core, comparison));
    return output.finish();
  } catch (error) {
    if (error instanceof BaselineError) {
      const advice =
        baseline.kind === "git" ? " --against takes a git revision, a file, or the word cluster." : "";
      throw new UsageError(printable(error.message) + advice);
    }
    if (!(error instanceof ClusterError)) throw error;
    console.error(`vela-ls: ${printable(error.message)}`);
    return 1;
  }
}

/** Only git can tell a deleted file from a mistyped name. */
async function requireInGit(file: string, baseline: ImpactBaseline): Promise<void> {
  const missing = `There is no file ${file}.`;
  if (baseline.kind !== "git" || existsSync(file)) throw new UsageError(missing);
  const found = await readAtRevision(path.resolve(file), baseline.revision).catch((error: unknown) => {
    throw error instanceof GitError ? new UsageError(`${missing} ${printable(error.message)}`) : error;
  });
  // `REVISION:PATH` says nothing of this file.
  if (found === undefined || found.name === baseline.revision) throw new UsageError(missing);
}

function baselineOf(against: string): ImpactBaseline {
  if (against === "cluster") return { kind: "cluster" };
  return isFile(against) ? { kind: "file", uri: uriOf(against) } : { kind: "git", revision: against };
}

function isFile(place: string): boolean {
  try {
    return statSync(place).isFile();
  } catch {
    return false;
  }
}

/** A definition's users seldom lie in its own folder. */
function projectAround(file: string): string {
  const folder = path.dirname(path.resolve(file));
  const root = workTreeOf(folder) ?? (isWithin(uriOf("."), uriOf(folder)) ? "." : folder);
  return path.isAbsolute(file) ? path.resolve(root) : path.relative(".", root) || ".";
}
