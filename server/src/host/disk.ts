import { createReadStream, readFileSync, statSync } from "node:fs";
import { lstat, readdir, stat } from "node:fs/promises";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { URI } from "vscode-uri";
import { maxFileSize, tooLarge } from "../base/file-size";
import { messageOf } from "../base/problem";
import { type Files, isWithin } from "../workspace/files";
import { oneSpelling } from "./path-case";

export const disk: Files = {
  async list(root, named, onError) {
    const found: string[] = [];
    await walk(URI.parse(root).fsPath, named, found, onError);
    return found.map(uriOf);
  },

  covers(root, uri) {
    return isWithin(root, uri) && !uri.slice(root.length).split("/").slice(0, -1).some(isSkippedFolder);
  },

  async read(uri) {
    const file = URI.parse(uri).fsPath;
    // Small files are read several times faster without the thread pool. Requests get their turn between them.
    await setImmediate();
    try {
      const info = statSync(file);
      if (info.size > maxFileSize) throw new Error(tooLarge);
      if (info.isFile()) return decode(readFileSync(file));
      // A program that starts ours may give a socket as its input, and that cannot be opened again.
      const isInput = info.isSocket() && file === "/dev/stdin";
      return decode(await readStream(isInput ? process.stdin : createReadStream(file)));
    } catch (error) {
      throw plainError(error);
    }
  },

  canonical(uri) {
    return uri.startsWith("file:") ? oneSpelling(URI.parse(uri).toString()) : uri;
  },
};

/** A pipe does not tell its size, and may never end. */
export async function readStream(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxFileSize) throw new Error(tooLarge);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function uriOf(file: string): string {
  return oneSpelling(URI.file(path.resolve(file)).toString());
}

/** The files of that name in the folders that listing would enter, each before those below it. */
export async function filesNamed(name: string, folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const below = entries.filter((entry) => entry.isDirectory() && !isSkippedFolder(entry.name));
  const found = await Promise.all(below.map((entry) => filesNamed(name, path.join(folder, entry.name))));
  const isHere = entries.some((entry) => entry.name === name);
  return [...(isHere ? [path.join(folder, name)] : []), ...found.flat()];
}

function isSkippedFolder(name: string): boolean {
  return name.startsWith(".") || name === "node_modules" || name === "cue.mod";
}

/** A link to a folder is followed only if the user named it: it may lead in a circle, or to the whole disk. */
async function walk(
  place: string,
  named: boolean,
  found: string[],
  onError: (uri: string, error: unknown) => void,
): Promise<void> {
  const wanted = named || isSource(place);
  try {
    const info = await (wanted ? stat : lstat)(place);
    // A pipe is read only when it is named, as in `vela-ls render <(helm template …)`.
    if (wanted && (info.isFile() || (named && (info.isFIFO() || info.isSocket())))) found.push(place);
    if (!info.isDirectory()) return;
    if (!named && (isSkippedFolder(path.basename(place)) || (await lstat(place)).isSymbolicLink())) return;
    const entries = await readdir(place, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const inner = path.join(place, entry.name);
      if (entry.isFile() && isSource(entry.name)) found.push(inner);
      else if (entry.isDirectory() || isSource(entry.name)) await walk(inner, false, found, onError);
    }
  } catch (error) {
    if (wanted || codeOf(error) === "EACCES") onError(uriOf(place), plainError(error));
  }
}

function isSource(name: string): boolean {
  return /\.(cue|ya?ml|json)$/i.test(name);
}

/** UTF-8, or UTF-16 with a byte-order mark, as Windows tools write it. The mark is dropped, as editors do. */
function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString("hex");
  const text = new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8", {
    fatal: true,
  }).decode(bytes);
  if (text.includes("\0")) throw new Error("The file is not text.");
  return text;
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

function plainError(error: unknown): Error {
  const words: Record<string, string> = {
    ENOENT: "There is no such file or folder.",
    EACCES: "There is no permission to read it.",
    EISDIR: "It is a folder, not a file.",
    ELOOP: "It is a loop of symbolic links.",
    ERR_ENCODING_INVALID_ENCODED_DATA: "The file is not UTF-8 text.",
  };
  return new Error(words[codeOf(error)] ?? messageOf(error));
}
