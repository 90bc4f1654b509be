/** What a piece of CUE may import, and what it then sees. */
import { importsIn } from "../../cue/names";
import { cueReleaseOf } from "../version";
import { isNewerThan } from "../../cue/stdlib/history";
import type { MappedText } from "../../base/mapped-text";
import { unify } from "../../cue/shapes/combine";
import { Shapes } from "../../cue/shapes/infer";
import { memberOf } from "../../cue/shapes/members";
import { literalsOf, type Member, type Shape } from "../../cue/shapes/shape";
import { standardPackages } from "../../cue/stdlib";
import { standardPackageShape } from "../../cue/stdlib/shapes";
import type { Expr, ImportSpec } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { statusBlocks } from "../model";
import { type Action, findAction } from "../packages";
import { importablePackages, packageSetOf } from "../packages/availability";
import { statusField } from "../read/cue-form";
import type { Unit } from "./unit";

const shapesOfSource = new WeakMap<MappedText, Shape>();

/** The members of a package. There are none if the unit cannot import it. */
export function packageShape(unit: Unit, path: string): Shape | undefined {
  const sources = unit.place && importablePackages(unit.place, unit.environment).get(path);
  return sources ? unify(sources.map(shapeOfSource)) : standardPackageShape(path);
}

function shapeOfSource(source: MappedText): Shape {
  let shape = shapesOfSource.get(source);
  if (shape === undefined) {
    const shapes = new Shapes(source.text, parseCue(source.text), { source });
    shapesOfSource.set(source, (shape = shapes.of(shapes.file)));
  }
  return shape;
}

/** What other code can use of a package. */
export function exportedNames(unit: Unit, path: string): string[] {
  const names = (packageShape(unit, path) ?? []).flatMap(({ fields }) => [...(fields?.keys() ?? [])]);
  return [...new Set(names)].filter((name) => !name.startsWith("_"));
}

export function packageMember(unit: Unit, path: string, name: string): Member | undefined {
  return memberOf(packageShape(unit, path) ?? [], name);
}

/** KubeVela's and the external ones first, then CUE's own. */
export function importablePaths({ place, environment }: Unit): string[] {
  const release = cueReleaseOf(environment.version);
  const standard = [...standardPackages().keys()].filter((path) => !isNewerThan(release, path));
  return [...(place ? importablePackages(place, environment).keys() : []), ...standard];
}

/** The packages that an import could still be added for. */
export function unimportedPaths(unit: Unit): string[] {
  const imported = importsOf(unit).map((spec) => spec.path.value);
  return canImport(unit) ? importablePaths(unit).filter((path) => !imported.includes(path)) : [];
}

/** The name that an import without an alias gives a package. */
export function packageName(path: string): string {
  return path.split(/[/:]/).at(-1) ?? path;
}

/** The package that an expression refers to, or else those that it would if they were imported. */
export function packagesNamedBy(unit: Unit, expression: Expr): string[] {
  if (expression.kind !== "identifier") return [];
  const binding = unit.shapes.scopes.resolve(expression);
  if (binding) return binding.kind === "import" ? [binding.spec.path.value] : [];
  return unimportedPaths(unit).filter((path) => packageName(path) === expression.name);
}

/** The `#provider` of a call. */
export function providerOf(call: Shape): string | undefined {
  return stringIn(call, "#provider");
}

/** KubeVela's own function behind a call. */
export function actionOf({ place }: Unit, call: Shape): Action | undefined {
  const set = place && packageSetOf(place);
  return set && findAction(set, providerOf(call) ?? "", stringIn(call, "#do") ?? "");
}

function stringIn(struct: Shape, name: string): string | undefined {
  return literalsOf(memberOf(struct, name)?.shape ?? []).find((literal) => typeof literal === "string");
}

export function importsOf({ syntax }: Unit): ImportSpec[] {
  return importsIn(syntax);
}

/** A file's imports serve its template alone, so neither metadata nor a status block in braces has any. */
export function canImport(unit: Unit): boolean {
  return unit.role !== "metadata" && !isStatusStruct(unit);
}

export function isStatusStruct({ definition, role }: Unit): boolean {
  const block = statusBlocks.find((each) => each === role);
  const form = definition?.form;
  return block !== undefined && form?.language === "cue" && statusField(form, block)?.value.kind === "struct";
}
