/** The places in a case where `properties` are written. */
import { objectAt } from "../../base/json";
import type { YamlMap } from "../../yaml/node";
import type { PropertySite } from "../application/sites";
import type { Environment } from "../environment";
import type { DefinitionKind } from "../model";
import { definitionOf } from "./lookup";
import type { Suite } from "./model";
import { entriesOf, workloadOf } from "./setting";

export function sitesOfSuite(suite: Suite, environment: Environment): PropertySite[] {
  const kind = definitionOf(suite, environment).value?.kind;
  return suite.cases.flatMap(({ node }) => sitesOfCase(node, suite.name, kind));
}

/** The case itself, if the kind of its definition is known, then the component and traits of its workload. */
export function sitesOfCase(node: YamlMap, type: string, kind: DefinitionKind | undefined): PropertySite[] {
  const workload = workloadOf(node);
  const entries = workload ? entriesOf(workload) : [];
  const own = { name: "", type, properties: objectAt(node.value, "properties"), nodes: [node] } as const;
  return [
    ...(kind ? [{ kind, node, targets: [own], isPatch: false, components: [] }] : []),
    ...entries.map((entry, index): PropertySite => ({
      kind: index === 0 ? "component" : "trait",
      node: entry.nodes[0],
      targets: [entry],
      isPatch: false,
      components: index === 0 ? [] : entries.slice(0, 1),
    })),
  ];
}
