/** Finds the `.vela-ls.yaml` files that hold for some paths, and the places that they name. */
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { URI } from "vscode-uri";
import { MappedText } from "../base/mapped-text";
import { messageOf, problem } from "../base/problem";
import { startOf } from "../base/span";
import { type Locator, readConfiguration, withOverruled } from "../features/configuration";
import { type Configuration, configurationName } from "../workspace/configuration";
import { isWithin } from "../workspace/files";
import { isExcluded } from "../workspace/roots";
import { disk, filesNamed, uriOf } from "./disk";

export interface FoundConfigurations {
  readonly configurations: readonly Configuration[];
  /** What is not there, and would change the result by appearing: a nearer file, or a path that one names. */
  readonly absent: readonly string[];
}

export interface Search {
  /** Without trust, a configuration may name nothing outside the roots. */
  readonly trusted?: boolean;
  /** Whether to look below the roots too. */
  readonly nested?: boolean;
  /** Open files outside the roots. Each brings the nearest above it, and widens nothing that is trusted. */
  readonly loneFiles?: readonly string[];
  /** Roots that lie nowhere, and count as if they were in the current folder. */
  readonly pipes?: readonly string[];
}

/** The nearest at or above each root, and then the nested ones. */
export async function findConfigurations(
  roots: readonly string[],
  { trusted = true, nested = false, loneFiles = [], pipes = [] }: Search = {},
): Promise<FoundConfigurations> {
  const places = roots.map(pathOf);
  const absent = new Set<string>();
  function exists(place: string): boolean {
    if (existsSync(place)) return true;
    absent.add(uriOf(place));
    return false;
  }

  function locatorFrom(folder: string): Locator {
    return (written) => {
      const place = path.resolve(folder, written);
      if (!trusted && !isInside(places, place))
        return {
          severity: "warning",
          message: `${written} is outside the workspace, so it waits for workspace trust.`,
        };
      return exists(place)
        ? uriOf(place)
        : { severity: "error", message: `There is no file or folder ${written}.` };
    };
  }

  const read = (file: string): Promise<Configuration> => load(file, locatorFrom(path.dirname(file)));
  const starts = [...places, ...loneFiles.map((uri) => path.dirname(pathOf(uri)))];
  const nearestTo = (place: string): string | undefined =>
    candidatesFor(pipes.includes(uriOf(place)) ? process.cwd() : place).find(exists);
  const files = new Set(starts.flatMap((place) => nearestTo(place) ?? []));
  const ofPipes = pipes.length > 0 ? nearestTo(process.cwd()) : undefined;
  const configurations = await Promise.all(
    [...files].map(async (file): Promise<Configuration> => ({
      ...(await read(file)),
      pipes: file === ofPipes ? pipes : [],
    })),
  );
  for (const root of nested ? roots : []) {
    for (const file of await filesNamed(configurationName, pathOf(root))) {
      const folder = uriOf(path.dirname(file));
      if (files.has(file) || isExcluded({ configurations }, root, folder)) continue;
      files.add(file);
      configurations.push({ ...(await read(file)), isNested: true });
    }
  }
  return { configurations: withOverruled(configurations), absent: [...absent] };
}

export function hasConfigurationAbove(uri: string): boolean {
  return candidatesFor(path.dirname(pathOf(uri))).some((file) => existsSync(file));
}

export async function hasConfigurationBelow(uri: string): Promise<boolean> {
  return (await filesNamed(configurationName, pathOf(uri))).length > 0;
}

function pathOf(uri: string): string {
  return URI.parse(uri).fsPath;
}

/** The spelling is judged first, since even a look at a path such as `\\host\share` reaches that host. */
function isInside(roots: readonly string[], place: string): boolean {
  return [uriOf, realUri].every((spell) => roots.some((root) => isWithin(spell(root), spell(place))));
}

function candidatesFor(place: string): string[] {
  const parent = path.dirname(place);
  return [path.join(place, configurationName), ...(parent === place ? [] : candidatesFor(parent))];
}

/** Where links lead. Of a place that does not exist, the part that does is followed. */
function realUri(place: string): string {
  const parent = path.dirname(place);
  if (existsSync(place) || parent === place) return uriOf(existsSync(place) ? realpathSync(place) : place);
  return `${realUri(parent)}/${encodeURIComponent(path.basename(place))}`;
}

async function load(file: string, locate: Locator): Promise<Configuration> {
  const uri = uriOf(file);
  try {
    return readConfiguration(MappedText.ofFile(uri, await disk.read(uri)), locate);
  } catch (error) {
    const empty = readConfiguration(MappedText.ofFile(uri, ""), locate);
    const failure = problem("error", "unreadable-file", startOf(uri), messageOf(error));
    return { ...empty, file: { ...empty.file, problems: [failure] } };
  }
}
