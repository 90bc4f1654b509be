import type { JsonObject } from "../base/json";
import { messageOf, type Problem, problem } from "../base/problem";
import type { Location } from "../base/span";
import type { BuiltIns, Kinds } from "../kubernetes/kinds";
import { systemNamespace } from "../vela/built-in";
import type { Addon, DefinitionSource, Environment, ExternalPackage, Options } from "../vela/environment";
import type { Definition, DefinitionKind, Lookup, Referable, VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { defaultVersion, type Version } from "../vela/version";
import { addonMetadata, addonOf, addonPartsAround } from "./addons";
import { CatalogIndex, type Namesakes } from "./catalog-index";
import { type Configuration, isConfiguration, overriding } from "./configuration";
import { externalPackagesOf, packageGroup } from "./external-packages";
import { type Files, isWithin, languageOf, withAncestors } from "./files";
import { knownKinds } from "./known-kinds";
import { type ChartWish, type ClusterName, type Library, type LibraryCache, noCache } from "./library";
import { definitionRoots, isExcluded, pinnedRoots, rankOf, type Roots, shortPath } from "./roots";

/** What was last read from the connected cluster. */
export interface ClusterFacts {
  readonly version?: Version;
  readonly crds: readonly JsonObject[];
  readonly packages: readonly JsonObject[];
  readonly definitions?: Library;
}

/** The files at hand, with the editor's unsaved text over what is on disk. All names are URIs. */
export class Workspace implements Environment {
  /** Settles when the roots have been read. */
  ready: Promise<void> = Promise.resolve();
  revision = 0;
  /** From settings or flags. */
  private given: Options = {};
  private roots: Roots = { folders: [], definitionPaths: [] };
  /** What lies outside the roots but belongs to an addon inside them. */
  private addonParts: readonly string[] = [];
  private saved = new Map<string, VelaFile>();
  private readonly opened = new Map<string, VelaFile>();
  private readonly failures = new Map<string, Problem>();
  private cluster: ClusterFacts = { crds: [], packages: [] };
  private lastCluster?: ClusterName;
  /** What is worked out from all of the above, each part when first asked for. */
  private derived: {
    files?: Map<string, VelaFile>;
    options?: Options;
    libraries?: Map<string, Library | undefined>;
    catalog?: CatalogIndex;
    kinds?: Kinds;
    packages?: ExternalPackage[];
  } = {};

  constructor(
    private readonly disk: Files,
    private readonly builtIns: () => BuiltIns = () => ({ kinds: [], types: {} }),
    private readonly cache: LibraryCache = noCache,
  ) {}

  setOptions(options: Options): void {
    this.given = options;
    this.advance();
  }

  setCluster(facts: ClusterFacts): void {
    this.cluster = facts;
    this.advance();
  }

  /** The cluster whose cached definitions serve while none is connected. */
  setLastCluster(name: ClusterName | undefined): void {
    this.lastCluster = name;
    this.advance();
  }

  setRoots(coming: Roots | Promise<Roots>): Promise<void> {
    return this.enqueue(async () => {
      const roots = await coming;
      const saved = new Map<string, VelaFile>();
      this.failures.clear();
      for (const root of allOf(roots))
        await this.load(root, saved, true, (uri) => !isExcluded(roots, root, uri));
      this.addonParts = await addonPartsAround(roots.folders, this.disk);
      for (const part of this.addonParts) await this.load(part, saved, false, () => true);
      this.roots = roots;
      this.saved = saved;
    });
  }

  /** Reads again what was created, changed or deleted on disk. Says whether any of it was ours. */
  async refresh(uris: readonly string[]): Promise<boolean> {
    let mattered = false;
    await this.enqueue(async () => {
      const roots = [...allOf(this.roots), ...this.addonParts];
      const isOurs = (uri: string): boolean =>
        roots.some((root) => this.disk.covers(root, uri) && !isExcluded(this.roots, root, uri));
      // A root may come or go with a folder above it.
      const changed = new Set([
        ...uris.filter(isOurs),
        ...roots.filter((root) => uris.some((uri) => isWithin(uri, root))),
      ]);
      const saved = new Map(
        [...this.saved].filter(([uri]) => !withAncestors(uri).some((each) => changed.has(each))),
      );
      const kept = saved.size;
      for (const uri of changed) await this.load(uri, saved, false, isOurs);
      mattered = kept !== this.saved.size || kept !== saved.size || uris.some((uri) => this.isRemote(uri));
      this.saved = saved;
    });
    return mattered;
  }

  open(uri: string, text: string, language: VelaFile["language"]): VelaFile {
    const file = readVelaFile(uri, text, language);
    this.opened.set(this.disk.canonical(uri), file);
    this.advance();
    return file;
  }

  close(uri: string): void {
    this.opened.delete(this.disk.canonical(uri));
    this.advance();
  }

  file(uri: string): VelaFile | undefined {
    const key = this.disk.canonical(uri);
    const own = this.opened.get(key) ?? this.saved.get(key);
    return (
      own ??
      this.libraryAt(key)?.file(key) ??
      this.configurations.find(({ file }) => file.source.uri === key)?.file
    );
  }

  /** The saved files at or below `root`, in order of name. */
  filesWithin(root: string): VelaFile[] {
    return [...this.saved].filter(([uri]) => this.isSearched(root, uri)).map(([, file]) => file);
  }

  /** An error for each file or folder at or below `root` that could not be read. */
  failuresWithin(root: string): Problem[] {
    return [...this.failures].filter(([uri]) => this.isSearched(root, uri)).map(([, failure]) => failure);
  }

  lookUp(kind: DefinitionKind, type: string, at: Location): Lookup {
    return this.catalog.lookUp(kind, type, at);
  }

  find(kind: DefinitionKind, type: string, from: string): Definition | undefined {
    return this.catalog.find(kind, type, from);
  }

  /** All that is at hand of one kind, as seen from a file, or else from the top of the workspace. */
  namesakes(kind: DefinitionKind, from?: string): Namesakes[] {
    return this.catalog.namesakes(kind, from ?? `${this.roots.folders[0] ?? ""}/`);
  }

  list(kind: DefinitionKind, from: string): Definition[] {
    return this.catalog.list(kind, from);
  }

  findReferable(kind: Referable["kind"], name: string, from: string): Referable | undefined {
    return this.catalog.findReferable(kind, name, from);
  }

  get configurations(): readonly Configuration[] {
    return this.roots.configurations ?? [];
  }

  get options(): Options {
    return (this.derived.options ??= overriding(this.given, this.configurations));
  }

  /** A version from settings or flags overrides a pinned chart of another line. */
  get chartWish(): ChartWish {
    const pinned = this.configurations.find(({ chart }) => chart !== undefined)?.chart;
    const line = this.given.version?.split(".", 2).join(".");
    const holds = line === undefined || pinned?.startsWith(`${line}.`);
    return { pinned: holds ? pinned : undefined, version: this.options.version ?? this.cluster.version };
  }

  get version(): Version {
    return this.options.version ?? this.cluster.version ?? defaultVersion;
  }

  get kinds(): Kinds {
    return (this.derived.kinds ??= knownKinds(this.builtIns, () => this.files(), this.cluster.crds));
  }

  get externalPackages(): readonly ExternalPackage[] {
    return (this.derived.packages ??= externalPackagesOf(this.files(), this.cluster.packages));
  }

  addonOf(uri: string): Addon | undefined {
    return addonOf(this.disk.canonical(uri), this.all);
  }

  isBorrowed(uri: string): boolean {
    const key = this.disk.canonical(uri);
    return this.isRemote(key) || (rankOf(this.roots, key) !== 0 && this.definitionRootOf(key) !== undefined);
  }

  /** Whether the file is a copy from a cluster or a chart. */
  isRemote(uri: string): boolean {
    return this.cache.sourceAt(this.disk.canonical(uri)) !== undefined;
  }

  sourceOf({ location }: Definition): DefinitionSource {
    const uri = this.disk.canonical(location.uri);
    const library = this.libraryAt(uri);
    const namespace = library?.entries.find((entry) => entry.uri === uri)?.namespace ?? systemNamespace;
    if (library && namespace !== systemNamespace)
      return { ...library.source, label: `the namespace ${namespace} of ${library.source.label}` };
    const root = this.isBorrowed(uri) ? this.definitionRootOf(uri) : undefined;
    const local = root ? ({ kind: "path", label: `the path ${shortPath(root)}` } as const) : undefined;
    return (
      library?.source ?? this.cache.sourceAt(uri) ?? local ?? { kind: "workspace", label: "the workspace" }
    );
  }

  files(): VelaFile[] {
    return [...this.all.values()];
  }

  /** Drops all that was worked out. Call it when the cache has changed. */
  advance(): void {
    this.revision++;
    this.derived = {};
  }

  private get all(): Map<string, VelaFile> {
    return (this.derived.files ??= new Map([...this.saved, ...this.opened]));
  }

  private get catalog(): CatalogIndex {
    return (this.derived.catalog ??= new CatalogIndex({
      roots: this.roots,
      // An open copy from the cache must not pass for the user's work, unless a root names it.
      files: new Map([...this.all].filter(([uri]) => this.saved.has(uri) || !this.isRemote(uri))),
      library: (kind) => this.library(kind),
      file: (uri) => this.file(uri),
      canonical: (uri) => this.disk.canonical(uri),
    }));
  }

  private library(kind: "cluster" | "chart"): Library | undefined {
    const libraries = (this.derived.libraries ??= new Map<string, Library | undefined>());
    const read = (): Library | undefined =>
      kind === "chart"
        ? this.cache.chart(this.chartWish)
        : (this.cluster.definitions ?? (this.lastCluster && this.cache.cluster(this.lastCluster)));
    if (!libraries.has(kind)) libraries.set(kind, read());
    return libraries.get(kind);
  }

  private libraryAt(uri: string): Library | undefined {
    const kind = this.cache.sourceAt(uri)?.kind;
    const library = kind === "cluster" || kind === "chart" ? this.library(kind) : undefined;
    return library?.entries.some((entry) => entry.uri === uri) ? library : undefined;
  }

  private definitionRootOf(uri: string): string | undefined {
    return [...definitionRoots(this.roots), ...pinnedRoots(this.roots)].find((root) => isWithin(root, uri));
  }

  private isSearched(root: string, uri: string): boolean {
    return isWithin(root, uri) && !isExcluded(this.roots, root, uri);
  }

  private enqueue(change: () => Promise<void>): Promise<void> {
    return (this.ready = this.ready.then(change).then(() => this.advance()));
  }

  private async load(
    root: string,
    saved: Map<string, VelaFile>,
    named: boolean,
    isWanted: (uri: string) => boolean,
  ): Promise<void> {
    const fail = (uri: string, error: unknown): void => {
      const location = { uri, span: { start: 0, end: 0 } };
      this.failures.set(uri, problem("error", "unreadable-file", location, messageOf(error)));
    };
    for (const uri of await this.disk.list(root, named, fail)) {
      if (!isWanted(uri) || isConfiguration(uri)) continue;
      try {
        const file = saved.get(uri) ?? readVelaFile(uri, await this.disk.read(uri), languageOf(uri));
        if ((named && uri === root) || isOfInterest(file)) saved.set(uri, file);
        this.failures.delete(uri);
      } catch (error) {
        fail(uri, error);
      }
    }
  }
}

function allOf(roots: Roots): string[] {
  return [...new Set([...roots.folders, ...definitionRoots(roots), ...pinnedRoots(roots)])];
}

/** The others, such as lock files, need not stay in memory. */
function isOfInterest({
  language,
  source,
  definitions,
  applications,
  referables,
  problems,
}: VelaFile): boolean {
  if (language === "cue" || source.uri.endsWith(`/${addonMetadata}`)) return true;
  if (source.text.includes(packageGroup) || source.text.includes("CustomResourceDefinition")) return true;
  return [definitions, applications, referables, problems].some((list) => list.length > 0);
}
