/** KubeVela seeks a Policy or Workflow resource only in the namespace of the Application that names it. */
import { type Json, stringAt } from "../../base/json";
import { isHelmExpression } from "../../yaml/helm";
import type { Application, Referable } from "../model";

export function namespaceOf(resource: Json | undefined): string | undefined {
  return stringAt(resource, "metadata", "namespace");
}

/** A namespace that is not stated may turn out to be any. */
export function areApart(...namespaces: (string | undefined)[]): boolean {
  return new Set(namespaces.filter((each) => each && !isHelmExpression(each))).size > 1;
}

export function whyOutOfReach({ kind, name, node }: Referable, { form }: Application): string | undefined {
  const [there, here] = [node.value, form.node.value].map(namespaceOf);
  return areApart(there, here)
    ? `The ${kind} ${name} is in the namespace ${there}, and KubeVela seeks it only in ${here}.`
    : undefined;
}
