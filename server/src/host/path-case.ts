/** Windows ignores case, so there each name keeps the spelling in which it was first seen, as VS Code does it. */

/** By the lower-case URI. */
const spellings = new Map<string, string>();

/** A share of WSL is a Linux disk. */
const linuxShare = /^file:\/\/wsl(%24|\.localhost)\//;

export function oneSpelling(uri: string): string {
  return process.platform === "win32" && !linuxShare.test(uri) ? firstSpelling(uri) : uri;
}

function firstSpelling(uri: string): string {
  const slash = uri.lastIndexOf("/");
  if (slash < 0) return uri;
  const key = decodeURIComponent(uri).toLowerCase();
  const spelling = spellings.get(key) ?? firstSpelling(uri.slice(0, slash)) + uri.slice(slash);
  spellings.set(key, spelling);
  return spelling;
}
