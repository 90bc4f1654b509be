/** The file that a definition's next case belongs in. */
import { URI, Utils } from "vscode-uri";
import { stringAt } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { startTogether } from "../../base/span";
import type { Refusable } from "../../protocol";
import { definitionOf, suitesOf } from "../../vela/cases/lookup";
import { casesFolder, type Suite } from "../../vela/cases/model";
import { readCaseFile } from "../../vela/cases/read";
import type { Environment } from "../../vela/environment";
import type { Definition } from "../../vela/model";
import { isWithin } from "../../workspace/files";
import { writeYaml } from "../../yaml/write";
import { suiteOf } from "./add";

export interface Home {
  readonly file: string;
  /** What the file has, or needs, in `kind`. */
  readonly kind?: string;
  /** The names of the definition's cases there. */
  readonly taken: string[];
  readonly notes: string[];
}

/** `folders` are the workspace's, and `near` is a file that the user is working on. */
export function homeOf(
  definition: Definition,
  environment: Environment,
  folders: readonly string[],
  near: string,
): Refusable<Home> {
  const suites = suitesOf(definition, environment).filter(({ name }) => name === definition.name);
  const suite = suites.find(({ location }) => location.uri === near) ?? suites[0];
  if (suite) {
    const { uri: file } = suite.location;
    const taken = suites.filter(({ location }) => location.uri === file).flatMap(({ cases }) => cases);
    const kind = stringAt(suite.node.value, "kind");
    return { value: { file, kind, taken: taken.map(({ name }) => name), notes: [] } };
  }

  const anchor = [definition.location.uri, near]
    .map((uri) => environment.canonical(uri))
    .find((uri) => uri.startsWith("file:") && !environment.isBorrowed(uri));
  const root = folders.find((each) => anchor && isWithin(each, anchor)) ?? (anchor ? undefined : folders[0]);
  const parents = foldersFrom(root, anchor);
  if (parents.length === 0) return { refusal: "Open a folder for it first, or save the definition in one." };
  // `vela def apply` reads every YAML file below the folder that it is given.
  const holdsDefinitions = (folder: URI): boolean =>
    Utils.basename(folder) === "definitions" ||
    environment
      .files()
      .some(
        ({ definitions, source }) =>
          definitions.length > 0 && parentOf(environment.canonical(source.uri)).path === folder.path,
      );
  const first = parents.findIndex(holdsDefinitions);
  const name = `${definition.name.replace(/[^\w-]/g, "-")}.cases.yaml`;
  // Where definitions share a name, only a file that is nearer to one of them tests that one.
  for (const parent of first < 0 ? parents : parents.slice(0, Math.max(first, 1))) {
    const file = Utils.joinPath(parent, casesFolder, name).toString();
    for (const kind of [undefined, definition.kind]) {
      if (!isTested(definition, suiteIn(file, definition, kind), environment)) continue;
      return { value: { file, kind, taken: [], notes: first === 0 ? [besideDefinitions] : [] } };
    }
  }
  return {
    refusal: `A case in ${casesFolder} would test another definition named ${definition.name}. Rename one, or pin this one in .vela-ls.yaml.`,
  };
}

const besideDefinitions =
  `The top folder holds definitions, so vela def apply on it would also read ${casesFolder}. ` +
  "Move the definitions to a folder of their own.";

/** From the workspace's folder down to that of `file`. */
function foldersFrom(root: string | undefined, file: string | undefined): URI[] {
  if (file === undefined) return root ? [URI.parse(root)] : [];
  const folders = [parentOf(file)];
  for (let last = parentOf(file); root && last.path !== "/"; folders.unshift(last)) {
    last = Utils.dirname(last);
    if (!isWithin(root, last.toString())) break;
  }
  return folders;
}

function parentOf(file: string): URI {
  return Utils.dirname(URI.parse(file));
}

function suiteIn(file: string, { name }: Definition, kind: string | undefined): Suite | undefined {
  return readCaseFile(MappedText.ofFile(file, writeYaml(suiteOf(name, kind, { name })))).suites?.[0];
}

function isTested({ location }: Definition, suite: Suite | undefined, environment: Environment): boolean {
  const found = suite && definitionOf(suite, environment).value?.location;
  return found !== undefined && startTogether(found, location);
}
