import type { ProblemCode } from "../base/codes";
import type { MappedText } from "../base/mapped-text";
import type { Severity } from "../base/problem";
import type { Kinds } from "../kubernetes/kinds";
import type { Catalog, Definition, VelaFile } from "./model";
import type { Version } from "./version";

/** All that the meaning of a file depends on, outside the file. */
export interface Environment extends Catalog {
  /** Changes whenever an answer that the file got may change. The content of `files` and `list` does not count. */
  revisionOf(uri: string): number;
  readonly options: Options;
  /** Those of the options, then those of the `.vela-ls.yaml` files above the file. */
  severitiesFor(uri: string): Severities;
  /** The one in the options, else the cluster's, else the default. */
  readonly version: Version;
  readonly kinds: Kinds;
  readonly externalPackages: readonly ExternalPackage[];
  /** The addon whose own code the file is: its `template.cue`, `parameter.cue` or a file in `resources/`. */
  addonOf(uri: string): Addon | undefined;
  /** Whether the file comes from a source of definitions, and is no part of the user's work. */
  isBorrowed(uri: string): boolean;
  /** An open file keeps the editor's spelling of its URI. Compare folders in this one. */
  canonical(uri: string): string;
  /** Which source of the catalog a definition comes from. */
  sourceOf(definition: Definition): DefinitionSource;
  file(uri: string): VelaFile | undefined;
  files(): readonly VelaFile[];
}

export interface DefinitionSource {
  readonly kind: "workspace" | "path" | "cluster" | "chart";
  /** Plain text that can follow "from": `the workspace`, `the chart vela-core 1.10.9`. */
  readonly label: string;
}

export type Severities = Readonly<Partial<Record<ProblemCode, Severity | "off">>>;

export interface Options {
  readonly version?: Version;
  readonly severities?: Severities;
  /** Another tool gives `.cue` files their syntax errors, formatting and outline. */
  readonly besideCueExtension?: boolean;
}

/** A `Package` resource. */
export interface ExternalPackage {
  /** The `#provider` of its actions. */
  readonly name: string;
  readonly path: string;
  /** Its files. Those from a cluster have no place in the workspace. */
  readonly sources: readonly MappedText[];
}

export interface Addon {
  /** Its `parameter.cue`. */
  readonly parameters?: VelaFile;
  /** All its CUE files that can read `parameter`, and the one that declares it. */
  readonly code: readonly VelaFile[];
}

/** The user's own files of some sort, in order of name. */
export function ownFiles(environment: Environment, isWanted: (file: VelaFile) => boolean): VelaFile[] {
  return environment
    .files()
    .filter((file) => isWanted(file) && !environment.isBorrowed(file.source.uri))
    .sort((a, b) => (a.source.uri < b.source.uri ? -1 : 1));
}
