/** The `override` policy. */
import { matchesGoPattern } from "../../base/go-pattern";
import { isObject, type Json, type JsonObject, stringAt, valueAt } from "../../base/json";
import { itemsAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import type { DefinitionKind } from "../model";
import { closed, type Structure } from "../structure";
import { type Component, type Entry, entryOf } from "./spec";

const properties: Structure = { map: "any" };

/** What a change to a component may have, here and in `env-binding`. */
export const patchFields: Readonly<Record<string, Structure>> = {
  name: "string",
  type: "string",
  properties,
  traits: { list: closed({ type: "string", properties, disable: "boolean" }) },
  externalRevision: "string",
};

export const overrideStructure = closed({
  components: { list: closed(patchFields) },
  selector: { list: "string" },
});

export function applyOverride(components: readonly Component[], policy: Entry): Component[] {
  const patches = itemsAt(policy.nodes[0], "properties", "components");
  return patchComponents(components, patches, policy.properties?.selector);
}

/** Applies each patch in turn, and then keeps what `selector` names, if that is a list. */
export function patchComponents(
  components: readonly Component[],
  patches: readonly YamlNode[],
  selector: Json | undefined,
): Component[] {
  const byName = new Map(components.map((component) => [component.name, component]));
  const order = components.map((component) => component.name);
  for (const node of patches) {
    const { name, type } = entryOf(node);
    const isTarget = (key: string, component: Component): boolean =>
      name === "" ? type === "" || type === component.type : matches(name, key);
    const targets = [...byName].filter(([key, component]) => isTarget(key, component));
    for (const [key, component] of targets) {
      byName.set(key, type === "" || type === component.type ? merge(component, node) : componentOf(node));
    }
    if (targets.length === 0 && /[a-z]/.test(name)) {
      byName.set(name, componentOf(node));
      order.push(name);
    }
  }
  return order
    .filter((name) => !Array.isArray(selector) || selector.includes(name))
    .flatMap((name) => byName.get(name) ?? []);
}

/** A name is an unanchored regular expression, in Go's dialect, in which `*` stands for any run. */
export function matches(pattern: string, name: string): boolean {
  // KubeVela, too, lets a name that is no valid expression match nothing.
  return matchesGoPattern(pattern.replaceAll("*", ".*"), name) ?? false;
}

/** The components and traits whose types a policy names. KubeVela must find them all, used or not. */
export function typedPatches(policy: Entry): { kind: DefinitionKind; entry: Entry }[] {
  const patches = itemsAt(policy.nodes[0], "properties", "components").flatMap((node) => [
    { kind: "component" as const, entry: entryOf(node) },
    ...itemsAt(node, "traits").map((trait) => ({ kind: "trait" as const, entry: entryOf(trait) })),
  ]);
  return patches.filter(({ entry }) => entry.type !== "");
}

function isDisabled(trait: YamlNode): boolean {
  return valueAt(trait.value, "disable") === true;
}

function componentOf(patch: YamlNode): Component {
  const traits = itemsAt(patch, "traits").filter((trait) => !isDisabled(trait));
  return { ...entryOf(patch), traits: traits.map(entryOf), rest: {} };
}

function merge(component: Component, patch: YamlNode): Component {
  // Traits are kept by type, so repeated ones all become the last.
  const byType = new Map(component.traits.map((trait) => [trait.type, trait]));
  const order = component.traits.map((trait) => trait.type);
  for (const node of itemsAt(patch, "traits")) {
    const { type } = entryOf(node);
    const existing = byType.get(type);
    if (isDisabled(node)) {
      byType.delete(type);
      continue;
    }
    byType.set(type, existing ? mergeEntry(existing, node) : entryOf(node));
    if (existing === undefined) order.push(type);
  }
  const externalRevision = stringAt(patch.value, "externalRevision");
  return {
    ...mergeEntry(component, patch),
    traits: order.flatMap((type) => byType.get(type) ?? []),
    rest: { ...component.rest, ...(externalRevision && { externalRevision }) },
  };
}

function mergeEntry(entry: Entry, patch: YamlNode): Entry {
  const merged = mergeMaps(entry.properties ?? {}, entryOf(patch).properties ?? {});
  return { ...entry, properties: merged, nodes: [...entry.nodes, patch] };
}

function mergeMaps(base: JsonObject, patch: JsonObject): JsonObject {
  const changed = Object.entries(patch).map(([key, value]) => {
    const old = valueAt(base, key);
    return [key, isObject(old) && isObject(value) ? mergeMaps(old, value) : value] as const;
  });
  return { ...base, ...Object.fromEntries(changed) };
}
