import { messageOf, type Problem, problem } from "../base/problem";
import type { VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { addonMetadata, addonPartsAround } from "./addons";
import { isConfiguration } from "./configuration";
import { mayHoldPackage } from "./external-packages";
import { type Files, isWithin, languageOf, withAncestors } from "./files";
import { mayHoldCrd } from "./known-kinds";
import { definitionRoots, isExcluded, pinnedRoots, type Roots } from "./roots";

/** What is on disk under some roots. All names are URIs. */
export class SavedFiles {
  files = new Map<string, VelaFile>();
  private readonly failures = new Map<string, Problem>();
  /** What lies outside the roots but belongs to an addon inside them. */
  private addonParts: readonly string[] = [];

  constructor(
    private readonly disk: Files,
    readonly roots: Roots,
  ) {}

  static async read(disk: Files, roots: Roots): Promise<SavedFiles> {
    const saved = new SavedFiles(disk, roots);
    for (const root of allOf(roots))
      await saved.load(root, saved.files, true, (uri) => !isExcluded(roots, root, uri));
    saved.addonParts = await addonPartsAround(roots.folders, disk);
    for (const part of saved.addonParts) await saved.load(part, saved.files, false, () => true);
    return saved;
  }

  /** Gives the files that went and those that came. A changed file is both. */
  async refresh(uris: readonly string[]): Promise<VelaFile[]> {
    const roots = [...allOf(this.roots), ...this.addonParts];
    const isOurs = (uri: string): boolean =>
      roots.some((root) => this.disk.covers(root, uri) && !isExcluded(this.roots, root, uri));
    // A root may come or go with a folder above it.
    const changed = new Set([
      ...uris.filter(isOurs),
      ...roots.filter((root) => uris.some((uri) => isWithin(uri, root))),
    ]);
    if (changed.size === 0) return [];
    const before = this.files;
    const files = new Map(
      [...before].filter(([uri]) => !withAncestors(uri).some((each) => changed.has(each))),
    );
    for (const uri of this.failures.keys())
      if (withAncestors(uri).some((each) => changed.has(each))) this.failures.delete(uri);
    for (const uri of changed) await this.load(uri, files, false, isOurs);
    this.files = files;
    return [...before, ...files].flatMap(([uri, file]) => (before.get(uri) === files.get(uri) ? [] : file));
  }

  /**
   * The unsaved files over the saved, by root and then by name. Between equals the order decides, so it must
   * not depend on what was edited when.
   */
  beneath(opened: ReadonlyMap<string, VelaFile>): Map<string, VelaFile> {
    const roots = allOf(this.roots);
    const placed = [...new Map([...this.files, ...opened])].map(([uri, file]) => {
      const index = roots.findIndex((root) => isWithin(root, uri));
      // A folder comes before the longer names that start with its own, as in a listing.
      return { uri, file, rank: index < 0 ? roots.length : index, name: uri.replaceAll("/", "\0") };
    });
    placed.sort((a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1));
    return new Map(placed.map(({ uri, file }) => [uri, file]));
  }

  filesWithin(root: string): VelaFile[] {
    return this.within(root, this.files);
  }

  failuresWithin(root: string): Problem[] {
    return this.within(root, this.failures);
  }

  private within<T>(root: string, byUri: ReadonlyMap<string, T>): T[] {
    return [...byUri]
      .filter(([uri]) => isWithin(root, uri) && !isExcluded(this.roots, root, uri))
      .map(([, each]) => each);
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
        const file = saved.get(uri) ?? (await this.skim(uri));
        if ((named && uri === root) || isOfInterest(file)) saved.set(uri, file);
        this.failures.delete(uri);
      } catch (error) {
        fail(uri, error);
      }
    }
  }

  private async skim(uri: string): Promise<VelaFile> {
    const text = await this.disk.read(uri);
    return readVelaFile(uri, text, languageOf(uri, text));
  }
}

function allOf(roots: Roots): string[] {
  return [...new Set([...roots.folders, ...definitionRoots(roots), ...pinnedRoots(roots)])];
}

/** The others, such as lock files, need not stay in memory. */
function isOfInterest(file: VelaFile): boolean {
  const { language, source, definitions, applications, referables, problems } = file;
  if (language === "cue" || source.uri.endsWith(`/${addonMetadata}`)) return true;
  if (file.suites || mayHoldPackage(file) || mayHoldCrd(file)) return true;
  return [definitions, applications, referables, problems].some((list) => list.length > 0);
}
