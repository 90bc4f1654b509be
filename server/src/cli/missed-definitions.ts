/** What `--with-definitions` would pass over in silence, so that the cluster's old copy is deployed. */
import type { Problem } from "../base/problem";
import type { Manifest } from "../features/manifests";
import { entriesOf } from "../vela/application/spec";
import type { VelaFile } from "../vela/model";
import { splitType } from "../vela/revision";
import type { Project } from "./project";

export function missedDefinitions({ workspace, roots }: Project, manifests: readonly Manifest[]): Problem[] {
  const entries = manifests.flatMap(({ application }) => (application ? entriesOf(application) : []));
  const used = new Set(entries.map(({ entry }) => splitType(entry.type).name));
  const isMeantAsUsed = (file: VelaFile): boolean =>
    file.definitions.length + file.applications.length === 0 &&
    likelyNames(file).some((name) => used.has(name));
  return roots
    .slice(1)
    .flatMap((root) => [
      ...workspace.failuresWithin(root).map((each): Problem => ({ ...each, severity: "warning" })),
      ...workspace
        .filesWithin(root)
        .flatMap((file) => (file.problems.length > 0 && isMeantAsUsed(file) ? file.problems : [])),
    ]);
}

/** A slip in its type or kind has made the file no definition, so only its text can tell. */
function likelyNames({ language, source }: VelaFile): string[] {
  const name = language === "cue" ? /^"?([\w.-]+)"?:/gm : /^ +name: ["']?([\w.-]+)/gm;
  return [...source.text.matchAll(name)].map(([, text = ""]) => text);
}
