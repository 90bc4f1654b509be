import { access, constants, open, readFile, realpath, rm, stat } from "node:fs/promises";
import { URI } from "vscode-uri";
import writeFileAtomic from "write-file-atomic";
import { isHeldOpen } from "./held-open";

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

/** Replaces a file's text, if it is still `before`. The file keeps its mode, owner, links and encoding. */
export async function rewriteFile(uri: string, before: string, after: string): Promise<void> {
  const named = URI.parse(uri).fsPath;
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
  if (encoding === undefined) throw new Error("It has changed since it was read.");

  const content = encoding.encode(encoding.mark + after);
  const inPlace = (): Promise<void> => overwrite(file, bytes, content, info.mode);
  if (info.nlink > 1) return inPlace();
  await writeFileAtomic(file, content).catch((error: unknown) => {
    if (!isHeldOpen(error)) throw error;
    return inPlace();
  });
}

/** A rename would part a file from its hard links. Should writing in place fail, a copy is left beside it. */
async function overwrite(file: string, old: Buffer, content: Buffer, mode: number): Promise<void> {
  const copy = `${file}.${process.pid}.orig`;
  await writeFileAtomic(copy, old, { mode });
  const handle = await open(file, "r+");
  try {
    await handle.writeFile(content);
    await handle.truncate(content.length);
    await handle.sync();
  } finally {
    await handle.close();
  }
  await rm(copy);
}
