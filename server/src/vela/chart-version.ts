import { byNewest } from "./revision";
import { defaultVersion, type Version } from "./version";

/**
 * The chart for a release of KubeVela: that very one, else the newest of its line, and a prerelease only if
 * the line has no other. When no release is asked for, the default one's is preferred and any other will do.
 */
export function chooseChart(charts: readonly string[], version?: Version): string | undefined {
  const valid = charts.filter((each) => parseRelease(each) === each).sort(byNewest);
  const best = (among: string[]): string | undefined => among.find((each) => !each.includes("-")) ?? among[0];
  const line = (version ?? defaultVersion).split(".", 2).join(".");
  return (
    valid.find((each) => each === version) ??
    best(valid.filter((each) => each.startsWith(`${line}.`))) ??
    (version === undefined ? best(valid) : undefined)
  );
}

/** A chart's whole version, such as `1.10.9` or `v1.11.0-beta.1`, without its `v`. */
export function parseRelease(text: string): string | undefined {
  return /^v?(\d+\.\d+\.\d+(?:-[\da-z-]+(?:\.[\da-z-]+)*)?)$/i.exec(text)?.[1];
}
