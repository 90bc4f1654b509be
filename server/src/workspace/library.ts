import type { DefinitionSource } from "../vela/environment";
import type { DefinitionKind, VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import type { Version } from "../vela/version";
import { Shelf } from "./shelf";

/** One definition or revision, in YAML. */
export interface LibraryItem {
  readonly namespace: string;
  readonly kind: DefinitionKind;
  readonly name: string;
  /** For a DefinitionRevision. */
  readonly revision?: string;
  readonly text: string;
}

export interface LibraryEntry extends LibraryItem {
  readonly uri: string;
}

/** The read-only definitions of a cluster or a chart. There can be hundreds, so each is parsed when first used. */
export class Library {
  private readonly parsed = new Map<string, VelaFile>();
  private readonly byUri = new Map<string, LibraryEntry>();
  private readonly shelf = new Shelf<LibraryEntry>();

  constructor(
    readonly source: DefinitionSource,
    readonly entries: readonly LibraryEntry[],
    /** Of an Application that names none. */
    readonly defaultNamespace = "default",
  ) {
    for (const entry of entries) {
      this.byUri.set(entry.uri, entry);
      this.shelf.add(entry, entry);
    }
  }

  names(kind: DefinitionKind): string[] {
    return this.shelf.names(kind);
  }

  /** In every namespace, revisions included. */
  named(kind: DefinitionKind, name: string): readonly LibraryEntry[] {
    return this.shelf.get(kind, name);
  }

  entry(uri: string): LibraryEntry | undefined {
    return this.byUri.get(uri);
  }

  file(uri: string): VelaFile | undefined {
    const entry = this.parsed.has(uri) ? undefined : this.entry(uri);
    if (entry) this.parsed.set(uri, readVelaFile(uri, entry.text, "yaml"));
    return this.parsed.get(uri);
  }
}

export interface ClusterName {
  readonly context: string;
  readonly server: string;
  readonly namespace: string;
}

/** Which chart suits: the one that is pinned, else one of that KubeVela release, else the best there is. */
export interface ChartWish {
  readonly pinned?: string;
  readonly version?: Version;
}

/** What earlier downloads and connections left on disk. */
export interface LibraryCache {
  chart(wish: ChartWish): Library | undefined;
  cluster(name: ClusterName): Library | undefined;
  /** The source of any file in the cache, whether or not that source is in use. */
  sourceAt(uri: string): DefinitionSource | undefined;
}

export const noCache: LibraryCache = {
  chart: () => undefined,
  cluster: () => undefined,
  sourceAt: () => undefined,
};
