import type { Node } from "../../cue/syntax/ast";
import { ancestorsOf } from "./guards";
import type { Unit } from "./unit";

/** The whole value of a field or item of a list, if it looks like text in YAML: `nginx`, `my-app` or `bitnami/redis`. */
export function bareWordAround(unit: Unit, name: Node): Node | undefined {
  const nodes = [name, ...ancestorsOf(unit, name)];
  const value = nodes[nodes.findIndex(({ kind }) => kind === "field" || kind === "list") - 1];
  return value && /^[a-z]\w*([-/][\w.]+)*$/i.test(unit.textOf(value)) ? value : undefined;
}
