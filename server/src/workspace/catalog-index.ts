import { stringAt } from "../base/json";
import { type Location, touches } from "../base/span";
import { systemNamespace } from "../vela/built-in";
import type { Catalog, Definition, DefinitionKind, Lookup, Referable, VelaFile } from "../vela/model";
import { autoUpdateAnnotation, byNewest, newestUnder, splitType } from "../vela/revision";
import { addonCircles } from "./addons";
import { isWithin } from "./files";
import type { Library } from "./library";
import { pinFor, rankOf, type Roots } from "./roots";

/** All that the catalog is made of, at one moment. */
export interface Holdings {
  readonly roots: Roots;
  /** The files outside the libraries, by canonical URI. */
  readonly files: ReadonlyMap<string, VelaFile>;
  library(kind: "cluster" | "chart"): Library | undefined;
  /** Any file, a library's included. */
  file(uri: string): VelaFile | undefined;
  canonical(uri: string): string;
}

/** Everything of one kind and name. */
export interface Namesakes {
  readonly name: string;
  readonly hit?: Definition;
  /** What the hit shadows, revisions, and what serves other namespaces. */
  readonly others: readonly Definition[];
}

interface Shelved<Item> {
  readonly uri: string;
  readonly rank?: number;
  readonly item: Item;
}

type Shelf<Item> = Map<string, Shelved<Item>[]>;

/** Who wants to know. */
interface Asker {
  readonly uri: string;
  readonly namespace?: string;
  readonly autoUpdate: boolean;
}

const libraryOrder = ["cluster", "chart"] as const;

/** Resolves names in the order that docs/definitions-at-hand.md gives. */
export class CatalogIndex implements Catalog {
  private readonly definitions: Shelf<Definition> = new Map();
  private readonly referables: Shelf<Referable> = new Map();

  constructor(private readonly holdings: Holdings) {
    for (const [uri, { definitions, referables }] of holdings.files) {
      if (definitions.length + referables.length === 0) continue;
      const rank = rankOf(holdings.roots, uri);
      for (const item of definitions) shelve(this.definitions, { uri, rank, item });
      for (const item of referables) shelve(this.referables, { uri, rank, item });
    }
  }

  find(kind: DefinitionKind, type: string, from: string): Definition | undefined {
    return this.lookUp(kind, type, startOf(from)).definition;
  }

  lookUp(kind: DefinitionKind, type: string, at: Location): Lookup {
    const { name, revision } = splitType(type);
    const asker = this.askerAt(at);
    const lookup =
      revision === undefined ? this.latest(kind, name, asker) : this.revised(kind, name, revision, asker);
    const pin = pinFor(this.holdings.roots, kind, name, asker.uri)?.written;
    const workload = !lookup.definition && kind === "component" && this.lookUp("workload", type, at);
    return workload && workload.definition ? workload : { ...lookup, pin };
  }

  list(kind: DefinitionKind, from: string): Definition[] {
    const names = new Set([...this.names(kind), ...(kind === "component" ? this.names("workload") : [])]);
    return [...names].flatMap((name) => this.find(kind, name, from) ?? []);
  }

  namesakes(kind: DefinitionKind, from: string): Namesakes[] {
    const asker = this.askerAt(startOf(from));
    return this.names(kind).map((name) => {
      const hit = this.latest(kind, name, asker).definition;
      const all = [
        ...(this.definitions.get(`${kind} ${name}`) ?? []).map(({ item }) => item),
        ...libraryOrder.flatMap((each) => this.inLibrary(this.holdings.library(each), kind, name)),
      ];
      return { name, hit, others: all.filter((each) => each !== hit) };
    });
  }

  findReferable(kind: Referable["kind"], name: string, from: string): Referable | undefined {
    return this.byCloseness(
      this.referables.get(`${kind} ${name}`) ?? [],
      this.holdings.canonical(from),
    )[0]?.[0];
  }

  private latest(kind: DefinitionKind, name: string, asker: Asker): Lookup {
    for (const tier of this.tiers(kind, name, asker)) {
      const current = tier.filter(({ isSnapshot }) => !isSnapshot);
      // Versions of one definition are meant to lie side by side.
      const isVersioned = current.every(({ revision }) => revision !== undefined);
      if (isVersioned) current.sort((a, b) => byNewest(a.revision ?? "", b.revision ?? ""));
      const [definition, ...rest] = current;
      if (definition)
        return {
          definition,
          rivals: rest.filter((each) => !isVersioned || each.revision === definition.revision),
        };
    }
    return { rivals: [] };
  }

