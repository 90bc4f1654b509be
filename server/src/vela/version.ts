import type { CueRelease } from "../cue/stdlib/history";

/** A release of KubeVela, as `1.10` or `1.10.4`. Without a patch number it means the line's latest. */
export type Version = string & { readonly brand: "KubeVela version" };

export const defaultVersion = "1.11" as Version;

/** Takes what settings and image tags hold: `1.9`, `v1.10.4`, `1.11.0-beta.1`. */
export function parseVersion(text: string | undefined): Version | undefined {
  return /^v?(\d+\.\d+(?:\.\d+)?)(?:[-+].*)?$/.exec(text?.trim() ?? "")?.[1] as Version | undefined;
}

export function isAtLeast(version: Version, release: string): boolean {
  const own = version.split(".").map(Number);
  const differences = release.split(".").map((part, index) => (own[index] ?? Infinity) - Number(part));
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}

export function cueReleaseOf(version: Version): CueRelease {
  if (isAtLeast(version, "1.10")) return isAtLeast(version, "1.11") ? "0.14" : "0.9";
  return isAtLeast(version, "1.6") ? "0.5" : "0.2";
}
