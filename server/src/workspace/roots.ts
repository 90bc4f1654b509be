/** Where the files at hand lie, and what that says about each. All names are URIs. */
import type { Severities } from "../vela/environment";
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
export function isExcluded({ configurations = [] }: Partial<Roots>, root: string, uri: string): boolean {
  return configurations.some((each) => each.excludes(uri) && !each.excludes(root));
}

/** Those that serve one file. The configurations above it come first, and a nested one serves no other folder. */
export function definitionRootsFor(roots: Roots, from: string): string[] {
  const configurations = new Set([...configurationsAbove(roots, from), ...topConfigurations(roots)]);
  return definitionRoots({ ...roots, configurations: [...configurations] });
}

/** Those that decide what holds for the whole workspace. */
export function topConfigurations({ configurations = [] }: Roots): Configuration[] {
  return configurations.filter(({ isNested }) => !isNested);
}

/** Whether it is in the workspace, or a lone open file. */
export function isOwnWork(roots: Roots, uri: string): boolean {
  const folders = roots.folders.filter((root) => isWithin(root, uri));
  return folders.length > 0
    ? folders.some((root) => !isExcluded(roots, root, uri))
    : sourceRootOf(roots, uri) === undefined;
}

/** The path of definitions, or the source of a pin, that holds the file. */
export function sourceRootOf(roots: Roots, uri: string): string | undefined {
  return [...definitionRoots(roots), ...pinnedRoots(roots)].find((root) => isWithin(root, uri));
}

/** The user's work has rank 0, then come the paths in turn. What answers only to a pin or another folder has none. */
export function rankOf(roots: Roots, uri: string, from: string): number | undefined {
  if (isOwnWork(roots, uri)) return 0;
  return definitionRootsFor(roots, from).findIndex((root) => isWithin(root, uri)) + 1 || undefined;
}

/** Those of several namesakes that belong to another folder's configuration, where the `paths` for `from` have one too. */
export function strangersAmong(roots: Roots, uris: readonly string[], from: string): string[] {
  if (uris.length < 2) return [];
  const above = configurationsAbove(roots, from);
  const holds = ({ definitionPaths }: Configuration, uri: string): boolean =>
    definitionPaths.some((root) => isWithin(root, uri));
  const own = above.find((each) => uris.some((uri) => holds(each, uri)));
  if (own === undefined) return [];
  return uris.filter(
    (uri) =>
      !holds(own, uri) &&
      !isWithin(own.folder, uri) &&
      configurationsAbove(roots, uri).some((each) => !above.includes(each)),
  );
}

/** The nearest configuration above the file decides. A pin with a kind wins over one without. */
export function pinFor(roots: Roots, kind: DefinitionKind, name: string, from: string): Pin | undefined {
  const [nearest] = configurationsAbove(roots, from);
  const pins = nearest?.pins.filter((pin) => pin.name === name) ?? [];
  return pins.find((pin) => pin.kind === kind) ?? pins.find((pin) => pin.kind === undefined);
}

/** The nearest configuration that names a code decides. What is not on disk, such as an unsaved file, gets those at the top. */
export function severitiesFor(roots: Roots, uri: string): Severities {
  return (
    uri.startsWith("file:") ? configurationsThatCount(roots, uri) : topConfigurations(roots)
  ).reduce<Severities>((nearer, { severities }) => ({ ...severities, ...nearer }), {});
}

/** Those above a file that its outermost root brings. One further up was found for another root. */
function configurationsThatCount(roots: Roots, uri: string): Configuration[] {
  const [outermost = uri] = roots.folders
    .filter((root) => isWithin(root, uri))
    .sort((a, b) => a.length - b.length);
  const furtherUp = configurationsAbove(roots, outermost).slice(1);
  return configurationsAbove(roots, uri).filter((each) => !furtherUp.includes(each));
}

/** The nearest first. */
function configurationsAbove({ configurations = [] }: Roots, uri: string): Configuration[] {
  return configurations
    .filter(({ folder, pipes }) => isWithin(folder, uri) || pipes?.includes(uri))
    .sort((a, b) => b.folder.length - a.folder.length);
}

/** Enough of a path's end to know it by. */
export function shortPath(uri: string): string {
  return decodeURIComponent(uri.split("/").slice(-2).join("/"));
}
