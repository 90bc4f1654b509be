/** Runs one command over the files that its paths name. */
import { availableParallelism } from "node:os";
import { pMapIterable } from "p-map";
import { MappedText } from "../base/mapped-text";
import { hasErrors, messageOf, type Outcome, type Problem, problem } from "../base/problem";
import { lineAt } from "../base/span";
import { guarded } from "../cue/engine/evaluator";
import { type Core, inBackground, type Item, itemsOf } from "../features/core";
import { looseProblems } from "../features/loose-problems";
import type { Answer } from "../features/text";
import { disk, uriOf } from "../host/disk";
import type { VelaFile } from "../vela/model";
import type { Workspace } from "../workspace/workspace";
import type { YamlMap } from "../yaml/node";
import { readYaml } from "../yaml/read";
import { type FormatChoice, formatOf, reporterFor } from "./formats";
import { Output } from "./output";
import { printable } from "./printable";
import { openProject, type ProjectOptions } from "./project";
import { UsageError } from "./usage-error";

export type CommandName = "check" | "schema" | "render" | "status" | "convert";

export interface Options extends ProjectOptions, FormatChoice {
  properties?: string;
  context?: string;
  placements?: boolean;
  fetchRemote?: boolean;
}

interface Run {
  readonly name: CommandName;
  readonly core: Core;
  readonly isJson: boolean;
  readonly fetchRemote: boolean;
  readonly byPlacement: boolean;
  readonly properties?: YamlMap;
  readonly context?: YamlMap;
}

/** Gives the exit code. */
export async function runCommand(
  name: CommandName,
  paths: readonly string[],
  options: Options,
  engineFolder: string,
): Promise<number> {
  const { defs = [], fetchRemote = false } = options;
  const format = formatOf(options);
  const project = await openProject(paths, options, engineFolder);
  const { core, workspace, roots } = project;
  if (name === "check") await (await import("./test/select")).reachDefinitions(project);
  const properties = await readMap(options.properties, workspace);
  const run: Run = {
    name,
    core,
    isJson: format === "json",
    fetchRemote,
    byPlacement: options.placements ?? false,
    properties,
    context: await readMap(options.context, workspace),
  };
  const files = [...new Set(roots.flatMap((root) => workspace.filesWithin(root)))];
  const hasApplications = files.some((file) => file.applications.length > 0);
  if (properties && hasApplications && files.every((file) => file.definitions.length === 0)) {
    throw new UsageError("--properties is for a definition. An Application has its own.");
  }
  const given = [...paths, ...defs, options.properties ?? []].flat();
  const output = new Output(workspace, name, run.isJson, given, await reporterFor(format, workspace));

  for (const { source, problems } of workspace.configurations.map(({ file }) => file)) {
    if (name === "check" && problems.length > 0) output.report(source.uri, null, { problems });
    else for (const each of problems) output.mention(each);
  }
  output.reportUnreadable(roots);
  for (const failure of defs.flatMap((path) => workspace.failuresWithin(uriOf(path))))
    output.mention(failure);
  // A Policy or Workflow is named beside an Application so that it is found.
  const isAskedAbout = (file: VelaFile): boolean =>
    roots.includes(file.source.uri) &&
    !(hasApplications && file.referables.length > 0 && itemsOf(file).length === 0);
  const runs = [run, ...(takesSecondEngine(run, files) ? [{ ...run, core: inBackground(core) }] : [])];
  const reports = pMapIterable(
    files,
    (file, index) => runOnFile(runs[index % runs.length] ?? run, file, isAskedAbout(file)),
    { concurrency: runs.length, backpressure: 20 },
  );
  // A schema does not say whose it is, and a heading on stdout would break the JSON.
  const hasHeadings =
    name === "schema" &&
    !run.isJson &&
    files.flatMap((file) => itemsFor(run, file, isAskedAbout(file))).length > 1;
  for await (const ofFile of reports) {
    for (const [uri, item, outcome] of ofFile) {
      if (hasHeadings && outcome.value) console.error(printable(`${item} in ${output.nameOf(uri)}:`));
      output.report(uri, item, outcome);
    }
  }
  return output.finish();
}

/** On one core each would take twice as long, against the same deadline. Two fetches of one module would collide. */
function takesSecondEngine({ fetchRemote }: Run, files: readonly VelaFile[]): boolean {
  return files.length >= 30 && availableParallelism() > 1 && !fetchRemote;
}

type Report = Parameters<Output["report"]>;

