/**
 * The definitions of charts and clusters, as plain files that any editor can open. A folder is swapped in whole,
 * and counts only while every file has the digest that its list of contents gives.
 */
import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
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
import { isHeldOpen, renameWhenFree } from "./held-open";

/** The texts of a folder, by their path in it. */
type Texts = ReadonlyMap<string, string>;

const contentsName = "contents.json";

/** Names come from outside. Only those that fit this become paths. */
const entryPath = new RegExp(
  `^([a-z\\d][\\w-]*)/(${definitionKinds.join("|")})/([a-z\\d][\\w.-]*)(?:@v([\\w.-]+))?\\.yaml$`,
  "i",
);

export function cacheFolder(env: NodeJS.ProcessEnv): string {
  const named = [env.XDG_CACHE_HOME, env.LOCALAPPDATA].find((each) => each && path.isAbsolute(each));
  return path.join(named ?? path.join(homedir(), ".cache"), definitionCacheName);
}

export class DefinitionCache implements LibraryCache {
  /** By folder, each with the list of contents that it was read by. A damaged folder has no library. */
  private readonly libraries = new Map<string, { stamp: string; contents?: string; library?: Library }>();
  readonly chartsFolder: string;
  private readonly clustersFolder: string;
  private readonly uris: { charts: string; clusters: string };

  constructor(folder = cacheFolder(process.env)) {
    this.chartsFolder = path.join(folder, "charts");
    this.clustersFolder = path.join(folder, "clusters");
    this.uris = { charts: uriOf(this.chartsFolder), clusters: uriOf(this.clustersFolder) };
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
    const { charts, clusters } = this.uris;
    if (isWithin(charts, uri)) return chartSource(uri.slice(charts.length).split("/")[1] ?? "");
    return isWithin(clusters, uri) ? { kind: "cluster", label: "a cluster" } : undefined;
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

  /** The definitions serve while connected even if the disk will not take them. What is `unread` stays as last seen. */
  async storeCluster(
    name: ClusterName,
    definitions: readonly LibraryItem[],
    unread?: (item: LibraryItem) => boolean,
  ): Promise<Library> {
    const folder = this.folderOf(name);
    const kept = unread && this.cluster(name)?.entries.filter(unread);
    const texts = textsOf([...(kept ?? []), ...definitions]);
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
    const info = attempt(() => statSync(path.join(folder, contentsName)));
    if (info === undefined) return undefined;
    // A folder is only ever replaced whole, so the same list of contents means the same verdict.
    const stamp = [info.ino, info.ctimeMs, info.size, namespace].join();
    if (this.libraries.get(folder)?.stamp !== stamp) {
      const found = attempt(() => readIntact(folder));
      const library = found && new Library(source, entriesOf(folder, found.texts), namespace);
      this.libraries.set(folder, { stamp, contents: found?.contents, library });
    }
    return this.libraries.get(folder)?.library;
  }
}

function readIntact(folder: string): { contents: string; texts: Texts } | undefined {
  const contents = readFileSync(path.join(folder, contentsName), "utf8");
  const names = Object.keys(objectAt(parseJson(contents), "files") ?? {}).filter((name) =>
    entryPath.test(name),
  );
  const texts = new Map(names.map((name) => [name, readFileSync(path.join(folder, name), "utf8")]));
  return contentsOf(texts) === contents ? { contents, texts } : undefined;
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
    const [, namespace = "", kind, name = "", revision] = entryPath.exec(file) ?? [];
    return {
      uri: uriOf(path.join(folder, file)),
      namespace,
      kind: kind as DefinitionKind,
      name,
      revision,
      text,
    };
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
    await renameWhenFree(folder, old).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw error;
    });
    await renameWhenFree(fresh, folder).catch(async (error: NodeJS.ErrnoException) => {
      // Another process has just put its own copy there. Windows words that as it does a folder in use.
      if (error.code === "ENOTEMPTY" || (isHeldOpen(error) && existsSync(folder))) return;
      if (existsSync(old)) await renameWhenFree(old, folder);
      throw error;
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
