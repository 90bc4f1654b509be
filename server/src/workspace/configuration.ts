import type { Location } from "../base/span";
import type { Severities } from "../vela/environment";
import type { DefinitionKind, VelaFile } from "../vela/model";
import type { Version } from "../vela/version";

export const configurationName = ".vela-ls.yaml";

export function isConfiguration(uri: string): boolean {
  return uri.endsWith(`/${configurationName}`);
}

/** What a `.vela-ls.yaml` says, without the parts that are wrong. Places are URIs. */
export interface Configuration {
  /** Its problems are the mistakes. */
  readonly file: VelaFile;
  readonly folder: string;
  /** It lies below the top of the workspace, and so speaks only for its own folder. */
  readonly isNested?: boolean;
  /** The pipes that count as files of its folder. */
  readonly pipes?: readonly string[];
  readonly shared: readonly SharedSetting[];
  readonly version?: Version;
  readonly severities: Severities;
  readonly definitionPaths: readonly string[];
  /** The version of the chart that gives the built-in definitions. */
  readonly chart?: string;
  readonly pins: readonly Pin[];
  /** Whether a file or folder is left out, by itself or with a folder above it. */
  excludes(uri: string): boolean;
}

/** The version or the chart: each has one value for a whole workspace. */
export interface SharedSetting {
  readonly name: string;
  readonly value: string;
  readonly location: Location;
}

/** Only this source answers for the name. */
export interface Pin {
  /** With none, it holds for every kind. */
  readonly kind?: DefinitionKind;
  readonly name: string;
  /** `chart`, `cluster`, or the URI of a file or folder. */
  readonly source: string;
  /** The source, as it is written. */
  readonly written: string;
}
