/** Reads a `.vela-ls.yaml`. Each mistake is reported on its line, and only that part is left out. */
import { LRUCache } from "lru-cache";
import type { MappedText } from "../base/mapped-text";
import { hasErrors, type Problem, problem } from "../base/problem";
import type { Location } from "../base/span";
import { nearestTo } from "../base/spelling";
import { parseRelease } from "../vela/chart-version";
import type { Severities } from "../vela/environment";
import { definitionKinds, type VelaFile } from "../vela/model";
import { parseVersion } from "../vela/version";
import type { Configuration, Pin, SharedSetting } from "../workspace/configuration";
import { isWithin, withAncestors } from "../workspace/files";
import { shortPath } from "../workspace/roots";
import type { Workspace } from "../workspace/workspace";
import type { YamlEntry, YamlNode } from "../yaml/node";
import { readYaml } from "../yaml/read";
import { compileGlob } from "./glob";
import { parseLevel } from "./levels";

/** Turns a path as it is written into a URI, or says why it cannot be used. */
export type Locator = (path: string) => string | Pick<Problem, "severity" | "message">;

export function readConfiguration(source: MappedText, locate: Locator): Configuration {
  const reader = new Reader(source, locate);
  const top = reader.fields(reader.root(), "The file", ["version", "definitions", "exclude", "rules"]);
  const definitions = reader.fields(top.definitions, "definitions", ["paths", "chart", "pinned"]);
  const folder = source.uri.replace(/\/[^/]*$/, "");
  const excludes = excluding(folder, reader.patterns(top.exclude));
  const version = reader.parsed(
    top.version,
    parseVersion,
    "version takes a release of KubeVela, such as 1.10.",
  );
  const severities = reader.severities(top.rules);
  const definitionPaths = reader
    .items(definitions.paths, "paths")
    .flatMap((node) => reader.place(node) ?? []);
  const chart = reader.parsed(
    definitions.chart,
    parseRelease,
    "chart takes a whole version, such as 1.10.9.",
  );
  reader.share("version", version, top.version);
  reader.share("chart", chart, definitions.chart);
  return {
    folder,
    version,
    severities,
    definitionPaths,
    chart,
    pins: reader.entries(definitions.pinned, "pinned").flatMap((entry) => reader.pin(entry) ?? []),
    excludes,
    shared: reader.shared,
    file: {
      source,
      language: "yaml",
      definitions: [],
      applications: [],
      referables: [],
      problems: reader.problems,
    },
  };
}

/** Its paths are looked at only once it is saved. */
export function configurationProblems(file: VelaFile, workspace: Workspace): readonly Problem[] {
  const { uri, text } = file.source;
  const same = workspace.configurations.find(
    ({ file: { source } }) => source.uri === workspace.canonical(uri) && source.text === text,
  );
  const { problems } = (same ?? readConfiguration(file.source, (path) => path)).file;
  return problems.map((each) => ({ ...each, location: { ...each.location, uri } }));
}

/** Adds a warning to each setting that another file, or the lack of one at the top, keeps from taking effect. */
export function withOverruled(configurations: readonly Configuration[]): Configuration[] {
  const deciding = configurations.flatMap(({ isNested, shared }) => (isNested ? [] : shared));
  return configurations.map((configuration) => {
    const { file, shared } = configuration;
    const warnings = shared.flatMap(({ name, value, location }) => {
      const winner = deciding.find((each) => each.name === name);
      if (winner?.value === value) return [];
      const reason = winner
        ? `${shortPath(winner.location.uri)} sets it to ${winner.value}`
        : "only the file at its top can set it";
      const message = `This takes effect only when this folder is opened or checked by itself: ${name} holds for the whole workspace, and ${reason}.`;
      return [problem("warning", "invalid-configuration", location, message)];
    });
    return { ...configuration, file: { ...file, problems: [...file.problems, ...warnings] } };
  });
}

/** Each answer is kept, since it is asked for again whenever the catalog is rebuilt. */
function excluding(
  folder: string,
  patterns: readonly ((path: string) => boolean)[],
): Configuration["excludes"] {
  const known = new LRUCache<string, boolean>({
    // Unlike `max`, this allocates nothing in advance.
    maxSize: 50_000,
    sizeCalculation: () => 1,
    memoMethod: (uri) => {
      const path = decodeURIComponent(uri.slice(folder.length + 1));
      return path !== "" && withAncestors(path).some((each) => patterns.some((matches) => matches(each)));
    },
  });
  return (uri) => patterns.length > 0 && isWithin(folder, uri) && known.memo(uri);
}

class Reader {
  readonly problems: Problem[] = [];
  readonly shared: SharedSetting[] = [];

