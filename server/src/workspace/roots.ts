/** Where the files at hand lie, and what that says about each. All names are URIs. */
import type { DefinitionKind } from "../vela/model";
import type { Configuration, Pin } from "./configuration";
import { isWithin } from "./files";

export interface Roots {
  /** Files and folders that are the user's work. */
  readonly folders: readonly string[];
  /** Further sources of definitions, from settings or flags. The first that has a name wins. */
  readonly definitionPaths: readonly string[];
  readonly configurations?: readonly Configuration[];
}

/** Every source of definitions outside the user's work, the strongest first. */
export function definitionRoots({ definitionPaths, configurations = [] }: Roots): string[] {
  return [...definitionPaths, ...configurations.flatMap((each) => each.definitionPaths)];
}

/** These are read, but answer only for the names that are pinned to them. */
export function pinnedRoots({ configurations = [] }: Roots): string[] {
  const sources = configurations.flatMap(({ pins }) => pins.map(({ source }) => source));
  return sources.filter((source) => source !== "chart" && source !== "cluster");
}

/** A root that is itself excluded was asked for by name, and so is searched. */
export function isExcluded({ configurations = [] }: Roots, root: string, uri: string): boolean {
  return configurations.some((each) => each.excludes(uri) && !each.excludes(root));
}

/** The workspace and lone open files have rank 0, then come the paths in turn. What answers only to a pin has none. */
export function rankOf(roots: Roots, uri: string): number | undefined {
  const folders = roots.folders.filter((root) => isWithin(root, uri));
  if (folders.some((root) => !isExcluded(roots, root, uri))) return 0;
  const index = definitionRoots(roots).findIndex((root) => isWithin(root, uri));
  if (index >= 0) return index + 1;
  return folders.length > 0 || pinnedRoots(roots).some((root) => isWithin(root, uri)) ? undefined : 0;
}

/** The nearest configuration above the file decides. A pin with a kind wins over one without. */
export function pinFor(roots: Roots, kind: DefinitionKind, name: string, from: string): Pin | undefined {
  const [nearest] = (roots.configurations ?? [])
    .filter(({ folder }) => isWithin(folder, from))
    .sort((a, b) => b.folder.length - a.folder.length);
  const pins = nearest?.pins.filter((pin) => pin.name === name) ?? [];
  return pins.find((pin) => pin.kind === kind) ?? pins.find((pin) => pin.kind === undefined);
}

/** Enough of a path's end to know it by. */
export function shortPath(uri: string): string {
  return decodeURIComponent(uri.split("/").slice(-2).join("/"));
}
