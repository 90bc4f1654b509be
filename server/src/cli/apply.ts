/** `vela-ls apply`: what the editor asks about, flags decide here. */
import { stat } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import type { ProblemCode } from "../base/codes";
import { applyEdits } from "../base/edit";
import { type Json, parseJson, stringAt, stringifyJson, withValueAt } from "../base/json";
import { hasErrors, messageOf, type Problem, problem, type Severity } from "../base/problem";
import { startOf, touches } from "../base/span";
import { applyAll } from "../cluster/apply";
import type { ClusterConnection } from "../cluster/connection";
import { hasRevisions } from "../cluster/definition-outcome";
import { ClusterError } from "../cluster/failure";
import { lagOf } from "../cluster/outdated";
import { isApplication, nameOf } from "../cluster/resources";
import { obstaclesToPublishing, type Publication, review, type Review } from "../cluster/review";
import { type Manifest, manifests } from "../features/manifests";
import { publishEdit } from "../features/publish-version";
import { problemsAfterApply } from "../features/refusals";
import { rewriteFile } from "../host/rewrite";
import { isObjectName } from "../kubernetes/name-syntax";
import type { AppliedResource, ApplyFailure, ApplyResult } from "../protocol";
import type { Resource, VelaFile } from "../vela/model";
import { type ClusterOptions, connectionFor } from "./cluster-target";
import { locateCulprit } from "./culprit";
import { describeSighting } from "./health-text";
import { nextStepsAt } from "./apply-next-steps";
import { missedDefinitions } from "./missed-definitions";
import { Output } from "./output";
import { printable } from "./printable";
import { openProject, type Project, type ProjectOptions } from "./project";
import { timeoutOf } from "./timeout";
import { UsageError } from "./usage-error";
import { type Ending, waitFor } from "./wait";

export interface ApplyOptions extends ClusterOptions, ProjectOptions {
  json?: boolean;
  wait?: boolean;
  timeout?: string;
  ignoreErrors?: boolean;
  takeOver?: boolean;
  withDefinitions?: string[];
  publish?: boolean;
}

/** What is printed for one resource. */
interface Line {
  readonly manifest?: Manifest;
  readonly problems: Problem[];
  applied?: AppliedResource;
  ending?: Ending;
}

const advice: Partial<Record<ApplyFailure["kind"], string>> = {
  conflict: "Give --take-over to make the cluster match this file.",
  swallowed: "Change it, or give --publish.",
};

/** Gives the exit code. */
export async function runApply(path: string, options: ApplyOptions, engineFolder: string): Promise<number> {
  const timeoutMs = timeoutOf(options.timeout);
  if (options.timeout !== undefined && !options.wait) throw new UsageError("--timeout needs --wait.");
  if (options.namespace !== undefined && !isObjectName(options.namespace))
    throw new UsageError(`${JSON.stringify(options.namespace)} is no valid namespace.`);
  const paths = [path, ...(options.withDefinitions ?? [])];
  const project = await openProject(paths, options, engineFolder);
  if (!(await stat(path)).isFile()) throw new UsageError(`apply takes one file, and ${path} is none.`);

  const [uri = ""] = project.roots;
  const output = new Output(project.workspace, "apply", options.json ?? false, [
    ...paths,
    ...(options.defs ?? []),
  ]);
  const file = project.workspace.file(uri);
  const unread = project.workspace.failuresWithin(uri);
  if (file === undefined && unread.length === 0) throw new UsageError(`${path} is no YAML or CUE file.`);
  const run = file && new Run(project, path, file, options);
  const lines = run ? await run.apply() : [{ problems: unread }];
  const print = ({ manifest, problems, applied, ending }: Line): void => {
    const name = manifest ? nameOf(manifest.resource, "").name : null;
    const value = options.json && applied ? { data: resultOf(applied, ending), text: "" } : undefined;
    output.report(manifest?.location.uri ?? uri, name, { value, problems });
  };

  if (!options.json) for (const { applied } of lines) if (applied) process.stdout.write(describe(applied));
  const isWhole = lines.every(({ applied }) => applied);
  if (options.wait && isWhole) await run?.wait(lines, timeoutMs);
  lines.forEach(print);
  return isWhole && !lines.some(({ problems }) => hasErrors(problems)) ? 0 : 1;
}

class Run {
  private connection?: ClusterConnection;

  constructor(
    private readonly project: Project,
    private readonly path: string,
    private file: VelaFile,
    private readonly options: ApplyOptions,
  ) {}

