import { stat, writeFile } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import { messageOf } from "../base/problem";

export interface WriteOptions {
  /** The default is that of the file that is replaced. */
  readonly mode?: number;
  /** Runs when the content is ready beside the file. If it rejects, the file stays as it is. */
  readonly beforeSwap?: () => Promise<void>;
}

/** Gives a file all of `content`, or leaves it as it is. A symbolic link is followed. */
export async function writeWhole(
  file: string,
  content: string | Buffer,
  { mode, beforeSwap }: WriteOptions = {},
): Promise<void> {
  const info = await stat(file).catch(() => undefined);
  // A rename would put a plain file in the place of a pipe or a device.
  if (info && !info.isFile()) return writeFile(file, content);
  // The library overlooks a write that a full disk cuts short, so it is given nothing to write.
  const fill = async (temporary: string): Promise<void> => {
    await writeFile(temporary, content, { flush: true });
    await beforeSwap?.();
  };
  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- It is awaited, whatever its type says.
  await writeFileAtomic(file, "", { mode, tmpfileCreated: fill });
}

/** Why writing failed, in plain words. */
export function whyUnwritten(error: unknown): string {
  const words: Record<string, string> = {
    EACCES: "There is no permission to write the file, or in its folder.",
    EDQUOT: "The disk quota is used up.",
    ENOENT: "It is no longer there.",
    ENOSPC: "The disk is full.",
    EPERM: "The file is read-only, or another program has locked it.",
    EROFS: "The file system is read-only.",
  };
  return words[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
}
