import { byRank } from "../base/order";
import { type Location, startOf, touches } from "../base/span";
import { areApart, namespaceOf } from "../vela/application/namespaces";
import { systemNamespace } from "../vela/built-in";
import type { Definition, DefinitionKind, Lookup, Referable, VelaFile } from "../vela/model";
import { followsDefinitions, byNewest, newestUnder, splitType } from "../vela/revision";
import { addonCircles, addonMetadata } from "./addons";
import { isWithin } from "./files";
import type { Library, LibraryEntry } from "./library";
import { pinFor, rankOf, type Roots, strangersAmong } from "./roots";
import { Shelf } from "./shelf";

/** All that the catalog is made of. An index is good until the roots change, or a file that `bearsOnCatalog`. */
export interface Holdings {
  readonly roots: Roots;
  /** By canonical URI. */
  files(): ReadonlyMap<string, VelaFile>;
  /** Whether one of `files` is merely a library's file that is open. */
  isCopy(uri: string): boolean;
  library(kind: "cluster" | "chart"): Library | undefined;
  /** Any file, a library's included. */
  file(uri: string): VelaFile | undefined;
  canonical(uri: string): string;
}

/** Everything of one kind and name. */
export interface Namesakes {
  readonly name: string;
  readonly hit?: Definition;
  /** What the hit shadows, other versions, and what serves other namespaces. */
  readonly others: readonly Definition[];
  /** A cluster's DefinitionRevisions. They can be thousands, so they are left unparsed. */
  readonly snapshots: readonly LibraryEntry[];
}

interface Shelved<Item> {
  readonly uri: string;
  readonly isPinned?: boolean;
  item: Item;
}

/** Who wants to know. */
interface Asker {
  readonly uri: string;
  readonly namespace?: string;
  readonly autoUpdate: boolean;
}

const libraryOrder = ["cluster", "chart"] as const;
const afterAllPaths = Number.MAX_SAFE_INTEGER;

export function bearsOnCatalog({ source, definitions, referables }: VelaFile): boolean {
  return definitions.length + referables.length > 0 || source.uri.endsWith(`/${addonMetadata}`);
}

/** Whether the catalog would rank the two alike. An addon's metadata says what comes first for others. */
export function hasSameNames(before: VelaFile, after: VelaFile): boolean {
  const namesIn = ({ definitions, referables }: VelaFile): string =>
    JSON.stringify([
      definitions.map(({ kind, name, revision, isSnapshot }) => [kind, name, revision, isSnapshot]),
      referables.map(({ kind, name, node }) => [kind, name, namespaceOf(node.value)]),
    ]);
  return !after.source.uri.endsWith(`/${addonMetadata}`) && namesIn(before) === namesIn(after);
}

/** The last answer for each kind, which serves while it is asked for with the very same inputs. */
class LastAnswers<Answer> {
  private readonly byKind = new Map<DefinitionKind, { inputs: readonly unknown[]; answer: Answer }>();

  get(kind: DefinitionKind, inputs: readonly unknown[], work: () => Answer): Answer {
    const last = this.byKind.get(kind);
    if (last?.inputs.every((each, index) => each === inputs[index])) return last.answer;
    const answer = work();
    this.byKind.set(kind, { inputs, answer });
    return answer;
  }

  forget(): void {
    this.byKind.clear();
  }
}

/** Resolves names in the order that docs/definitions-at-hand.md gives. */
export class CatalogIndex {
  private readonly definitions = new Shelf<Shelved<Definition>>();
  private readonly referables = new Shelf<Shelved<Referable>>();
  private readonly lists = new LastAnswers<readonly Definition[]>();
  private readonly overviews = new LastAnswers<readonly Namesakes[]>();

