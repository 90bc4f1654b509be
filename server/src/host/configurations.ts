/** Finds the `.vela-ls.yaml` files that hold for some paths, and the places that they name. */
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { URI } from "vscode-uri";
import { MappedText } from "../base/mapped-text";
import { messageOf, problem } from "../base/problem";
import { type Locator, readConfiguration } from "../features/configuration";
import { type Configuration, configurationName } from "../workspace/configuration";
import { isWithin } from "../workspace/files";
import { disk, uriOf } from "./disk";

export interface FoundConfigurations {
  readonly configurations: readonly Configuration[];
  /** What is not there, and would change the result by appearing: a nearer file, or a path that one names. */
  readonly absent: readonly string[];
}

/** The nearest at or above each root. Without trust, they may name nothing outside the roots. */
export async function findConfigurations(
  roots: readonly string[],
  trusted = true,
): Promise<FoundConfigurations> {
  const places = roots.map((root) => URI.parse(root).fsPath);
  const absent = new Set<string>();
  function exists(place: string): boolean {
    if (existsSync(place)) return true;
    absent.add(uriOf(place));
    return false;
  }

  function locatorFrom(folder: string): Locator {
    return (written) => {
      const place = path.resolve(folder, written);
      if (!trusted && !places.some((root) => isWithin(realUri(root), realUri(place))))
        return {
          severity: "warning",
          message: `${written} is outside the workspace, so it waits for workspace trust.`,
        };
      return exists(place)
        ? uriOf(place)
        : { severity: "error", message: `There is no file or folder ${written}.` };
    };
  }

  const files = new Set(places.flatMap((place) => candidatesFor(place).find(exists) ?? []));
  const configurations = await Promise.all(
    [...files].map((file) => load(file, locatorFrom(path.dirname(file)))),
  );
  return { configurations, absent: [...absent] };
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
    const failure = problem(
      "error",
      "unreadable-file",
      { uri, span: { start: 0, end: 0 } },
      messageOf(error),
    );
    return { ...empty, file: { ...empty.file, problems: [failure] } };
  }
}
