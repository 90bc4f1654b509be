/**
 * The definitions of charts and clusters, as plain files that any editor can open. A folder is swapped in whole,
 * and counts only while every file has the digest that its list of contents gives.
 */
import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { objectAt, parseJson } from "../base/json";
import { definitionCacheName } from "../protocol/cache";
import { chooseChart } from "../vela/chart-version";
import type { DefinitionSource } from "../vela/environment";
import { type DefinitionKind, definitionKinds } from "../vela/model";
import { isWithin } from "../workspace/files";
import {
  type ChartWish,
  type ClusterName,
  Library,
  type LibraryCache,
  type LibraryEntry,
  type LibraryItem,
} from "../workspace/library";
import { uriOf } from "./disk";

/** The texts of a folder, by their path in it. */
type Texts = ReadonlyMap<string, string>;

export const contentsName = "contents.json";

/** Names come from outside. Only those that fit this become paths. */
const entryPath = new RegExp(
  `^([a-z\\d][\\w-]*)/(${definitionKinds.join("|")})/([a-z\\d][\\w.-]*)(?:@v[\\w.-]+)?\\.yaml$`,
  "i",
);

export function cacheFolder(env: NodeJS.ProcessEnv): string {
  const named = [env.XDG_CACHE_HOME, env.LOCALAPPDATA].find((each) => each && path.isAbsolute(each));
  return path.join(named ?? path.join(homedir(), ".cache"), definitionCacheName);
}

export class DefinitionCache implements LibraryCache {
  /** By folder, each with the list of contents that it was read by. */
  private readonly libraries = new Map<string, { contents: string; library: Library }>();
  readonly chartsFolder: string;
  private readonly clustersFolder: string;

  constructor(folder = cacheFolder(process.env)) {
    this.chartsFolder = path.join(folder, "charts");
    this.clustersFolder = path.join(folder, "clusters");
  }

  chart({ pinned, version }: ChartWish): Library | undefined {
    let charts = (attempt(() => readdirSync(this.chartsFolder)) ?? []).filter(
      (each) => each === (pinned ?? each),
    );
    for (;;) {
      const chosen = chooseChart(charts, pinned === undefined ? version : undefined);
      if (chosen === undefined) return undefined;
      const library = this.read(path.join(this.chartsFolder, chosen), chartSource(chosen));
      if (library) return library;
      charts = charts.filter((each) => each !== chosen);
    }
  }

  cluster(name: ClusterName): Library | undefined {
    const source = { kind: "cluster", label: `the cluster ${name.context}, as last seen` } as const;
    return this.read(this.folderOf(name), source, name.namespace);
  }

  sourceAt(uri: string): DefinitionSource | undefined {
    const charts = uriOf(this.chartsFolder);
    if (isWithin(charts, uri)) return chartSource(uri.slice(charts.length).split("/")[1] ?? "");
    return isWithin(uriOf(this.clustersFolder), uri) ? { kind: "cluster", label: "a cluster" } : undefined;
  }

  /** Gives the folder, and how many definitions it holds. */
  async storeChart(
    version: string,
    definitions: readonly LibraryItem[],
  ): Promise<{ folder: string; count: number }> {
    const folder = path.join(this.chartsFolder, version);
    const texts = textsOf(definitions);
    await replace(folder, texts);
    return { folder, count: texts.size };
  }

  /** The definitions serve while connected even if the disk will not take them. */
  async storeCluster(name: ClusterName, definitions: readonly LibraryItem[]): Promise<Library> {
    const folder = this.folderOf(name);
    const texts = textsOf(definitions);
    const isCurrent = this.cluster(name) && this.libraries.get(folder)?.contents === contentsOf(texts);
    if (!isCurrent) await replace(folder, texts).catch(() => undefined);
    const source = { kind: "cluster", label: `the cluster ${name.context}` } as const;
    return new Library(source, entriesOf(folder, texts), name.namespace);
  }

  private folderOf({ context, server }: ClusterName): string {
    const readable = context.replace(/[^\w-]+/g, "_").slice(-40);
    return path.join(this.clustersFolder, `${readable}-${digestOf(`${context}\n${server}`).slice(0, 12)}`);
  }

  private read(folder: string, source: DefinitionSource, namespace?: string): Library | undefined {
    return attempt(() => {
      const contents = readFileSync(path.join(folder, contentsName), "utf8");
      const known = this.libraries.get(folder);
      if (known?.contents === contents && known.library.defaultNamespace === (namespace ?? "default"))
        return known.library;
      const names = Object.keys(objectAt(parseJson(contents), "files") ?? {}).filter((name) =>
        entryPath.test(name),
      );
      const texts = new Map(names.map((name) => [name, readFileSync(path.join(folder, name), "utf8")]));
      if (contentsOf(texts) !== contents) return undefined;
      const library = new Library(source, entriesOf(folder, texts), namespace);
      this.libraries.set(folder, { contents, library });
      return library;
    });
  }
}

function chartSource(version: string): DefinitionSource {
  return { kind: "chart", label: `the chart vela-core ${version}` };
}

function textsOf(definitions: readonly LibraryItem[]): Texts {
  const files = definitions.map(
    ({ namespace, kind, name, revision, text }) =>
      [`${namespace}/${kind}/${name}${revision === undefined ? "" : `@v${revision}`}.yaml`, text] as const,
  );
  return new Map(files.filter(([name]) => entryPath.test(name)));
}

function entriesOf(folder: string, texts: Texts): LibraryEntry[] {
  return [...texts].map(([file, text]) => {
    const [, namespace = "", kind, name = ""] = entryPath.exec(file) ?? [];
    return { uri: uriOf(path.join(folder, file)), namespace, kind: kind as DefinitionKind, name, text };
  });
}

function contentsOf(texts: Texts): string {
  const files = Object.fromEntries([...texts].map(([name, text]) => [name, digestOf(text)]));
  return `${JSON.stringify({ files }, undefined, 2)}\n`;
}

async function replace(folder: string, texts: Texts): Promise<void> {
  const scratch = path.join(path.dirname(folder), `.${randomUUID()}`);
  const [fresh, old] = [path.join(scratch, "new"), path.join(scratch, "old")];
  try {
    for (const [name, text] of new Map([...texts, [contentsName, contentsOf(texts)]])) {
      // A cluster's definitions may be private.
      await mkdir(path.dirname(path.join(fresh, name)), { recursive: true, mode: 0o700 });
      await writeFile(path.join(fresh, name), text, { mode: 0o400 });
    }
    await rename(folder, old).catch(() => undefined);
    await rename(fresh, folder).catch((error: NodeJS.ErrnoException) => {
      // Another process has just put its own copy there.
      if (error.code !== "ENOTEMPTY") throw error;
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** What cannot be read is not in the cache. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
