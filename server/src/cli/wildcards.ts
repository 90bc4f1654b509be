/** The shells of Windows leave `*` and `?` to the program. No file there has either in its name. */
import { readdirSync } from "node:fs";
import path from "node:path";

/** The paths that an argument stands for. One that matches nothing stays, and is reported as missing. */
export function expanded(argument: string): string[] {
  const matches = process.platform === "win32" ? matchesOf(argument) : [];
  return matches.length > 0 ? matches : [argument];
}

function matchesOf(pattern: string): string[] {
  const { root, dir, base } = path.parse(pattern);
  if (!/[*?]/.test(pattern.slice(root.length))) return [pattern];
  const source = base
    .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/\*+/g, ".*");
  const wanted = new RegExp(`^${source}$`, "i");
  return matchesOf(dir).flatMap((folder) =>
    namesIn(folder || ".")
      .filter((name) => wanted.test(name) && (base.startsWith(".") || !name.startsWith(".")))
      .map((name) => path.join(folder, name)),
  );
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
