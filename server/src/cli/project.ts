/** Reads the files that a command is given, and the definitions at hand for them. */
import { statSync } from "node:fs";
import type { Core } from "../features/core";
import { parseLevel } from "../features/levels";
import { findConfigurations } from "../host/configurations";
import { createCore } from "../host/core";
import { uriOf } from "../host/disk";
import type { Environment } from "../vela/environment";
import { parseVersion } from "../vela/version";
import type { Roots } from "../workspace/roots";
import type { Workspace } from "../workspace/workspace";
import { postponeOptimising } from "./optimiser";
import { UsageError } from "./usage-error";

export interface ProjectOptions {
  defs?: string[];
  kubevelaVersion?: string;
  rule?: string[];
}

export interface Project {
  readonly core: Core;
  readonly workspace: Workspace;
  /** The URI of each path. */
  readonly roots: readonly string[];
  /** Reads more. What was given before still wins. */
  widen(more: Partial<Pick<Roots, "folders" | "definitionPaths">>): Promise<void>;
}

export async function openProject(
  paths: readonly string[],
  options: ProjectOptions,
  engineFolder: string,
): Promise<Project> {
  const { defs = [] } = options;
  const missing = [...paths, ...defs].find(isMissing);
  if (missing === "-" && process.platform !== "win32")
    throw new UsageError("There is no file -. To read a pipe, name /dev/stdin.");
  if (missing !== undefined) throw new UsageError(`There is no file or folder ${missing}.`);

  postponeOptimising();
  const { core, workspace } = createCore(engineFolder);
  workspace.setOptions(optionsOf(options));
  const roots = paths.map(uriOf);
  const { configurations } = await (roots.length > 0
    ? findConfigurations(roots, { nested: true, pipes: paths.filter(isPipe).map(uriOf) })
    : findConfigurations([uriOf(".")]));
  let all: Roots = { folders: roots, definitionPaths: defs.map(uriOf), configurations };
  await workspace.setRoots(all);
  const widen: Project["widen"] = ({ folders = [], definitionPaths = [] }) => {
    all = {
      configurations,
      folders: [...all.folders, ...folders],
      definitionPaths: [...all.definitionPaths, ...definitionPaths],
    };
    return workspace.setRoots(all);
  };
  return { core, workspace, roots, widen };
}

/** What is there but cannot be reached, such as a loop of links, gets its own diagnostic. */
function isMissing(path: string): boolean {
  try {
    statSync(path);
    return false;
  } catch (error) {
    return !["ELOOP", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "");
  }
}

function isPipe(path: string): boolean {
  try {
    const info = statSync(path);
    return info.isFIFO() || info.isSocket() || /^\/dev\/(stdin|fd\/\d+)$/.test(path);
  } catch {
    return false;
  }
}

function optionsOf({ kubevelaVersion, rule = [] }: ProjectOptions): Environment["options"] {
  const version = parseVersion(kubevelaVersion);
  if (kubevelaVersion !== undefined && version === undefined)
    throw new UsageError("--kubevela-version takes a release such as 1.10.");
  const severities = rule.map((text) => {
    const parsed = parseLevel(text);
    if (typeof parsed === "string") throw new UsageError(`--rule ${text}: ${parsed}`);
    return [parsed.code, parsed.level] as const;
  });
  return { version, severities: Object.fromEntries(severities) };
}
