/** The places where a piece of CUE picks a member of a package. */
import type { Expr, ImportSpec, Selector } from "../../../cue/syntax/ast";
import { testedBy } from "../../../vela/analysis/guards";
import { pickedName, referencesIn } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";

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
    return binding?.kind === "import" && name ? [{ node, path: importPathOf(binding.spec), name }] : [];
  });
}

/** Without the package name that may follow a colon. */
export function importPathOf({ path }: ImportSpec): string {
  return path.value.replace(/:\w+$/, "");
}

/** Whether the code only asks if it exists, as in `a.b != _|_`. */
export function isProbed(node: Expr, unit: Unit): boolean {
  const parent = unit.shapes.scopes.parentOf(node);
  if (parent?.kind === "selector" || (parent?.kind === "index" && parent.target === node))
    return isProbed(parent, unit);
  return (testedBy(parent, "!=") ?? testedBy(parent, "==")) !== undefined;
}
