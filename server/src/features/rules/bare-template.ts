/** The webhook compiles a template as it is stored, without the `parameter` and `context` that rendering adds. */
import type { Identifier } from "../../cue/syntax/ast";
import { fieldsNamed } from "../../cue/syntax/tree";
import { identifiersIn } from "../../vela/analysis/references";
import type { Unit } from "../../vela/analysis/unit";
import { isAtLeast } from "../../vela/version";

export function isCompiledBare({ definition, role, environment }: Unit): boolean {
  const kind = definition?.kind;
  const hasWebhook = kind === "component" || kind === "trait" || kind === "policy";
  return hasWebhook && role === "template" && isAtLeast(environment.version, "1.9.7");
}

/** The uses of an input for which the webhook certainly finds no declaration. */
export function unboundUses(unit: Unit, input: "parameter" | "context"): Identifier[] {
  const form = unit.definition?.form;
  if (form === undefined || !isCompiledBare(unit) || unit.isBroken) return [];
  // Helm may add the declaration, and storing a CUE file takes the quotes off its label.
  if (form.language === "yaml" ? form.templated : fieldsNamed(unit.syntax.decls, input).length > 0) return [];
  return identifiersIn(unit).filter((use) => use.name === input && !unit.shapes.scopes.resolve(use));
}
