import type { VelaFile } from "../vela/model";

/** The disk, as the workspace needs it. All names are URIs. */
export interface Files {
  /** The CUE, YAML and JSON files at or below `root`, in order. One that the user `named` may be called anything. */
  list(root: string, named: boolean, onError: (uri: string, error: unknown) => void): Promise<string[]>;
  /** Whether listing `root` would look at `uri`. */
  covers(root: string, uri: string): boolean;
  /** Rejects, in plain words, what is no text or too large. */
  read(uri: string): Promise<string>;
  /** One spelling for each file, since editors differ in what they escape. */
  canonical(uri: string): string;
}

/** A name without an extension, such as a pipe's, does not tell. A definition's `text` then does. */
export function languageOf(uri: string, text = ""): VelaFile["language"] {
  const isCue = /\.\w+$/.test(uri) ? /\.cue$/i.test(uri) : /^template:\s*\{/m.test(text);
  return isCue ? "cue" : "yaml";
}

export function isWithin(root: string, uri: string): boolean {
  return uri === root || uri.startsWith(root.endsWith("/") ? root : `${root}/`);
}

export function withAncestors(uri: string): string[] {
  return [uri, ...[...uri.matchAll(/\//g)].map(({ index }) => uri.slice(0, index))];
}