async function runOnFile(run: Run, file: VelaFile, isNamed: boolean): Promise<Report[]> {
  const { uri } = file.source;
  const reports: Report[] = [];
  const items = itemsFor(run, file, isNamed);
  const findLoose =
    run.name === "check" ? (await import("../features/diagnostics")).diagnoseRest : looseProblems;
  const loose = await findLoose(run.core, file);
  const isAddonCode =
    run.name === "check" &&
    items.length === 0 &&
    file.language === "cue" &&
    run.core.environment.addonOf(file.source.uri) !== undefined;
  if (
    loose.length > 0 ||
    isAddonCode ||
    (run.name === "check" && items.length === 0 && (file.referables.length > 0 || file.suites))
  )
    reports.push([uri, null, { problems: loose }]);
  else if (items.length === 0 && isNamed) reports.push([uri, null, { problems: [nothingToDo(run, file)] }]);
  for (const item of items)
    reports.push([uri, item.name, await guarded(item.location, () => runOnItem(run, file, item))]);
  return reports;
}

/** A schema or status of an Application is given only when its file is named, and holds no definition. */
function itemsFor({ name, context, byPlacement }: Run, file: VelaFile, isNamed: boolean): readonly Item[] {
  if (byPlacement) return file.applications;
  if (name === "check" || name === "render") return itemsOf(file);
  const takesApplications = isNamed && name !== "convert" && context === undefined;
  return file.definitions.length === 0 && takesApplications ? file.applications : file.definitions;
}

function nothingToDo({ name, context, byPlacement }: Run, file: VelaFile): Problem {
  const other = byPlacement ? "Application" : "definition or Application";
  const wanted = name === "convert" || context ? "definition" : other;
  const hint = file.suites
    ? " Run its cases with vela-ls test."
    : file.language === "cue" && !byPlacement
      ? ' A definition has a field with a type such as "component", and a template.'
      : "";
  const location = file.source.locate({ start: 0, end: 0 });
  return problem(
    name === "check" ? "info" : "error",
    "nothing-found",
    location,
    `This file has no KubeVela ${wanted}.${hint}`,
  );
}

/** Each command loads only its own feature. */
async function runOnItem(
  { name, core, isJson, fetchRemote, byPlacement, properties, context }: Run,
  file: VelaFile,
  item: Item,
): Promise<Outcome<Answer>> {
  if (name === "check") {
    const { diagnoseItem } = await import("../features/diagnostics");
    return { problems: await diagnoseItem(core, file, item) };
  }
  if (byPlacement && item.type === "application") {
    const { placements } = await import("../features/placements");
    return whole(await placements(core, item));
  }
  if (name === "render") {
    const { render } = await import("../features/render");
    return whole(await render(core, item, properties, isJson));
  }
  if (name === "schema") return schemaOf(core, item, fetchRemote);
  if (name === "convert" && item.type === "definition") {
    const { convert } = await import("../features/convert");
    return convert(core, item);
  }
  const { status, statusInContext } = await import("../features/status");
  if (item.type === "application") return whole(await status(core, item));
  return context ? statusInContext(core, item, context.value, properties) : status(core, item, properties);
}

async function schemaOf(core: Core, item: Item, fetchRemote: boolean): Promise<Outcome<Answer>> {
  const { fetchRemoteModule, schema } = await import("../features/schema");
  if (item.type === "application") return whole(await schema(core, item));
  const failures = fetchRemote ? (await fetchRemoteModule(core, item)).problems : [];
  const { value, problems } = await schema(core, item);
  return {
    value,
    problems: [
      ...failures,
      ...problems.filter(({ code }) => failures.length === 0 || code !== "remote-module"),
    ],
  };
}

/** A pipe must not get half an Application. So here a definition that is not at hand is an error. */
function whole(outcome: Outcome<Answer>): Outcome<Answer> {
  if (!outcome.value?.partial) return outcome;
  return {
    problems: outcome.problems.map((each) =>
      each.code === "missing-built-ins" ? { ...each, severity: "error" } : each,
    ),
  };
}

/** The workspace keeps the text too, so that a diagnostic can quote it. */
async function readMap(path: string | undefined, workspace: Workspace): Promise<YamlMap | undefined> {
  if (path === undefined) return undefined;
  const uri = uriOf(path);
  const text = await disk.read(uri).catch((error: unknown) => {
    throw new UsageError(`${path}: ${messageOf(error)}`);
  });
  const source = MappedText.ofFile(uri, text);
  const [document, ...others] = readYaml(source).filter(
    ({ root, problems }) => (root && root.value !== null) || hasErrors(problems),
  );
  const error = document?.problems.find(({ severity }) => severity === "error");
  if (error)
    throw new UsageError(`${path}, line ${lineAt(text, error.location.span.start) + 1}: ${error.message}`);
  const root = document?.root ?? {
    kind: "map",
    value: {},
    entries: [],
    location: source.locate({ start: 0, end: 0 }),
  };
  if (root.kind !== "map" || others.length > 0)
    throw new UsageError(`${path} must hold one map, as YAML or JSON.`);
  if (workspace.file(uri) === undefined) workspace.open(uri, text, "yaml");
  return root;
}
