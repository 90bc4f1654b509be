/** How the standard library of CUE 0.14 differs from those of 0.2, 0.5 and 0.9. */

export type CueRelease = "0.2" | "0.5" | "0.9" | "0.14";

const releases: readonly CueRelease[] = ["0.2", "0.5", "0.9", "0.14"];

/** Import paths, and members as `path.Name`, under the first of the releases that has them. */
const added: Partial<Record<CueRelease, string>> = {
  "0.5": `crypto/ed25519 crypto/hmac uuid encoding/json.UnmarshalStream encoding/yaml.UnmarshalStream list.Concat
    list.Repeat net.IPCIDR path.FromSlash path.Join path.Rel path.Resolve path.SplitList path.ToSlash path.VolumeName
    regexp.ReplaceAll regexp.ReplaceAllLiteral strconv.ParseComplex time.FormatDuration time.FormatString time.Split`,
  "0.9": "net.IPv6 net.PathEscape net.PathUnescape net.QueryEscape net.QueryUnescape",
  "0.14": "encoding/toml list.MatchN list.Reverse net.AbsURL net.URL",
};

const goneFromLatest = ["strconv.ParseComplex", "uuid.ToString"];

export function isNewerThan(release: CueRelease, name: string): boolean {
  return releases
    .slice(releases.indexOf(release) + 1)
    .some((later) => added[later]?.split(/\s+/).includes(name));
}

/** Whether a member that the latest release lacks is still in this one. */
export function isStillIn(release: CueRelease, name: string): boolean {
  return release !== "0.14" && goneFromLatest.includes(name) && !isNewerThan(release, name);
}
