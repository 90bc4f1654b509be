import { access, constants, open, readFile, realpath, rm, stat } from "node:fs/promises";
import { URI } from "vscode-uri";
import { isHeldOpen } from "./held-open";
import { whyUnwritten, writeWhole } from "./write";

interface Encoding {
  readonly mark: string;
  encode(text: string): Buffer;
}

/** All that `disk.read` accepts. */
const encodings: readonly Encoding[] = [
  { mark: "", encode: (text) => Buffer.from(text) },
  { mark: "\ufeff", encode: (text) => Buffer.from(text) },
  { mark: "\ufeff", encode: (text) => Buffer.from(text, "utf16le") },
  { mark: "\ufeff", encode: (text) => Buffer.from(text, "utf16le").swap16() },
];

const changed = "It has changed since it was read.";

/** Replaces a file's text, if it is still `before`. The file keeps its mode, owner, links and encoding. */
export async function rewriteFile(uri: string, before: string, after: string): Promise<void> {
  try {
    await rewrite(URI.parse(uri).fsPath, before, after);
  } catch (error) {
    throw new Error(whyUnwritten(error), { cause: error });
  }
}

async function rewrite(named: string, before: string, after: string): Promise<void> {
  const info = await stat(named);
  if (!info.isFile()) throw new Error("It is not a regular file.");
  const file = await realpath(named);
  // A rename would replace even a read-only file.
  await access(file, constants.W_OK);

  const bytes = await readFile(file);
  const holds = (text: string): Encoding | undefined =>
    encodings.find((each) => each.encode(each.mark + text).equals(bytes));
  // Another name of the same file has come first.
  if (holds(after)) return;
  const encoding = holds(before);
  if (encoding === undefined) throw new Error(changed);

  const content = encoding.encode(encoding.mark + after);
  // Writing takes a while, so it is looked at again at the last moment.
  const beforeSwap = async (): Promise<void> => {
    if (!bytes.equals(await readFile(file))) throw new Error(changed);
  };
  try {
    if (info.nlink === 1) return await writeWhole(file, content, { beforeSwap });
  } catch (error) {
    if (!isHeldOpen(error)) throw error;
  }

  // A rename would part the file from its hard links, or was refused.
  const copy = `${file}.${process.pid}.orig`;
  await writeWhole(copy, bytes, { mode: info.mode, beforeSwap });
  await overwrite(file, content).catch((error: unknown) => {
    throw new Error(`${whyUnwritten(error)} The old text is in ${copy}.`);
  });
  await rm(copy);
}

async function overwrite(file: string, content: Buffer): Promise<void> {
  const handle = await open(file, "r+");
  try {
    await handle.writeFile(content);
    await handle.truncate(content.length);
    await handle.sync();
  } finally {
    await handle.close();
  }
}
