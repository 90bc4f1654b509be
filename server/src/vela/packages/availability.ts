/** Which packages, beyond CUE's own, each place may import. */
import { MappedText } from "../../base/mapped-text";
import type { Place } from "../analysis/context-fields";
import type { Environment } from "../environment";
import { isAtLeast, type Version } from "../version";
import { formerPackages } from "./former-packages";
import { type PackageSet, packageSources } from "./index";

type Importable = ReadonlyMap<string, readonly MappedText[]>;

const sets: Partial<Record<Place, PackageSet>> = {
  component: "template",
  trait: "template",
  policy: "template",
  "application-policy": "application-policy",
  "workflow-step": "workflow",
};

/** Status blocks have none. */
export function packageSetOf(place: Place): PackageSet | undefined {
  return sets[place];
}

/** The files of each, by import path. Those of `vela/*` have no URI. */
export function importablePackages(
  place: Place,
  { version, externalPackages }: Pick<Environment, "version" | "externalPackages">,
): Importable {
  const set = sets[place];
  if (set === undefined) return new Map();
  const external = isAtLeast(version, firstRelease(set)) ? externalPackages : [];
  return new Map([
    ...external.map(({ path, sources }) => [path, sources] as const),
    ...builtInPackages(set, version),
  ]);
}

/** The first release in which a set has any of today's packages, or external ones. */
function firstRelease(set: PackageSet): string {
  return set === "workflow" ? "1.10.0" : "1.10.3";
}

// Shapes are remembered by source, so each is made once.
const builtIn = new Map<string, Importable>();

function builtInPackages(set: PackageSet, version: Version): Importable {
  const key = `${set} ${version}`;
  const packages =
    builtIn.get(key) ??
    new Map(
      textsOf(set, version).map(([path, texts]) => [path, texts.map((text) => MappedText.ofFile("", text))]),
    );
  builtIn.set(key, packages);
  return packages;
}

function textsOf(set: PackageSet, version: Version): [string, string[]][] {
  if (!isAtLeast(version, "1.10")) return Object.entries(formerPackages(version));
  const isNew = (path: string): boolean =>
    path === "vela/helm" || (path === "vela/config" && set !== "workflow");
  return Object.entries(packageSources(set))
    .filter(([path]) => isAtLeast(version, isNew(path) ? "1.11" : firstRelease(set)))
    .map(([path, text]) => [path, [text]]);
}
