import type { Catalog, Definition, DefinitionKind, Referable, VelaFile } from "../vela/model";

export interface Source {
  readonly uri: string;
  readonly file: VelaFile;
  /** A lower one wins. */
  readonly rank: number;
}

type Shelf<Item> = Map<string, { source: Source; item: Item }[]>;

/** Resolves names among a fixed set of files: by rank, then by nearness to the file that asks. */
export class CatalogIndex implements Catalog {
  private readonly definitions: Shelf<Definition> = new Map();
  private readonly referables: Shelf<Referable> = new Map();

  constructor(
    sources: readonly Source[],
    private readonly canonical: (uri: string) => string,
  ) {
    for (const source of sources) {
      for (const definition of source.file.definitions) shelve(this.definitions, source, definition);
      for (const referable of source.file.referables) shelve(this.referables, source, referable);
    }
  }

  find(kind: DefinitionKind, name: string, from: string): Definition | undefined {
    const found = this.best(this.definitions, `${kind} ${name}`, from);
    return found ?? (kind === "component" ? this.find("workload", name, from) : undefined);
  }

  list(kind: DefinitionKind, from: string): Definition[] {
    const names = [...this.definitions.values()].flatMap(([first]) => (first ? [first.item.name] : []));
    return [...new Set(names)].flatMap((name) => this.find(kind, name, from) ?? []);
  }

  findReferable(kind: Referable["kind"], name: string, from: string): Referable | undefined {
    return this.best(this.referables, `${kind} ${name}`, from);
  }

  private best<Item>(shelf: Shelf<Item>, key: string, from: string): Item | undefined {
    const candidates = shelf.get(key) ?? [];
    if (candidates.length < 2) return candidates[0]?.item;
    const asker = this.canonical(from).split("/");
    const distance = ({ uri, rank }: Source): number => {
      const steps = uri.split("/");
      const shared = steps.findIndex((step, index) => step !== asker[index]);
      // Up to the common folder counts for more than down from it.
      return rank > 0 || shared < 0 ? 0 : (asker.length - shared) * 1000 + steps.length - shared;
    };
    return candidates.toSorted(
      (a, b) => a.source.rank - b.source.rank || distance(a.source) - distance(b.source),
    )[0]?.item;
  }
}

function shelve<Item extends { kind: string; name: string }>(
  shelf: Shelf<Item>,
  source: Source,
  item: Item,
): void {
  const key = `${item.kind} ${item.name}`;
  shelf.set(key, [...(shelf.get(key) ?? []), { source, item }]);
}
