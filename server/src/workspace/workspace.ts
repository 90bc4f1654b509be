import type { JsonObject } from "../base/json";
import { messageOf, type Problem, problem } from "../base/problem";
import type { BuiltIns, Kinds } from "../kubernetes/kinds";
import type { Addon, DefinitionSource, Environment, ExternalPackage, Options } from "../vela/environment";
import type { Definition, DefinitionKind, Referable, VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { defaultVersion, type Version } from "../vela/version";
import { addonMetadata, addonOf, addonPartsAround } from "./addons";
import { CatalogIndex, type Source } from "./catalog-index";
import { externalPackagesOf, packageGroup } from "./external-packages";
import { type Files, isWithin, languageOf, withAncestors } from "./files";
import { knownKinds } from "./known-kinds";

export interface Roots {
  /** Files and folders that are the user's work. */
  readonly folders: readonly string[];
  /** Further sources of definitions. The first that has a name wins. */
  readonly definitionPaths: readonly string[];
}

/** What was last read from the connected cluster. */
export interface ClusterFacts {
  readonly version?: Version;
  readonly crds: readonly JsonObject[];
  readonly packages: readonly JsonObject[];
}

/** The files at hand, with the editor's unsaved text over what is on disk. All names are URIs. */
export class Workspace implements Environment {
  /** Settles when the roots have been read. */
  ready: Promise<void> = Promise.resolve();
  revision = 0;
  options: Options = {};
  private roots: Roots = { folders: [], definitionPaths: [] };
  /** What lies outside the roots but belongs to an addon inside them. */
  private addonParts: readonly string[] = [];
  private saved = new Map<string, VelaFile>();
  private readonly opened = new Map<string, VelaFile>();
  private readonly failures = new Map<string, Problem>();
  private cluster: ClusterFacts = { crds: [], packages: [] };
  /** What is worked out from all of the above, each part when first asked for. */
  private derived: {
    files?: Map<string, VelaFile>;
    catalog?: CatalogIndex;
    kinds?: Kinds;
    packages?: ExternalPackage[];
  } = {};

  constructor(
    private readonly disk: Files,
    private readonly builtIns: () => BuiltIns = () => ({ kinds: [], types: {} }),
  ) {}

  setOptions(options: Options): void {
    this.options = options;
    this.advance();
  }

  setCluster(facts: ClusterFacts): void {
    this.cluster = facts;
    this.advance();
  }

  setRoots(roots: Roots): Promise<void> {
    return this.enqueue(async () => {
      const saved = new Map<string, VelaFile>();
      this.failures.clear();
      for (const root of [...roots.folders, ...roots.definitionPaths]) await this.load(root, saved, true);
      this.addonParts = await addonPartsAround(roots.folders, this.disk);
      for (const part of this.addonParts) await this.load(part, saved, false);
      this.roots = roots;
      this.saved = saved;
    });
  }

  /** Reads again what was created, changed or deleted on disk. Says whether any of it was ours. */
  async refresh(uris: readonly string[]): Promise<boolean> {
    let mattered = false;
    await this.enqueue(async () => {
      const roots = [...this.roots.folders, ...this.roots.definitionPaths, ...this.addonParts];
      const changed = new Set(uris.filter((uri) => roots.some((root) => this.disk.covers(root, uri))));
      const saved = new Map(
        [...this.saved].filter(([uri]) => !withAncestors(uri).some((each) => changed.has(each))),
      );
      const kept = saved.size;
      for (const uri of changed) await this.load(uri, saved, false);
      mattered = kept !== this.saved.size || kept !== saved.size;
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
    return this.opened.get(key) ?? this.saved.get(key);
  }

  /** The saved files at or below `root`, in order of name. */
  filesWithin(root: string): VelaFile[] {
    return [...this.saved].filter(([uri]) => isWithin(root, uri)).map(([, file]) => file);
  }

  /** An error for each file or folder at or below `root` that could not be read. */
  failuresWithin(root: string): Problem[] {
    return [...this.failures].filter(([uri]) => isWithin(root, uri)).map(([, failure]) => failure);
  }

  find(kind: DefinitionKind, name: string, from: string): Definition | undefined {
    return this.catalog.find(kind, name, from);
  }

  list(kind: DefinitionKind, from: string): Definition[] {
    return this.catalog.list(kind, from);
  }

  findReferable(kind: Referable["kind"], name: string, from: string): Referable | undefined {
    return this.catalog.findReferable(kind, name, from);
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
    return this.rankOf(this.disk.canonical(uri)) > 0;
  }

  sourceOf({ location }: Definition): DefinitionSource {
    const root = this.roots.definitionPaths[this.rankOf(this.disk.canonical(location.uri)) - 1];
    return root === undefined
      ? { kind: "workspace", label: "the workspace" }
      : { kind: "path", label: `the path ${decodeURIComponent(root.replace(/.*\//, ""))}` };
  }

  files(): VelaFile[] {
    return [...this.all.values()];
  }

  private get all(): Map<string, VelaFile> {
    return (this.derived.files ??= new Map([...this.saved, ...this.opened]));
  }

  private get catalog(): CatalogIndex {
    const sources = (): Source[] =>
      [...this.all].map(([uri, file]) => ({ uri, file, rank: this.rankOf(uri) }));
    return (this.derived.catalog ??= new CatalogIndex(sources(), (uri) => this.disk.canonical(uri)));
  }

  private advance(): void {
    this.revision++;
    this.derived = {};
  }

  /** The workspace and lone open files come first, then each path of definitions in turn. */
  private rankOf(uri: string): number {
    if (this.roots.folders.some((root) => isWithin(root, uri))) return 0;
    return this.roots.definitionPaths.findIndex((root) => isWithin(root, uri)) + 1;
  }

  private enqueue(change: () => Promise<void>): Promise<void> {
    return (this.ready = this.ready.then(change).then(() => this.advance()));
  }

  private async load(root: string, saved: Map<string, VelaFile>, named: boolean): Promise<void> {
    const fail = (uri: string, error: unknown): void => {
      const location = { uri, span: { start: 0, end: 0 } };
      this.failures.set(uri, problem("error", "unreadable-file", location, messageOf(error)));
    };
    for (const uri of await this.disk.list(root, named, fail)) {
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
