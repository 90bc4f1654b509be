/** `appliesToWorkloads` and `conflictsWith`. KubeVela enforces neither, but they are the author's word. */
import { stringAt, stringsAt } from "../../base/json";
import { groupOf, isNameOf, type KindName } from "../../kubernetes/kinds";
import { selects } from "../../kubernetes/label-selector";
import { attributeOf, labelsOf } from "../analysis/attributes";
import { declaredKinds } from "../analysis/object-kinds";
import type { Environment } from "../environment";
import type { Definition } from "../model";

/** `unknown` where the component does not say what it renders. */
export type Fit = "fits" | "misfit" | "unknown";

export function appliesTo(trait: Definition): string[] {
  return stringsAt(attributeOf(trait, "appliesToWorkloads"));
}

/** `rendered` is the kind of the workload where that is known, and wins over what the component declares. */
export function fitOf(
  trait: Definition,
  component: Definition,
  environment: Environment,
  rendered?: KindName,
): Fit {
  const patterns = appliesTo(trait);
  if (patterns.length === 0 || patterns.includes("*") || patterns.includes(component.name)) return "fits";
  if (patterns.includes(stringAt(attributeOf(component, "workload"), "type") ?? "")) return "fits";
  const kinds = rendered ? [rendered] : declaredKinds(component, environment.kinds);
  if (kinds.length === 0) return "unknown";
  const covers = (pattern: string, kind: KindName): boolean => {
    // Older traits name a component, and mean what it renders.
    const named = pattern.includes(".")
      ? undefined
      : environment.find("component", pattern, trait.location.uri);
    const meant = named ? declaredKinds(named, environment.kinds) : environment.kinds.versionsOf(pattern);
    if (meant.length > 0)
      return meant.some(
        (each) => each.kind === kind.kind && groupOf(each.apiVersion) === groupOf(kind.apiVersion),
      );
    return isNameOf(pattern, kind);
  };
  return kinds.some((kind) => patterns.some((pattern) => covers(pattern, kind))) ? "fits" : "misfit";
}

/** The entry of the trait's `conflictsWith` that names `other`. */
export function conflictOf(trait: Definition, other: Definition): string | undefined {
  const resource = stringAt(attributeOf(other, "definitionRef"), "name");
  return stringsAt(attributeOf(trait, "conflictsWith")).find((rule) => {
    if (rule.startsWith("labelSelector:"))
      return selects(rule.slice("labelSelector:".length), labelsOf(other));
    if (rule.startsWith("*.")) return resource?.replace(/^[^.]*/, "*") === rule;
    return rule === "*" || rule === other.name || rule === resource;
  });
}
