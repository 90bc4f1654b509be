/** Finds out whether something other than the code at hand depends on how a name is spelt. */
import { type Role, type Unit, unitsOf } from "../../vela/analysis/unit";
import { isDecodedByController } from "../../vela/application/internal-types";
import { dataBelow, type Exposure, exposuresInExpressions, valuesOf } from "./exposures";
import { keyOf, labelsOf, occurrencesIn } from "./occurrences";
import { type Struct, structOf, structsIn } from "./structs";
import type { CodeSymbol } from "./symbol";
import { packageWith } from "./units";

/** The top-level fields that KubeVela fills or reads. */
const blocks: Partial<Record<Role, readonly string[]>> = {
  template: ["parameter", "context", "output", "outputs", "patch", "patchOutputs", "errs", "processing"],
  addon: ["parameter", "context", "output", "outputs"],
  healthPolicy: ["parameter", "context", "isHealth"],
  customStatus: ["parameter", "context", "message"],
  details: ["parameter", "context"],
};

/** What a policy that transforms the Application has besides. */
const transformBlocks = ["config", "enabled", "transforms", "additionalContext"];

export function reservedNames({ role, place }: Unit): readonly string[] {
  const own = blocks[role] ?? [];
  return place === "application-policy" ? [...own, ...transformBlocks] : own;
}

/** Why the symbol can have no other name, if that is so. */
export function whyFixed(symbol: CodeSymbol): string | undefined {
  const { name, origins, units, isField, occurrences } = symbol;
  if (origins.size === 0) return `${name} is not declared in this code, so it cannot be renamed here.`;
  if (occurrences.some(({ unit }) => unit.environment.isBorrowed(unit.code.uri)))
    return `${name} is declared outside the workspace, in a source of definitions.`;
  if (!isField) return undefined;
  const sharer = units[0] && packageMateNaming(units[0], name);
  if (sharer) return `${name} also occurs in ${sharer}, of the same package, where it cannot be followed.`;
  for (const { source } of origins.values()) {
    const owner = units[0] && packageWith(source, units[0].environment);
    if (owner)
      return `${name} belongs to the package ${owner.path}, whose provider and importers rely on it.`;
    if (source.uri === "")
      return `${name} is a field that one of KubeVela's packages declares, outside the workspace.`;
  }
  if (occurrences.some(({ unit }) => unit.role === "metadata"))
    return `${name} is part of the definition's metadata, which KubeVela reads by name.`;

  for (const unit of units.filter(({ role }) => role !== "metadata")) {
    for (const [structs, reason] of exposures(unit, name)) {
      if (structs.some((struct) => hasSymbol(struct, symbol))) return `${name} ${reason}.`;
    }
  }
  return undefined;
}

/** Plain CUE is understood a file at a time, although the files of a package share their fields. */
function packageMateNaming(unit: Unit, name: string): string | undefined {
  const { code, environment, role } = unit;
  const packageOf = ({ syntax }: Unit): string | undefined =>
    syntax.decls.find((decl) => decl.kind === "package")?.name.name;
  if (role !== "plain" || packageOf(unit) === undefined) return undefined;
  const folderOf = (uri: string): string => environment.canonical(uri).replace(/[^/]*$/, "");
  const mate = environment
    .files()
    .filter(({ source }) => source !== code && folderOf(source.uri) === folderOf(code.uri))
    .flatMap((file) => unitsOf(file, environment))
    .find(
      (other) =>
        packageOf(other) === packageOf(unit) && occurrencesIn(other).some(({ text }) => text === name),
    );
  return mate?.code.uri.split("/").at(-1);
}

export function hasSymbol(struct: Struct, { name, origins }: CodeSymbol): boolean {
  return labelsOf(struct.get(name) ?? [], name).some((label) => origins.has(keyOf(label)));
}

function* exposures(unit: Unit, name: string): Iterable<Exposure> {
  const top = structOf(unit.shapes.of(unit.syntax));
  if (reservedNames(unit).includes(name)) yield [[top], "is a name that KubeVela fixes"];
  // A hidden field or a definition is no data, and goes nowhere.
  if (/^[_#]/.test(name) && name !== "#do" && name !== "#provider") return;

  for (const block of reservedNames(unit).filter((each) => each !== "parameter")) {
    const shapes = (top.get(block) ?? []).map(({ value }) => value());
    if (block === "context") yield [dataBelow(shapes), "is a field of context, which KubeVela fills"];
    // The keys of `outputs` are the author's to choose.
    else if (block === "outputs") yield [dataBelow(shapes.flatMap(valuesOf)), rendered];
    else
      yield [
        dataBelow(shapes),
        /^(output|patch)/.test(block) ? rendered : `is a field of ${block}, which KubeVela reads`,
      ];
  }
  const actions = structsIn(unit).filter((struct) => struct.has("#do"));
  yield [
    dataBelow(actions.map((fields) => [{ kind: "struct", fields }])),
    "is passed to a provider, which reads it by name",
  ];

  if (unit.definition && isDecodedByController(unit.definition))
    yield [
      dataBelow([unit.parameter?.shape ?? []]),
      "is a property that KubeVela's controller reads by name",
    ];
  yield* exposuresInExpressions(unit, name);
}

const rendered = "is a field of a rendered object, so renaming it would change what Kubernetes gets";
