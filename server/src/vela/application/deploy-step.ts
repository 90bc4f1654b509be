/** What a `deploy` step makes of the policies that it lists. */
import { listAt, stringsAt } from "../../base/json";
import { distinct, hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { locateValue, nodeAt } from "../../yaml/navigate";
import type { Application, Catalog } from "../model";
import { closed, type Structure } from "../structure";
import { withMeant } from "./misspelling";
import { whyOutOfReach } from "./namespaces";
import { applyOverride, overrideStructure } from "./override";
import {
  type Component,
  decodingProblems,
  type Entry,
  entryOf,
  invalidApplication,
  locateProperty,
  policiesOf,
} from "./spec";
import type { Step, Workflow } from "./workflow";

const strings: Structure = { list: "string" };

export const deployStructure = closed({
  auto: "boolean",
  policies: strings,
  parallelism: "integer",
  ignoreTerraformComponent: "boolean",
});

const policyStructures = new Map<string, Structure>([
  ["override", overrideStructure],
  ["replication", closed({ keys: strings, selector: strings })],
  [
    "topology",
    closed({
      clusters: strings,
      clusterLabelSelector: { map: "string" },
      allowEmpty: "boolean",
      clusterSelector: { map: "string" },
      namespace: "string",
    }),
  ],
]);

/** The Application's own, and the Policy resources that its steps name. Sub-steps load none. */
export function loadedPolicies(application: Application, catalog: Catalog, { steps }: Workflow): Entry[] {
  const own = policiesOf(application);
  const named = steps.flatMap((step) =>
    step.type === "deploy" ? stringsAt(step.properties, "policies") : [],
  );
  const external = [...new Set(named)]
    .filter((name) => !own.some((policy) => policy.name === name))
    .flatMap((name) => {
      const resource = catalog.findReferable("Policy", name, application.location);
      return resource ? [{ ...entryOf(resource.node), name }] : [];
    });
  return [...own, ...external];
}

/** In the step's order. Of two policies with one name, the last counts. */
export function listedPolicies(step: Step, loaded: readonly Entry[]): Entry[] {
  return stringsAt(step.properties, "policies").flatMap(
    (name) => loaded.findLast((each) => each.name === name) ?? [],
  );
}

/** For each name in the step's list that is none of `loaded`. */
export function absentPolicies(
  step: Step,
  loaded: readonly Entry[],
  application: Application,
  catalog: Catalog,
): Problem[] {
  const known = loaded.map(({ name }) => name);
  return listAt(step.properties, "policies").flatMap((name, index) => {
    if (typeof name !== "string" || known.includes(name)) return [];
    const place = locateProperty(step, ["policies", index]);
    const obstacle = catalog.findReferable("Policy", name, application.location)
      ? `KubeVela loads the Policy resource ${name} only for a step, not for a sub-step.`
      : whyOutOfReach("Policy", name, application, catalog);
    const found = problem("error", "unknown-policy", place, obstacle ?? `There is no policy named ${name}.`);
    const node = nodeAt(step.nodes[0], "properties", "policies", index);
    return [obstacle ? found : withMeant(found, node, known)];
  });
}

/** The step decodes these strictly, so an unknown field is an error. */
export function policyProblems({ type, nodes }: Entry): Problem[] {
  const structure = policyStructures.get(type);
  return structure ? decodingProblems(nodes[0], ["properties"], structure) : [];
}

export function overridden(
  components: readonly Component[],
  policies: readonly Entry[],
): readonly Component[] {
  return policies.filter(({ type }) => type === "override").reduce(applyOverride, components);
}

/** For each component that a patch added without saying what it is. */
export function untypedProblems(patched: readonly Component[], written: readonly Component[]): Problem[] {
  return distinct(
    patched
      .filter(({ type, nodes }) => type === "" && !written.some((each) => each.nodes[0] === nodes[0]))
      .map(({ name, nodes: [node] }) => {
        const message = `No component matches ${name}, so this adds one, which needs a type.`;
        const found = invalidApplication(locateValue(node, ["name"]), message);
        return withMeant(
          found,
          nodeAt(node, "name"),
          written.map((each) => each.name),
        );
      }),
  );
}

export interface Replica {
  readonly component: Component;
  /** Empty if the component is not replicated. */
  readonly replicaKey: string;
}

export function unreplicated(components: readonly Component[]): Replica[] {
  return components.map((component) => ({ component, replicaKey: "" }));
}

/** The components that no policy selects, then one copy of the others for each key. */
export function replicated(components: readonly Component[], policies: readonly Entry[]): Outcome<Replica[]> {
  const selections = policies
    .filter(({ type, properties }) => type === "replication" && properties !== undefined)
    .map((policy) => {
      const names = stringsAt(policy.properties, "selector");
      return { policy, selected: components.filter(({ name }) => names.includes(name)) };
    });
  const problems = selections
    .filter(({ selected }) => selected.length === 0)
    .map(({ policy }) => nothingToReplicate(policy, components));
  if (hasErrors(problems)) return { problems };

  const single = components.filter((each) => !selections.some(({ selected }) => selected.includes(each)));
  const copies = selections.flatMap(({ policy, selected }) =>
    selected.flatMap((component) =>
      stringsAt(policy.properties, "keys").map((replicaKey) => ({ component, replicaKey })),
    ),
  );
  return { value: [...unreplicated(single), ...copies], problems };
}

function nothingToReplicate(policy: Entry, components: readonly Component[]): Problem {
  const isEmpty = stringsAt(policy.properties, "selector").length === 0;
  const fault = isEmpty
    ? `The policy ${policy.name} needs a selector that names the components to replicate.`
    : `The selector of ${policy.name} names no component to replicate.`;
  const names = components.map(({ name }) => name).join(", ") || "none";
  const place = locateProperty(policy, isEmpty ? ["selector"] : ["selector", 0]);
  return invalidApplication(place, `${fault} The step deploys ${names}.`);
}
