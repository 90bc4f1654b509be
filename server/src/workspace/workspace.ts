import { messageOf, type Problem, problem } from "../base/problem";
import type { Catalog, Definition, DefinitionKind, Referable, VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { CatalogIndex } from "./catalog-index";
import { type Files, isWithin, languageOf, withAncestors } from "./files";

export interface Roots {
  /** Files and folders that are the user's work. */
  readonly folders: readonly string[];
  /** Further sources of definitions. The first that has a name wins. */
  readonly definitionPaths: readonly string[];
}

/** The files at hand, with the editor's unsaved text over what is on disk. All names are URIs. */
export class Workspace implements Catalog {
  /** Settles when the roots have been read. */
  ready: Promise<void> = Promise.resolve();
  private roots: Roots = { folders: [], definitionPaths: [] };
  private saved = new Map<string, VelaFile>();
  private readonly opened = new Map<string, VelaFile>();
  private readonly failures = new Map<string, Problem>();
  private index?: CatalogIndex;

  constructor(private readonly files: Files) {}

  setRoots(roots: Roots): Promise<void> {
    return this.enqueue(async () => {
      const saved = new Map<string, VelaFile>();
      this.failures.clear();
      for (const root of [...roots.folders, ...roots.definitionPaths]) await this.load(root, saved, true);
      this.roots = roots;
      this.saved = saved;
    });
  }

  /** Reads again what was created, changed or deleted on disk. Says whether any of it was ours. */
  async refresh(uris: readonly string[]): Promise<boolean> {
    let mattered = false;
    await this.enqueue(async () => {
      const roots = [...this.roots.folders, ...this.roots.definitionPaths];
      const changed = new Set(uris.filter((uri) => roots.some((root) => this.files.covers(root, uri))));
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
    this.opened.set(this.files.canonical(uri), file);
    this.index = undefined;
    return file;
  }

  close(uri: string): void {
    this.opened.delete(this.files.canonical(uri));
    this.index = undefined;
  }

  file(uri: string): VelaFile | undefined {
    const key = this.files.canonical(uri);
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

  private get catalog(): CatalogIndex {
    return (this.index ??= new CatalogIndex(
      [...new Map([...this.saved, ...this.opened])].map(([uri, file]) => ({
        uri,
        file,
        rank: this.rankOf(uri),
      })),
      (uri) => this.files.canonical(uri),
    ));
  }

  /** The workspace and lone open files come first, then each path of definitions in turn. */
  private rankOf(uri: string): number {
    if (this.roots.folders.some((root) => isWithin(root, uri))) return 0;
    return this.roots.definitionPaths.findIndex((root) => isWithin(root, uri)) + 1;
  }

  private enqueue(change: () => Promise<void>): Promise<void> {
    return (this.ready = this.ready.then(change).then(() => (this.index = undefined)));
  }

  private async load(root: string, saved: Map<string, VelaFile>, named: boolean): Promise<void> {
    const fail = (uri: string, error: unknown): void => {
      const location = { uri, span: { start: 0, end: 0 } };
      this.failures.set(uri, problem("error", "unreadable-file", location, messageOf(error)));
    };
    for (const uri of await this.files.list(root, named, fail)) {
      try {
        const file = saved.get(uri) ?? readVelaFile(uri, await this.files.read(uri), languageOf(uri));
        if ((named && uri === root) || isOfInterest(file)) saved.set(uri, file);
        this.failures.delete(uri);
      } catch (error) {
        fail(uri, error);
      }
    }
  }
}

/** The others, such as lock files, need not stay in memory. */
function isOfInterest({ language, definitions, applications, referables, problems }: VelaFile): boolean {
  return (
    language === "cue" || [definitions, applications, referables, problems].some((list) => list.length > 0)
  );
}
