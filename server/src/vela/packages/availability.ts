/** Which packages, beyond CUE's own, each place may import. */
import { MappedText } from "../../base/mapped-text";
import type { Place } from "../analysis/context-fields";
import type { Environment } from "../environment";
import { type PackageSet, packageSources } from "./index";

const sets: Partial<Record<Place, PackageSet>> = {
  component: "template",
  trait: "template",
  policy: "template",
  "application-policy": "application-policy",
  "workflow-step": "workflow",
};

const builtIn = new Map<PackageSet, [string, MappedText[]][]>();

/** The files of each, by import path. Those of `vela/*` have no URI. */
export function importablePackages(
  place: Place,
  environment: Environment,
): ReadonlyMap<string, readonly MappedText[]> {
  const set = sets[place];
  if (set === undefined) return new Map();
  const own =
    builtIn.get(set) ??
    Object.entries(packageSources(set)).map(([path, text]): [string, MappedText[]] => [
      path,
      [MappedText.ofFile("", text)],
    ]);
  builtIn.set(set, own);
  return new Map<string, readonly MappedText[]>([
    ...environment.externalPackages.map(({ path, sources }) => [path, sources] as const),
    ...own,
  ]);
}
