/** The packages that a piece of CUE can have, and the places where it picks a member of one. */
import { isNewerThan } from "../../../cue/stdlib/history";
import { standardPackages } from "../../../cue/stdlib";
import type { Expr, ImportSpec, Selector } from "../../../cue/syntax/ast";
import { pickedName, referencesIn } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { importablePackages } from "../../../vela/packages/availability";
import { cueReleaseOf } from "../../../vela/version";

export interface MemberUse {
  readonly node: Selector;
  readonly path: string;
  readonly name: string;
}

export function memberUses(unit: Unit): MemberUse[] {
  // The template's unit has the same imports, and is the only one that they serve.
  if (unit.role === "metadata") return [];
  return referencesIn(unit).flatMap((node) => {
    if (node.kind !== "selector" || node.target.kind !== "identifier") return [];
    const binding = unit.shapes.scopes.resolve(node.target);
    const name = pickedName(node);
    return binding?.kind === "import" && name ? [{ node, path: pathOf(binding.spec), name }] : [];
  });
}

/** Without the package name that may follow a colon. */
export function pathOf({ path }: ImportSpec): string {
  return path.value.replace(/:\w+$/, "");
}

export function nameOfPackage(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** KubeVela's and external ones first, then CUE's own. */
export function availablePaths({ place, environment }: Unit): string[] {
  const release = cueReleaseOf(environment.version);
  return [
    ...(place ? importablePackages(place, environment).keys() : []),
    ...[...standardPackages().keys()].filter((path) => !isNewerThan(release, path)),
  ];
}

/** Whether the code only asks if it exists, as in `a.b != _|_`. */
export function isProbed(node: Expr, unit: Unit): boolean {
  const parent = unit.shapes.scopes.parentOf(node);
  if (parent?.kind === "selector" || (parent?.kind === "index" && parent.target === node))
    return isProbed(parent, unit);
  return (
    parent?.kind === "binary" &&
    ["==", "!="].includes(parent.operator) &&
    [parent.left, parent.right].some(({ kind }) => kind === "bottom")
  );
}
