import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { URI } from "vscode-uri";
import { disk } from "./disk";
import { rewriteFile } from "./rewrite";

/** One change at a time, or the second of two would write over the first. */
let last: Promise<unknown> = Promise.resolve();

/** Gives `change` the text of a file, which is empty if there is none, and writes what it returns. */
export function amendFile(uri: string, change: (text: string) => string): Promise<void> {
  const done = last.then(() => amend(uri, change));
  last = done.catch(() => {});
  return done;
}

async function amend(uri: string, change: (text: string) => string): Promise<void> {
  const file = URI.parse(uri).fsPath;
  if (existsSync(file)) {
    const before = await disk.read(uri);
    return rewriteFile(uri, before, change(before));
  }
  const text = change("");
  await mkdir(path.dirname(file), { recursive: true });
  // The empty file claims the name, and the text then arrives whole.
  await writeFile(file, "", { flag: "wx" });
  try {
    await rewriteFile(uri, "", text);
  } catch (error) {
    if ((await disk.read(uri)) === "") await rm(file);
    throw error;
  }
}
