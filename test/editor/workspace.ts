import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";

/** Lends a scratch folder that holds a copy of the test workspace. */
export async function withWorkspace<T>(use: (folder: string, scratch: string) => Promise<T>) {
  const scratch = realpathSync(mkdtempSync(path.join(os.tmpdir(), "vela-workspace-")));
  const folder = path.join(scratch, "workspace");
  cpSync(path.join(__dirname, "workspace"), folder, { recursive: true });
  try {
    return await use(folder, scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
