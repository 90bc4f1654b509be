/** Windows refuses a rename while another program, such as a virus scanner, has the file open. */
import { rename } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";

const pausesMs = [50, 200, 800];

export function isHeldOpen(error: unknown): boolean {
  const { code = "" } = error as NodeJS.ErrnoException;
  return process.platform === "win32" && ["EPERM", "EBUSY", "EACCES"].includes(code);
}

export async function renameWhenFree(from: string, to: string): Promise<void> {
  for (const pause of pausesMs) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!isHeldOpen(error)) throw error;
      await setTimeout(pause);
    }
  }
  await rename(from, to);
}
