import type { JsonObject } from "../base/json";
import type { Problem } from "../base/problem";
import { type Location, startOf } from "../base/span";
import type { BuiltIns, Kinds } from "../kubernetes/kinds";
import { releaseAnalysis } from "../vela/analysis/analysis";
import { systemNamespace } from "../vela/built-in";
import type {
  Addon,
  DefinitionSource,
  Environment,
  ExternalPackage,
  Options,
  Severities,
} from "../vela/environment";
import type { Definition, DefinitionKind, Lookup, Referable, VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { defaultVersion, type Version } from "../vela/version";
import { addonOf } from "./addons";
import { bearsOnCatalog, CatalogIndex, hasSameNames, type Namesakes } from "./catalog-index";
import type { Configuration } from "./configuration";
import { Dependencies } from "./dependencies";
import { externalPackagesOf, mayHoldPackage } from "./external-packages";
import type { Files } from "./files";
import { knownKinds, mayHoldCrd } from "./known-kinds";
import { type ChartWish, type ClusterName, type Library, type LibraryCache, noCache } from "./library";
import {
  definitionRootsFor,
  isOwnWork,
  type Roots,
  severitiesFor,
  shortPath,
  sourceRootOf,
  topConfigurations,
} from "./roots";
import { SavedFiles } from "./saved-files";

/** What was last read from the connected cluster. */
export interface ClusterFacts {
  readonly version?: Version;
  readonly crds: readonly JsonObject[];
  readonly packages: readonly JsonObject[];
  readonly definitions?: Library;
}

/** What is worked out from the rest of a workspace, each part when first asked for. */
interface Derived {
  files?: Map<string, VelaFile>;
  options?: Options;
  libraries?: Map<string, Library | undefined>;
  catalog?: CatalogIndex;
  kinds?: Kinds;
  packages?: ExternalPackage[];
}

/** Whether an edit leaves every question answered by the file that answered it before. */
function staysWithin(before: VelaFile, after: VelaFile): boolean {
  const servesAll = (file: VelaFile): boolean => mayHoldCrd(file) || mayHoldPackage(file);
  return (
    before.source.uri === after.source.uri && hasSameNames(before, after) && ![before, after].some(servesAll)
  );
}

/** The files at hand, with the editor's unsaved text over what is on disk. All names are URIs. */
export class Workspace implements Environment {
  /** Settles when the roots have been read. */
  ready: Promise<void> = Promise.resolve();
  /** From settings or flags. */
  private given: Options = {};
  private saved: SavedFiles;
  private readonly opened = new Map<string, VelaFile>();
  private cluster: ClusterFacts = { crds: [], packages: [] };
  private lastCluster?: ClusterName;
  private derived: Derived = {};
  private readonly dependencies = new Dependencies();

  constructor(
    private readonly disk: Files,
    private readonly builtIns: () => BuiltIns = () => ({ kinds: [], types: {} }),
    private readonly cache: LibraryCache = noCache,
  ) {
    this.saved = new SavedFiles(disk, { folders: [], definitionPaths: [] });
  }

  setOptions(options: Options): void {
    this.given = options;
    this.forget("options", "libraries");
  }

  setCluster(facts: ClusterFacts): void {
    if (facts.crds !== this.cluster.crds) this.forget("kinds");
    if (facts.packages !== this.cluster.packages) this.forget("packages");
    this.cluster = facts;
    this.forget("libraries");
  }

  /** The cluster whose cached definitions serve while none is connected. */
  setLastCluster(name: ClusterName | undefined): void {
    this.lastCluster = name;
    this.forget("libraries");
  }

  setRoots(roots: Roots | Promise<Roots>): Promise<void> {
    return this.enqueue(async () => {
      this.saved = await SavedFiles.read(this.disk, await roots);
      this.derived = {};
      this.dependencies.touchAll();
    });
  }

  /** Reads again what was created, changed or deleted on disk. Says whether any of it was ours. */
  async refresh(uris: readonly string[]): Promise<boolean> {
    let mattered = uris.some((uri) => this.isRemote(uri));
    await this.enqueue(async () => {
      const changed = await this.saved.refresh(uris);
      if (changed.length > 0) this.derived.files = undefined;
      this.forgetWhatUses(changed);
      mattered ||= changed.length > 0;
      if (mattered) this.rereadCache();
    });
    return mattered;
  }

  open(uri: string, text: string, language: VelaFile["language"]): VelaFile {
    const key = this.disk.canonical(uri);
    const saved = this.opened.has(key) ? undefined : this.saved.files.get(key);
    // Most open files are never edited, and need not be in memory twice.
    const isAsSaved = saved?.source.uri === uri && saved.language === language && saved.source.text === text;
    const file = isAsSaved ? saved : readVelaFile(uri, text, language);
    const before = this.all.get(key);
    if (before && before !== file && before === this.saved.files.get(key)) releaseAnalysis(before.source);
    // Not every client reports a chart that was fetched in a terminal.
    const lackedChart = this.derived.libraries?.has("chart") && !this.library("chart");
    if (!this.opened.has(key) || (lackedChart && this.cache.chart(this.chartWish))) this.rereadCache();
    this.opened.set(key, file);
    if (before) this.all.set(key, file);
    else this.derived.files = undefined;
    if (before && staysWithin(before, file)) {
      this.derived.catalog?.replace(key, file);
      this.dependencies.touchAskersOf(uri);
    } else {
      this.forgetWhatUses([before, file]);
    }
    return file;
  }

  close(uri: string): void {
    const key = this.disk.canonical(uri);
    this.forgetWhatUses([this.opened.get(key), this.saved.files.get(key)]);
    this.opened.delete(key);
    this.derived.files = undefined;
  }

  file(uri: string): VelaFile | undefined {
    const key = this.disk.canonical(uri);
    const own = this.opened.get(key) ?? this.saved.files.get(key);
    return (
      own ??
      this.libraryAt(key)?.file(key) ??
      this.configurations.find(({ file }) => file.source.uri === key)?.file
    );
  }

  /** The saved files at or below `root`, in order of name. */
  filesWithin(root: string): VelaFile[] {
    return this.saved.filesWithin(root);
  }

  /** An error for each file or folder at or below `root` that could not be read. */
  failuresWithin(root: string): Problem[] {
    return this.saved.failuresWithin(root);
  }

  revisionOf(uri: string): number {
    return this.dependencies.revisionOf(uri);
  }

  lookUp(kind: DefinitionKind, type: string, at: Location): Lookup {
    const lookup = this.catalog.lookUp(kind, type, at);
    for (const each of [lookup.definition, ...lookup.rivals]) this.note(at.uri, each?.location);
    return lookup;
  }

  find(kind: DefinitionKind, type: string, from: string): Definition | undefined {
    return this.lookUp(kind, type, startOf(from)).definition;
  }

  /** All that is at hand of one kind, as seen from a file, or else from the top of the workspace. */
  namesakes(kind: DefinitionKind, from?: string): readonly Namesakes[] {
    return this.catalog.namesakes(kind, from ?? `${this.roots.folders[0] ?? ""}/`);
  }

  list(kind: DefinitionKind, from: string): readonly Definition[] {
    return this.catalog.list(kind, from);
  }

  findReferable(
    kind: Referable["kind"],
    name: string,
    at: Location,
    inAnyNamespace?: boolean,
  ): Referable | undefined {
    const found = this.catalog.findReferable(kind, name, at, inAnyNamespace);
    this.note(at.uri, found?.node.location);
    return found;
  }

  get configurations(): readonly Configuration[] {
    return this.roots.configurations ?? [];
  }

  get options(): Options {
    return (this.derived.options ??= {
      ...this.given,
      version: this.given.version ?? topConfigurations(this.roots).find(({ version }) => version)?.version,
    });
  }

  severitiesFor(uri: string): Severities {
    return { ...severitiesFor(this.roots, this.disk.canonical(uri)), ...this.given.severities };
  }

  /** A version from settings or flags overrides a pinned chart of another line. */
  get chartWish(): ChartWish {
    const pinned = topConfigurations(this.roots).find(({ chart }) => chart !== undefined)?.chart;
    const line = this.given.version?.split(".", 2).join(".");
    const holds = line === undefined || pinned?.startsWith(`${line}.`);
    return { pinned: holds ? pinned : undefined, version: this.options.version ?? this.cluster.version };
  }

  get version(): Version {
    return this.options.version ?? this.cluster.version ?? defaultVersion;
  }

  get versionFrom(): "settings" | "configuration" | "cluster" | "default" {
    if (this.options.version) return this.given.version ? "settings" : "configuration";
    return this.cluster.version ? "cluster" : "default";
  }

  /** Where a file's types are looked up, the strongest first. */
  sourcesFor(uri: string): DefinitionSource[] {
    const paths = definitionRootsFor(this.roots, this.disk.canonical(uri));
    return [
      { kind: "workspace", label: this.roots.folders.length > 0 ? "the workspace" : "the open files" },
      ...paths.map((root) => ({ kind: "path", label: `the path ${shortPath(root)}` }) as const),
      ...[this.library("cluster"), this.library("chart")].flatMap((library) => library?.source ?? []),
    ];
  }

  get kinds(): Kinds {
    return (this.derived.kinds ??= knownKinds(this.builtIns, () => this.files(), this.cluster.crds));
  }

  get externalPackages(): readonly ExternalPackage[] {
    return (this.derived.packages ??= externalPackagesOf(this.files(), this.cluster.packages));
  }

  addonOf(uri: string): Addon | undefined {
    const addon = addonOf(this.disk.canonical(uri), this.all);
    for (const { source } of addon?.code ?? []) this.note(uri, source);
    return addon;
  }

  canonical(uri: string): string {
    return this.disk.canonical(uri);
  }

  isBorrowed(uri: string): boolean {
    const key = this.disk.canonical(uri);
    return this.isRemote(key) || (!isOwnWork(this.roots, key) && sourceRootOf(this.roots, key) !== undefined);
  }

  /** Whether the file is a copy from a cluster or a chart. */
  isRemote(uri: string): boolean {
    return this.cache.sourceAt(this.disk.canonical(uri)) !== undefined;
  }

  sourceOf({ location }: { location: Pick<Location, "uri"> }): DefinitionSource {
    const uri = this.disk.canonical(location.uri);
    const library = this.libraryAt(uri);
    const namespace = library?.entry(uri)?.namespace ?? systemNamespace;
    if (library && namespace !== systemNamespace)
      return { ...library.source, label: `the namespace ${namespace} of ${library.source.label}` };
    const root = this.isBorrowed(uri) ? sourceRootOf(this.roots, uri) : undefined;
    const local = root ? ({ kind: "path", label: `the path ${shortPath(root)}` } as const) : undefined;
    return (
      library?.source ?? this.cache.sourceAt(uri) ?? local ?? { kind: "workspace", label: "the workspace" }
    );
  }

  files(): VelaFile[] {
    return [...this.all.values()];
  }

  /** Call it when the cache has changed. */
  rereadCache(): void {
    this.forget("libraries");
  }

  private note(asker: string, answer: { uri: string } | undefined): void {
    if (answer) this.dependencies.note(asker, answer.uri);
  }

  /** Nothing is built on a plain Application, so typing in one leaves every analysis of CUE standing. */
  private forgetWhatUses(files: readonly (VelaFile | undefined)[]): void {
    for (const file of files.flatMap((each) => each ?? [])) {
      if (bearsOnCatalog(file)) this.forget("catalog");
      if (mayHoldCrd(file)) this.forget("kinds");
      if (mayHoldPackage(file)) this.forget("packages");
      // It may be a part of an addon.
      if (file.language === "cue") this.dependencies.touchAll();
    }
  }

  private forget(...parts: (keyof Derived)[]): void {
    this.dependencies.touchAll();
    for (const part of parts) this.derived[part] = undefined;
  }

  get roots(): Roots {
    return this.saved.roots;
  }

  private get all(): Map<string, VelaFile> {
    return (this.derived.files ??= this.saved.beneath(this.opened));
  }

  private get catalog(): CatalogIndex {
    return (this.derived.catalog ??= new CatalogIndex({
      roots: this.roots,
      files: () => this.all,
      // An open copy from the cache must not pass for the user's work, unless a root names it.
      isCopy: (uri) => !this.saved.files.has(uri) && this.isRemote(uri),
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
    return library?.entry(uri) ? library : undefined;
  }

  private enqueue(change: () => Promise<void>): Promise<void> {
    return (this.ready = this.ready.then(change));
  }
}
