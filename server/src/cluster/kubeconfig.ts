/**
 * Finds and merges kubeconfig files by kubectl's rules. The client library's loader differs: the last file
 * wins, a missing one throws, and with none it falls back to a local port. Nothing here runs a program.
 */
import { readFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { LRUCache } from "lru-cache";
import { parseDocument } from "yaml";
import { type Json, type JsonObject, listAt, objectAt, stringAt } from "../base/json";
import { messageOf } from "../base/problem";
import type { ClusterTarget, Contexts } from "../protocol";
import { ClusterError, failureOf } from "./failure";

export type Environment = Readonly<Record<string, string | undefined>>;

/** A context's `cluster` and `user`, as the kubeconfig has them but with absolute paths. */
export interface Access {
  readonly cluster: JsonObject;
  readonly user: JsonObject;
}

interface Kubeconfig {
  current?: string;
  readonly cluster: Map<string, JsonObject>;
  readonly user: Map<string, JsonObject>;
  readonly context: Map<string, JsonObject>;
}

export async function listContexts(kubeconfig: string | undefined, env: Environment): Promise<Contexts> {
  const files = kubeconfigFiles(kubeconfig, env);
  try {
    const config = await merge(files);
    const targets = [...config.context].flatMap(([name, context]) => {
      const server = serverOf(accessOf(config, name));
      const namespace = stringAt(context, "namespace") || "default";
      return server === undefined
        ? []
        : [{ ...(kubeconfig && { kubeconfig }), context: name, server, namespace }];
    });
    if (targets.length > 0) return { files, targets, current: config.current };
    throw new ClusterError("kubeconfig", `Found no Kubernetes context in ${files.join(" or ")}.`);
  } catch (error) {
    return { files, targets: [], failure: failureOf(error) };
  }
}

/** Today's way into the target. Its credentials may have been renewed; its server must be the one shown. */
export async function readAccess(target: ClusterTarget, env: Environment): Promise<Access> {
  const access = accessOf(await merge(kubeconfigFiles(target.kubeconfig, env)), target.context);
  const server = serverOf(access);
  if (server === target.server) return access;
  const change = server === undefined ? "is no longer in the kubeconfig" : `now points to ${server}`;
  throw new ClusterError("kubeconfig", `The context ${target.context} ${change}. Choose a context again.`);
}

function kubeconfigFiles(setting: string | undefined, env: Environment): string[] {
  const home = env.HOME ?? os.homedir();
  const split = (list = ""): string[] => list.split(path.delimiter).filter((file) => file !== "");
  // The server runs in the workspace, which must not supply the file that a relative setting names.
  const files = setting
    ? split(setting).map((file) => path.resolve(home, file.replace(/^~[\\/]/, "")))
    : split(env.KUBECONFIG).map((file) => path.resolve(file));
  return files.length > 0 ? [...new Set(files)] : [path.join(home, ".kube", "config")];
}

/** The first file to define a name, or the current context, wins. */
async function merge(files: readonly string[]): Promise<Kubeconfig> {
  const config: Kubeconfig = { cluster: new Map(), user: new Map(), context: new Map() };
  for (const file of files) {
    const content = await read(file);
    config.current ||= stringAt(content, "current-context") || undefined;
    for (const section of ["cluster", "user", "context"] as const) {
      for (const entry of listAt(content, `${section}s`)) {
        const name = stringAt(entry, "name");
        if (name === undefined || config[section].has(name)) continue;
        config[section].set(name, withAbsolutePaths(objectAt(entry, section) ?? {}, path.dirname(file)));
      }
    }
  }
  return config;
}

/** Every request reads the files, and parsing a long one takes tens of milliseconds. */
const parsed = new LRUCache<string, { text: string; content: Json }>({ max: 50 });

async function read(file: string): Promise<Json> {
  const text = await readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return "";
    throw new ClusterError("kubeconfig", `Cannot read the kubeconfig ${file}: ${messageOf(error)}`);
  });
  let known = parsed.get(file);
  if (known?.text !== text) parsed.set(file, (known = { text, content: parse(file, text) }));
  return known.content;
}

function parse(file: string, text: string): Json {
  const document = parseDocument(text, { merge: true, uniqueKeys: false, logLevel: "error" });
  const [error] = document.errors;
  if (error === undefined) return document.toJS() as Json;
  // The parser's own message quotes the line, which may hold a token.
  const line = error.linePos?.[0].line ?? 1;
  throw new ClusterError("kubeconfig", `The kubeconfig ${file} is not valid YAML at line ${line}.`);
}

function withAbsolutePaths(entry: JsonObject, folder: string): JsonObject {
  const resolved = { ...entry };
  for (const key of ["certificate-authority", "client-certificate", "client-key", "tokenFile"]) {
    const file = stringAt(entry, key);
    if (file) resolved[key] = path.resolve(folder, file);
  }
  // A bare command is sought on the PATH.
  const command = stringAt(entry, "exec", "command");
  if (command !== undefined && command !== path.basename(command)) {
    resolved.exec = { ...objectAt(entry, "exec"), command: path.resolve(folder, command) };
  }
  return resolved;
}

function accessOf(config: Kubeconfig, name: string): Access {
  const context = config.context.get(name);
  return {
    cluster: config.cluster.get(stringAt(context, "cluster") ?? "") ?? {},
    user: config.user.get(stringAt(context, "user") ?? "") ?? {},
  };
}

/** The server's address, without any password written into it. */
function serverOf({ cluster }: Access): string | undefined {
  const server = stringAt(cluster, "server") ?? "";
  const address = server.includes("://") ? server : `https://${server}`;
  if (!URL.canParse(address)) return undefined;
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname.replace(/\/$/, "")}`;
}