  async apply(): Promise<Line[]> {
    const { core } = this.project;
    const { value = [], problems } = await manifests(core, this.file);
    const own = value.map((each) => this.inNamespace(each));
    const start = startOf(this.file.source.uri);
    if (own.length === 0) {
      const nothing = problem("error", "not-applied", start, "The file holds nothing to apply.");
      return [{ problems: hasErrors(problems) ? [...problems] : [nothing] }];
    }
    try {
      return await this.applyTo((this.connection ??= await connectionFor(this.options)), own, problems);
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      return linesOf(own, [problem("error", "not-applied", own[0]?.location ?? start, error.message)]);
    }
  }

  private async applyTo(
    connection: ClusterConnection,
    own: readonly Manifest[],
    problems: readonly Problem[],
  ): Promise<Line[]> {
    const found = await review(connection, this.project.core, this.file, own, problems);
    const sent = [...found.definitions, ...own];
    const local = [
      ...missedDefinitions(this.project, own),
      ...found.definitions.flatMap((each) => each.problems),
      ...found.problems,
    ];
    const firstError = local.find(({ severity }) => severity === "error");
    if (firstError && !this.options.ignoreErrors) {
      const message =
        "Nothing was applied, because of errors. Give --ignore-errors to let the cluster judge.";
      const location = own[0]?.location ?? startOf(this.file.source.uri);
      return linesOf(sent, [...local, problem("info", "not-applied", location, message)]);
    }
    const tolerated = local.map((each): Problem =>
      each.severity === "error" ? { ...each, severity: "warning" } : each,
    );
    const publications = this.options.publish ? await publicationsFor(connection, sent, found) : [];
    let failure: ApplyFailure | undefined;
    if (publications.length > 0) {
      const obstacles = await obstaclesToPublishing(connection, sent, publications);
      failure = obstacles.find(({ kind }) => kind !== "conflict" || !this.options.takeOver);
      if (!failure && (await this.publish(publications))) return this.apply();
    }
    const result = failure ? { applied: [], failure } : await this.send(connection, sent, found);
    return this.withResult(connection, sent, linesOf(sent, tolerated), result);
  }

  async wait(lines: readonly Line[], timeoutMs: number): Promise<void> {
    const { connection, options } = this;
    const deadline = Date.now() + timeoutMs;
    const mayRecover = lines.some(({ applied }) => applied?.definition && applied.change !== "unchanged");
    const waits = lines.map(async (line) => {
      const { manifest, applied } = line;
      if (!connection || !manifest || !applied || !isApplication(applied.resource)) return;
      if (applied.outdated && !applied.outdated.isHeld) console.error(applied.outdated.message);
      let last = "";
      line.ending = await waitFor(connection, this.project.core.evaluator, manifest.resource, applied, {
        deadline,
        mayRecover,
        tell(sighting) {
          if (applied.outdated && sighting.summary?.revision === applied.outdated.revision) return;
          const text = describeSighting(sighting);
          if (text !== last && !options.json) process.stdout.write(`${text}\n`);
          last = text;
        },
      });
      const { failure, summary } = line.ending;
      if (failure)
        line.problems.push(problem("error", "not-healthy", locateCulprit(manifest, summary), failure));
    });
    await Promise.all(waits);
  }

  private send(
    connection: ClusterConnection,
    sent: readonly Manifest[],
    { inPlace }: Review,
  ): Promise<ApplyResult> {
    const resources = sent.map(({ resource }) => resource);
    const takeOver = this.options.takeOver
      ? resources.map((each) => nameOf(each, connection.target.namespace))
      : [];
    const patienceMs = this.options.wait ? Math.min(timeoutOf(this.options.timeout), 30_000) : 5000;
    return applyAll(connection, resources, { takeOver, inPlace, patienceMs });
  }

