/** KubeVela seeks a Policy or Workflow resource only in the namespace of the Application that names it. */
import { type Json, stringAt } from "../../base/json";
import { isHelmExpression } from "../../yaml/helm";
import type { Application, Catalog, Referable } from "../model";

export function namespaceOf(resource: Json | undefined): string | undefined {
  return stringAt(resource, "metadata", "namespace");
}

/** A namespace that is not stated may turn out to be any. */
export function areApart(...namespaces: (string | undefined)[]): boolean {
  return new Set(namespaces.filter((each) => each && !isHelmExpression(each))).size > 1;
}

/** For a name that was not found: where it is instead, if it is at hand at all. */
export function whyOutOfReach(
  kind: Referable["kind"],
  name: string,
  { form, location }: Application,
  catalog: Catalog,
): string | undefined {
  const there = namespaceOf(catalog.findReferable(kind, name, location, true)?.node.value);
  const here = namespaceOf(form.node.value);
  return areApart(there, here)
    ? `The ${kind} ${name} is in the namespace ${there}, and KubeVela seeks it only in ${here}.`
    : undefined;
}