  constructor(private readonly holdings: Holdings) {
    for (const [uri, { definitions, referables }] of holdings.files()) {
      if (definitions.length + referables.length === 0 || holdings.isCopy(uri)) continue;
      for (const item of definitions) this.definitions.add(item, { uri, item });
      for (const item of referables) this.referables.add(item, { uri, item });
    }
  }

  /** Puts a file's new text in the place of the old, which `hasSameNames`. */
  replace(uri: string, { definitions, referables }: VelaFile): void {
    replaceOn(this.definitions, uri, definitions);
    replaceOn(this.referables, uri, referables);
    if (definitions.length > 0) for (const answers of [this.lists, this.overviews]) answers.forget();
  }

  lookUp(kind: DefinitionKind, type: string, at: Location): Lookup {
    return this.resolve(kind, type, this.askerAt(at));
  }

  /** The same array, for as long as nothing in it changes. */
  list(kind: DefinitionKind, from: string): readonly Definition[] {
    const asker = this.askerAt(startOf(from));
    return this.lists.get(kind, this.inputsOf(asker), () => {
      const names = new Set([...this.names(kind), ...(kind === "component" ? this.names("workload") : [])]);
      return [...names].flatMap((name) => this.resolve(kind, name, asker).definition ?? []);
    });
  }

  /** The same array, for as long as nothing in it changes. */
  namesakes(kind: DefinitionKind, from: string): readonly Namesakes[] {
    const asker = this.askerAt(startOf(from));
    return this.overviews.get(kind, this.inputsOf(asker), () =>
      this.names(kind).map((name) => {
        const hit = this.latest(kind, name, asker).definition;
        const entries = libraryOrder.flatMap((each) => this.holdings.library(each)?.named(kind, name) ?? []);
        const all = [
          ...this.definitions.get(kind, name).map(({ item }) => item),
          ...entries.filter(isCurrent).flatMap((entry) => this.definitionsIn(entry)),
        ];
        const snapshots = entries.filter((entry) => !isCurrent(entry));
        return { name, hit, others: all.filter((each) => each !== hit), snapshots };
      }),
    );
  }

  findReferable(
    kind: Referable["kind"],
    name: string,
    at: Location,
    inAnyNamespace = false,
  ): Referable | undefined {
    const { uri, namespace } = this.askerAt(at);
    const namespaceIn = ({ node }: Referable): string | undefined => namespaceOf(node.value);
    const nearest = this.byCloseness(this.referables.get(kind, name), uri)
      .map((tier) => tier.filter((each) => inAnyNamespace || !areApart(namespaceIn(each), namespace)))
      .find((tier) => tier.length > 0);
    const likely = [namespace, undefined, "default"].flatMap(
      (wanted) => nearest?.filter((each) => namespaceIn(each) === wanted) ?? [],
    );
    return likely[0] ?? nearest?.[0];
  }

  /** What a listing depends on, besides the shelves. */
  private inputsOf({ uri, namespace, autoUpdate }: Asker): unknown[] {
    return [uri, namespace, autoUpdate, ...libraryOrder.map((each) => this.holdings.library(each))];
  }

  private resolve(kind: DefinitionKind, type: string, asker: Asker): Lookup {
    const { name, revision } = splitType(type);
    const lookup =
      revision === undefined ? this.latest(kind, name, asker) : this.revised(kind, name, revision, asker);
    const pin = pinFor(this.holdings.roots, kind, name, asker.uri)?.written;
    const workload = !lookup.definition && kind === "component" && this.resolve("workload", type, asker);
    return workload && workload.definition ? workload : { ...lookup, pin };
  }