  constructor(
    private readonly source: MappedText,
    private readonly locate: Locator,
  ) {}

  root(): YamlNode | undefined {
    const documents = readYaml(this.source);
    this.problems.push(...documents.flatMap(({ problems }) => problems));
    if (hasErrors(this.problems)) return undefined;
    const [first, second] = documents.flatMap(({ root }) => (root && root.value !== null ? [root] : []));
    if (second) this.refuse(second.location, "The file must hold one document.");
    return first;
  }

  fields<Key extends string>(
    node: YamlNode | undefined,
    what: string,
    keys: readonly Key[],
  ): Partial<Record<Key, YamlNode>> {
    const found: Partial<Record<Key, YamlNode>> = {};
    for (const entry of this.entries(node, what)) {
      const key = keys.find((each) => each === entry.key);
      if (key === undefined)
        this.refuse(entry.keyLocation, `There is no key ${entry.key}. ${choices(entry.key, keys)}`);
      else if (entry.node.value !== null) found[key] = entry.node;
    }
    return found;
  }

  entries(node: YamlNode | undefined, what: string): readonly YamlEntry[] {
    if (node && node.kind !== "map") this.refuse(node.location, `${what} must be a map.`);
    return node?.kind === "map" ? node.entries : [];
  }

  items(node: YamlNode | undefined, what: string): readonly YamlNode[] {
    if (node && node.kind !== "list") this.refuse(node.location, `${what} must be a list.`);
    return node?.kind === "list" ? node.items : [];
  }

  parsed<T>(
    node: YamlNode | undefined,
    parse: (text: string) => T | undefined,
    advice: string,
  ): T | undefined {
    if (node === undefined) return undefined;
    const text = this.textOf(node);
    return (text === "" ? undefined : parse(text)) ?? this.refuse(node.location, advice);
  }

  place(node: YamlNode): string | undefined {
    const found = this.parsed(node, this.locate, "This must be the path of a file or folder.");
    if (typeof found !== "object") return found;
    this.problems.push(problem(found.severity, "invalid-configuration", node.location, found.message));
    return undefined;
  }

  share(name: string, value: string | undefined, node: YamlNode | undefined): void {
    if (node && value !== undefined) this.shared.push({ name, value, location: node.location });
  }

  patterns(list: YamlNode | undefined): ((path: string) => boolean)[] {
    const advice =
      "This must be a pattern below this file's folder, such as vendor or **/testdata, without !.";
    const compile = (text: string): ReturnType<typeof compileGlob> =>
      /^!|^\.\.(\/|$)/.test(text) ? undefined : compileGlob(text.replace(/^\.?\/|\/$/g, ""));
    return this.items(list, "exclude").flatMap((node) => this.parsed(node, compile, advice) ?? []);
  }

  severities(rules: YamlNode | undefined): Severities {
    const levels = this.entries(rules, "rules").flatMap(({ key, keyLocation, node }) => {
      const parsed = parseLevel(`${key}=${this.textOf(node)}`);
      if (typeof parsed !== "string") return [[parsed.code, parsed.level] as const];
      const blamesKey = typeof parseLevel(key) === "string" || node.value === null;
      return this.refuse(blamesKey ? keyLocation : node.location, parsed) ?? [];
    });
    return Object.fromEntries(levels);
  }

  pin({ key, keyLocation, node }: YamlEntry): Pin | undefined {
    const [, prefix, name = ""] = /^(?:(.*)\/)?(.*)$/s.exec(key) ?? [];
    const kind = definitionKinds.find((each) => each === prefix);
    if (prefix !== undefined && kind === undefined)
      return this.refuse(keyLocation, `There is no kind ${prefix}. ${choices(prefix, definitionKinds)}`);
    const written = this.textOf(node);
    if (written === "") return this.refuse(keyLocation, `Pin ${name} to chart, cluster or a path.`);
    const source = written === "chart" || written === "cluster" ? written : this.place(node);
    return source === undefined ? undefined : { kind, name, source, written };
  }

  /** As it is written, since YAML would make 1.1 of `1.10` and false of `off`. */
  private textOf({ kind, value, location: { span } }: YamlNode): string {
    if (kind !== "scalar" || value === null) return "";
    return typeof value === "string" ? value : this.source.text.slice(span.start, span.end);
  }

  private refuse(location: Location, message: string): undefined {
    this.problems.push(problem("error", "invalid-configuration", location, message));
  }
}

function choices(word: string, known: readonly string[]): string {
  const meant = nearestTo(word, known);
  return meant ? `Did you mean ${meant}?` : `Use one of ${known.join(", ")}.`;
}
