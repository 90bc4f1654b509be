/** Every place where `properties` are written, and what they are for. */
import { stringAt, stringsAt } from "../../base/json";
import { itemsAt } from "../../yaml/navigate";
import type { YamlMap, YamlNode } from "../../yaml/node";
import type { Environment } from "../environment";
import type { Application, DefinitionKind, Referable } from "../model";
import { matches } from "./override";
import { componentsOf, type Entry, entryOf } from "./spec";

export interface PropertySite {
  readonly kind: DefinitionKind;
  /** The map that has, or may have, `type` and `properties`. */
  readonly node: YamlNode;
  /** Those whose `type` says what the properties are for: the node itself, or the components that it patches. */
  readonly targets: readonly Entry[];
  /** It belongs to an `override` or `env-binding`, and so need not be complete. */
  readonly isPatch: boolean;
  /** The components that a trait is put on, or that a patch matches. */
  readonly components: readonly Entry[];
}

/** An outer site comes before those inside it. */
export function sitesOfApplication(application: Application): PropertySite[] {
  const { node } = application.form;
  const components = componentsOf(application);
  return [
    ...components.flatMap((component) => [
      ownSite("component", component.nodes[0]),
      ...component.traits.map(({ nodes }) => ({ ...ownSite("trait", nodes[0]), components: [component] })),
    ]),
    ...policySites(itemsAt(node, "spec", "policies"), components),
    ...withSubSteps(itemsAt(node, "spec", "workflow", "steps")).map((step) => ownSite("workflow-step", step)),
  ];
}

/** The patches of a Policy resource are for the components of the Applications that name it. */
export function sitesOfReferable(referable: Referable, environment: Environment): PropertySite[] {
  const { kind, node } = referable;
  if (kind === "Workflow")
    return withSubSteps(itemsAt(node, "steps")).map((step) => ownSite("workflow-step", step));
  const users = patchesOf(node).length > 0 ? usersOf(referable, environment) : [];
  return policySites([node], users.flatMap(componentsOf));
}

/** The Applications at hand that name a Policy or a Workflow. */
export function usersOf({ kind, name, node }: Referable, environment: Environment): Application[] {
  const applications = environment.files().flatMap((file) => file.applications);
  return applications.filter(({ form, location }) => {
    // By file and not by node, since completion asks about a mended copy.
    const found = environment.findReferable(kind, name, location);
    if (found?.node.location.uri !== node.location.uri) return false;
    const reference = stringAt(form.node.value, "spec", "workflow", "ref");
    if (kind === "Workflow") return reference === name;
    const isShadowed = itemsAt(form.node, "spec", "policies").some(
      ({ value }) => stringAt(value, "name") === name,
    );
    const workflow = reference ? environment.findReferable("Workflow", reference, location) : undefined;
    return (
      !isShadowed &&
      stepsIn(form.node, workflow?.node).some(({ value }) =>
        stringsAt(value, "properties", "policies").includes(name),
      )
    );
  });
}

function stepsIn(application: YamlMap, workflow: YamlMap | undefined): YamlNode[] {
  return withSubSteps([...itemsAt(application, "spec", "workflow", "steps"), ...itemsAt(workflow, "steps")]);
}

export function withSubSteps(steps: readonly YamlNode[]): YamlNode[] {
  return steps.flatMap((step) => [step, ...itemsAt(step, "subSteps")]);
}

/** The changes to components that an `override` or an `env-binding` lists. */
export function patchesOf(policy: YamlNode): readonly YamlNode[] {
  const type = stringAt(policy.value, "type");
  if (type === "override") return itemsAt(policy, "properties", "components");
  const environments = type === "env-binding" ? itemsAt(policy, "properties", "envs") : [];
  return environments.flatMap((each) => itemsAt(each, "patch", "components"));
}

/** The components that a patch changes or replaces. */
export function targetsOf(patch: YamlNode, components: readonly Entry[]): Entry[] {
  const { name, type } = entryOf(patch);
  return components.filter((each) =>
    name === "" ? type === "" || type === each.type : matches(name, each.name),
  );
}

function ownSite(kind: DefinitionKind, node: YamlNode): PropertySite {
  return { kind, node, targets: [entryOf(node)], isPatch: false, components: [] };
}

export function policySites(policies: readonly YamlNode[], written: readonly Entry[]): PropertySite[] {
  // One patch may add a component that a later one changes.
  const components = [...written];
  return policies.flatMap((policy) => [
    ownSite("policy", policy),
    ...patchesOf(policy).flatMap((patch): PropertySite[] => {
      const own = entryOf(patch);
      const matched = targetsOf(patch, components);
      if (matched.length === 0 && own.name !== "" && own.type !== "") components.push(own);
      const targets = own.type === "" ? matched : [own];
      return [
        { ...ownSite("component", patch), targets, isPatch: true, components: matched },
        ...itemsAt(patch, "traits").map((trait) => ({
          ...ownSite("trait", trait),
          isPatch: true,
          components: matched.length > 0 ? matched : targets,
        })),
      ];
    }),
  ]);
}