  private latest(kind: DefinitionKind, name: string, asker: Asker): Lookup {
    for (const tier of this.tiers(kind, name, asker, isCurrent)) {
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
    const tiers = [...this.tiers(kind, name, asker, () => true)];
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
  private *tiers(
    kind: DefinitionKind,
    name: string,
    asker: Asker,
    isWanted: (entry: LibraryEntry) => boolean,
  ): Generator<Definition[]> {
    const pinned = pinFor(this.holdings.roots, kind, name, asker.uri)?.source;
    const shelved = this.definitions.get(kind, name);
    const eligible =
      pinned === undefined
        ? shelved
        : shelved.filter(({ uri }) => isWithin(pinned, uri)).map((each) => ({ ...each, isPinned: true }));
    yield* this.byCloseness(eligible, asker.uri);

    for (const source of libraryOrder.filter((each) => each === (pinned ?? each))) {
      const library = this.holdings.library(source);
      const entries = library?.named(kind, name).filter(isWanted) ?? [];
      for (const namespace of new Set([asker.namespace || library?.defaultNamespace, systemNamespace]))
        yield entries
          .filter((each) => each.namespace === namespace)
          .flatMap((each) => this.definitionsIn(each));
    }
  }

  private byCloseness<Item>(candidates: readonly Shelved<Item>[], asker: string): Item[][] {
    const circles = candidates.length > 1 ? addonCircles(asker, this.holdings.files()) : () => 0;
    const { roots } = this.holdings;
    const uris = candidates.map(({ uri }) => uri);
    const strangers = strangersAmong(roots, uris, asker);
    const scored = candidates.flatMap(({ uri, isPinned, item }) => {
      if (uri === asker) return [{ item, score: [0, 0, 0, 0] }];
      const rank = isPinned ? 0 : rankOf(roots, uri, asker);
      if (rank === undefined) return [];
      if (rank > 0) return [{ item, score: [rank, 0, 0, 0] }];
      const standing = !isPinned && strangers.includes(uri) ? afterAllPaths : 0;
      return [{ item, score: [standing, circles(uri), ...stepsBetween(asker, uri)] }];
    });
    const tiers = new Map<string, Item[]>();
    for (const { item, score } of scored.sort(byRank(({ score }) => score)))
      tiers.set(score.join(), [...(tiers.get(score.join()) ?? []), item]);
    return [...tiers.values()];
  }

  private definitionsIn({ uri, kind, name }: LibraryEntry): Definition[] {
    return (
      this.holdings.file(uri)?.definitions.filter((each) => each.kind === kind && each.name === name) ?? []
    );
  }

  private names(kind: DefinitionKind): string[] {
    const inLibraries = libraryOrder.flatMap((each) => this.holdings.library(each)?.names(kind) ?? []);
    return [...new Set([...this.definitions.names(kind), ...inLibraries])];
  }

  /** The Application at that place, or else the first in the file, gives the namespace and the annotations. */
  private askerAt({ uri, span }: Location): Asker {
    const { applications = [], referables = [] } = this.holdings.file(uri) ?? {};
    const nodes = [...applications.map(({ form }) => form.node), ...referables.map(({ node }) => node)];
    const resource = (nodes.findLast(({ location }) => touches(location.span, span.start)) ?? nodes[0])
      ?.value;
    return {
      uri: this.holdings.canonical(uri),
      namespace: namespaceOf(resource),
      autoUpdate: followsDefinitions(resource),
    };
  }
}

function isCurrent({ revision }: LibraryEntry): boolean {
  return revision === undefined;
}

function replaceOn<Item extends Definition | Referable>(
  shelf: Shelf<Shelved<Item>>,
  uri: string,
  items: readonly Item[],
): void {
  // Namesakes in one file lie on the shelf in the order of the file.
  const replaced = new Set<Shelved<Item>>();
  for (const item of items) {
    const old = shelf.get(item.kind, item.name).find((each) => each.uri === uri && !replaced.has(each));
    if (old) replaced.add(Object.assign(old, { item }));
  }
}

/** Up to the common folder, then down from it. */
function stepsBetween(from: string, to: string): [number, number] {
  const [start, end] = [from.split("/"), to.split("/")];
  const shared = end.findIndex((step, index) => step !== start[index]);
  return [start.length - shared, end.length - shared];
}