  private revised(kind: DefinitionKind, name: string, asked: string, asker: Asker): Lookup {
    const tiers = [...this.tiers(kind, name, asker)];
    const revisions = [...new Set(tiers.flat().flatMap(({ revision }) => revision ?? []))].sort(byNewest);
    const meant = asker.autoUpdate && !revisions.includes(asked) ? newestUnder(asked, revisions) : asked;
    for (const tier of meant === undefined ? [] : tiers) {
      const matches = tier.filter(({ revision }) => revision === meant);
      // A snapshot only repeats the definition beside it.
      const [definition, ...rivals] = matches.filter(({ isSnapshot }) => !isSnapshot);
      if (matches[0]) return { definition: definition ?? matches[0], rivals };
    }
    return { ...this.latest(kind, name, asker), otherRevisions: revisions };
  }

  /** Groups of equal standing, the strongest first. A library is read only if nothing before it answers. */
  private *tiers(kind: DefinitionKind, name: string, asker: Asker): Generator<Definition[]> {
    const pinned = pinFor(this.holdings.roots, kind, name, asker.uri)?.source;
    const shelved = this.definitions.get(`${kind} ${name}`) ?? [];
    const eligible =
      pinned === undefined
        ? shelved
        : shelved.filter(({ uri }) => isWithin(pinned, uri)).map((each) => ({ ...each, rank: 0 }));
    yield* this.byCloseness(eligible, asker.uri);

    for (const source of libraryOrder.filter((each) => each === (pinned ?? each))) {
      const library = this.holdings.library(source);
      for (const namespace of new Set([asker.namespace || library?.defaultNamespace, systemNamespace]))
        yield this.inLibrary(library, kind, name, namespace);
    }
  }

  private byCloseness<Item>(candidates: readonly Shelved<Item>[], asker: string): Item[][] {
    const circles = candidates.length > 1 ? addonCircles(asker, this.holdings.files) : () => 0;
    const scored = candidates.flatMap(({ uri, rank, item }) => {
      if (uri === asker) return [{ item, score: [0, 0, 0, 0] }];
      if (rank === undefined) return [];
      return [{ item, score: rank === 0 ? [0, circles(uri), ...stepsBetween(asker, uri)] : [rank, 0, 0, 0] }];
    });
    const compare = (a: number[], b: number[]): number =>
      a.map((each, index) => each - (b[index] ?? 0)).find(Boolean) ?? 0;
    const tiers = new Map<string, Item[]>();
    for (const { item, score } of scored.sort((a, b) => compare(a.score, b.score)))
      tiers.set(score.join(), [...(tiers.get(score.join()) ?? []), item]);
    return [...tiers.values()];
  }

  private inLibrary(
    library: Library | undefined,
    kind: DefinitionKind,
    name: string,
    namespace?: string,
  ): Definition[] {
    const isMeant = (each: { kind: string; name: string }): boolean =>
      each.kind === kind && each.name === name;
    return (library?.entries ?? [])
      .filter((entry) => isMeant(entry) && entry.namespace === (namespace ?? entry.namespace))
      .flatMap(({ uri }) => this.holdings.file(uri)?.definitions.filter(isMeant) ?? []);
  }

  private names(kind: DefinitionKind): string[] {
    const all = [
      ...[...this.definitions.values()].flatMap(([first]) => first?.item ?? []),
      ...libraryOrder.flatMap((each) => this.holdings.library(each)?.entries ?? []),
    ];
    return [...new Set(all.filter((each) => each.kind === kind).map(({ name }) => name))];
  }

  /** The Application at that place, or else the first in the file, gives the namespace and the annotations. */
  private askerAt({ uri, span }: Location): Asker {
    const { applications = [], referables = [] } = this.holdings.file(uri) ?? {};
    const nodes = [...applications.map(({ form }) => form.node), ...referables.map(({ node }) => node)];
    const resource = (nodes.findLast(({ location }) => touches(location.span, span.start)) ?? nodes[0])
      ?.value;
    return {
      uri: this.holdings.canonical(uri),
      namespace: stringAt(resource, "metadata", "namespace"),
      autoUpdate: stringAt(resource, "metadata", "annotations", autoUpdateAnnotation) === "true",
    };
  }
}

function startOf(uri: string): Location {
  return { uri, span: { start: 0, end: 0 } };
}

/** Up to the common folder, then down from it. */
function stepsBetween(from: string, to: string): [number, number] {
  const [start, end] = [from.split("/"), to.split("/")];
  const shared = end.findIndex((step, index) => step !== start[index]);
  return [start.length - shared, end.length - shared];
}

function shelve<Item extends { kind: string; name: string }>(shelf: Shelf<Item>, entry: Shelved<Item>): void {
  const key = `${entry.item.kind} ${entry.item.name}`;
  shelf.set(key, [...(shelf.get(key) ?? []), entry]);
}
