/** Which pieces of CUE a search for a name must look at. */
import type { MappedText } from "../../base/mapped-text";
import { addonUnits } from "../../vela/analysis/addon-package";
import { Unit, unitsOf } from "../../vela/analysis/unit";
import type { Environment, ExternalPackage } from "../../vela/environment";
import { statusBlocks, type VelaFile } from "../../vela/model";
import { statusField } from "../../vela/read/cue-form";

/** The file's units, and the sources of the `Package` resources in it. The inner one of two comes first. */
export function codeIn(file: VelaFile, environment: Environment): Unit[] {
  const sources =
    file.language === "yaml" ? environment.externalPackages.flatMap((each) => each.sources) : [];
  const own = sources.filter(({ uri }) => uri === file.source.uri);
  return [...unitsOf(file, environment), ...own.map((source) => packageUnit(source, environment))];
}

const packageUnits = new WeakMap<MappedText, Unit>();

function packageUnit(source: MappedText, environment: Environment): Unit {
  const known = packageUnits.get(source);
  const unit = known?.environment === environment ? known : new Unit(source, "plain", environment);
  packageUnits.set(source, unit);
  return unit;
}

export function packageWith(source: MappedText, environment: Environment): ExternalPackage | undefined {
  return environment.externalPackages.find(({ sources }) => sources.includes(source));
}

/** The units of the same definition or addon. */
export function familyOf(unit: Unit): Unit[] {
  if (unit.definition) return [...unit.siblings.values()];
  return [...new Set([unit, ...(unit.role === "addon" ? addonUnits(unit) : [])])];
}

/** The package's own files in the workspace, and all code that may import it. */
export function usersOf({ path, sources }: ExternalPackage, environment: Environment): Unit[] {
  const importers = environment
    .files()
    .filter(({ source }) => source.text.includes(path))
    .flatMap((file) => unitsOf(file, environment));
  const own = sources.filter(({ uri }) => uri !== "").map((source) => packageUnit(source, environment));
  return [...own, ...importers];
}

/** Whether the syntax tree of the unit's file has only a string where the unit is. */
export function isInString({ definition, role, code, environment }: Unit): boolean {
  if (definition?.form.language !== "cue") return environment.file(code.uri)?.language !== "cue";
  const block = statusBlocks.find((each) => each === role);
  return block !== undefined && statusField(definition.form, block)?.value.kind === "string";
}