  private withResult(
    connection: ClusterConnection,
    sent: readonly Manifest[],
    lines: Line[],
    result: ApplyResult,
  ): Line[] {
    const { failure } = result;
    const culprit = sent.findIndex(
      ({ resource }, index) =>
        index >= result.applied.length &&
        isDeepStrictEqual(nameOf(resource, connection.target.namespace), failure?.resource),
    );
    return lines.map(({ manifest, problems }, index) => {
      const applied = result.applied[index];
      const refusals = problemsAfterApply(sent, index, result);
      const add = (severity: Severity, code: ProblemCode, message: string): void => {
        if (manifest) problems.push(problem(severity, code, manifest.location, message));
      };
      problems.push(...refusals);
      for (const warning of applied?.warnings ?? []) add("warning", "cluster-warning", warning);
      if (applied?.outdated && !this.options.wait)
        add("warning", "cluster-warning", applied.outdated.message);
      for (const warning of nextStepsAt(result, index, connection.target.context))
        add("warning", "cluster-warning", warning);
      if (applied?.definition?.state === "unknown")
        add(this.options.wait ? "error" : "warning", "not-healthy", applied.definition.message);
      if (failure && index === culprit && refusals.length === 0)
        add("error", "not-applied", [failure.message, advice[failure.kind] ?? []].flat().join(" "));
      else if (!applied && index !== culprit)
        add("info", "not-applied", "This was skipped, because of another failure.");
      return { manifest, problems, applied };
    });
  }

  /** Writes fresh versions into the file, or the next apply would go back to the old one. Says whether it did. */
  private async publish(publications: readonly Publication[]): Promise<boolean> {
    const { text, uri } = this.file.source;
    const edits = publications.flatMap(({ manifest: { node }, freshVersion, changed }) => {
      const edit = node && publishEdit(text, node, freshVersion);
      return edit ? { ...edit, cause: changed ? `, for the changed ${changed.join(", ")}` : "" } : [];
    });
    if (edits.length === 0) return false;
    const published = applyEdits(text, edits);
    await rewriteFile(uri, text, published).catch((error: unknown) => {
      throw new UsageError(`--publish cannot write ${this.path}. ${messageOf(error)}`);
    });
    this.file = this.project.workspace.open(uri, published, "yaml");
    for (const { text, cause } of edits)
      console.error(printable(`The publishVersion in ${this.path} is now ${text}${cause}.`));
    return true;
  }

  /** Without `-n` a definition would go to `vela-system`, where it serves everyone. A clash is refused, as by kubectl. */
  private inNamespace(manifest: Manifest): Manifest {
    const { namespace } = this.options;
    const { resource } = manifest;
    if (namespace === undefined) return manifest;
    const written = stringAt(resource, "metadata", "namespace");
    if (!written && hasRevisions(resource))
      return {
        ...manifest,
        resource: withValueAt(resource, ["metadata", "namespace"], namespace) as Resource,
      };
    const name = nameOf(resource, namespace);
    if (name.namespace !== namespace && isApplication(name))
      throw new UsageError(
        `The file puts ${name.name} in the namespace ${name.namespace}, not in ${namespace}.`,
      );
    return manifest;
  }
}

/** The Applications that need a new version: for their own edit, or for a change in what they use. */
async function publicationsFor(
  connection: ClusterConnection,
  sent: readonly Manifest[],
  { swallowed, inPlace }: Review,
): Promise<Publication[]> {
  const resources = sent.map(({ resource }) => resource);
  const publications: Publication[] = [];
  for (const manifest of sent) {
    const found =
      swallowed.find((each) => each.manifest === manifest) ??
      (await lagOf(connection, manifest.resource, inPlace, resources));
    if (found?.freshVersion) publications.push({ ...found, freshVersion: found.freshVersion, manifest });
  }
  return publications;
}

/** A problem goes to the resource in which it lies, or else to the last. */
function linesOf(sent: readonly Manifest[], problems: readonly Problem[]): Line[] {
  const ownerOf = ({ location: { uri, span } }: Problem): Manifest | undefined =>
    sent.find(
      ({ location, node }) => location.uri === uri && (!node || touches(node.location.span, span.start)),
    ) ?? sent.at(-1);
  return sent.map((manifest) => ({
    manifest,
    problems: problems.filter((each) => ownerOf(each) === manifest),
  }));
}

function resultOf({ resource, change, uid, generation, definition }: AppliedResource, ending?: Ending): Json {
  const waited = ending && { healthy: ending.failure === undefined, status: ending.summary };
  return parseJson(
    stringifyJson({
      ...resource,
      change,
      uid,
      generation,
      revision: definition?.revision ?? ending?.summary?.revision,
      ...waited,
    }),
  );
}

function describe({ resource: { kind, name, namespace }, change, definition }: AppliedResource): string {
  const revision = definition?.state === "ready" ? `, at revision ${definition.revision}` : "";
  return `${printable(`${kind} ${name} ${change} in ${namespace}${revision}.`)}\n`;
}
