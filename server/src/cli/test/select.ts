/** Which cases a path means. People name one half of a pair, and expect the other to be found beside it. */
import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { URI } from "vscode-uri";
import { typesOf } from "../../features/parameters/types";
import { uriOf } from "../../host/disk";
import { definitionOf } from "../../vela/cases/lookup";
import { casesFolder, isCaseFile, type Suite } from "../../vela/cases/model";
import { sitesOfCase } from "../../vela/cases/sites";
import type { VelaFile } from "../../vela/model";
import type { Workspace } from "../../workspace/workspace";
import type { Project } from "../project";

export interface Selection {
  readonly files: readonly VelaFile[];
  readonly suites: readonly Suite[];
}

/** The case files in the paths, and the cases of each definition that those leave out and whose path has none. */
export async function selectCases(project: Project): Promise<Selection> {
  const { workspace, roots } = project;
  const holderOf = (suite: Suite): string => definitionOf(suite, workspace).value?.location.uri ?? "";
  const withCases = roots.filter((root) => workspace.filesWithin(root).some(({ suites }) => suites));
  const covered = new Set(filesIn(workspace, withCases).flatMap(({ suites = [] }) => suites.map(holderOf)));
  const others = roots.filter((root) => !withCases.includes(root));
  const definitions = filesIn(workspace, others).flatMap((file) => file.definitions);
  const holders = new Set(definitions.map(({ location }) => location.uri).filter((uri) => !covered.has(uri)));
  const near = [...new Set([...holders].map(folderOf))].flatMap(casesNear).map(uriOf);
  if (near.length > 0) await project.widen({ folders: near });
  const isTheirs = (suite: Suite): boolean => holders.has(holderOf(suite));
  // A file too broken to name its definition may be the very one that is sought.
  const isNameless = ({ suites = [], problems }: VelaFile): boolean =>
    problems.length > 0 || suites.some(({ name }) => name === "");
  const chosen = (): Selection => {
    const named = new Set(filesIn(workspace, withCases).filter(({ suites }) => suites));
    const found = filesIn(workspace, near).filter(
      (file) => file.suites?.some(isTheirs) || (file.suites && isNameless(file)),
    );
    const files = [...new Set([...named, ...found])];
    const suites = files.flatMap((file) =>
      (file.suites ?? []).filter((each) => named.has(file) || each.name === "" || isTheirs(each)),
    );
    return { files, suites };
  };
  await reachDefinitions(project, chosen().suites);
  return chosen();
}

/** For cases that use a definition which no path has, adds their folder, or the one that holds `vela-tests`. */
export async function reachDefinitions(
  project: Project,
  suites: readonly Suite[] = filesIn(project.workspace, project.roots).flatMap(({ suites = [] }) => suites),
): Promise<void> {
  const homes = suites
    .filter((suite) => suite.name !== "" && !hasOwnDefinitions(suite, project.workspace))
    .map(({ location }) => {
      const folder = folderOf(location.uri);
      const tests = ancestorsOf(folder).find((each) => path.basename(each) === casesFolder);
      return uriOf(tests ? path.dirname(tests) : folder);
    });
  if (homes.length > 0) await project.widen({ definitionPaths: [...new Set(homes)] });
}

function hasOwnDefinitions(suite: Suite, workspace: Workspace): boolean {
  const workloads = suite.cases
    .flatMap(({ node }) => sitesOfCase(node, suite.name, undefined))
    .map((site) => typesOf(site, workspace)[0]?.definition);
  return [definitionOf(suite, workspace).value, ...workloads].every(
    (each) => each && ["workspace", "path"].includes(workspace.sourceOf(each).kind),
  );
}

/** The case files in the folder, and each `vela-tests` in it or above it. */
function casesNear(folder: string): string[] {
  const beside = readdirSync(folder).map((name) => path.join(folder, name));
  const above = ancestorsOf(folder).map((each) => path.join(each, casesFolder));
  return [
    ...beside.filter((file) => isCaseFile(uriOf(file))),
    ...above.filter((each) => statSync(each, { throwIfNoEntry: false })?.isDirectory()),
  ];
}

/** From the folder itself up to the top of its repository. */
function ancestorsOf(folder: string): string[] {
  const parent = path.dirname(folder);
  const isTop = parent === folder || existsSync(path.join(folder, ".git"));
  return [folder, ...(isTop ? [] : ancestorsOf(parent))];
}

function folderOf(uri: string): string {
  return path.dirname(URI.parse(uri).fsPath);
}

function filesIn(workspace: Workspace, roots: readonly string[]): VelaFile[] {
  return [...new Set(roots.flatMap((root) => workspace.filesWithin(root)))];
}
