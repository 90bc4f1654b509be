import { existsSync } from "node:fs";
import path from "node:path";

/** Looks in the folder that `TEST_PARTS` names, then in that folder's `bin`, then on the PATH. */
export function findProgram(name: string) {
  const parts = process.env.TEST_PARTS;
  const folders = [
    ...(parts ? [parts, path.join(parts, "bin")] : []),
    ...(process.env.PATH ?? "").split(path.delimiter),
  ];
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return folders.map((folder) => path.resolve(folder, file)).find((candidate) => existsSync(candidate));
}
