/** The properties of `ref-objects`, which KubeVela decodes strictly and without its definition. */
import { type JsonPath, valueAt } from "../../../base/json";
import { nearestTo } from "../../../base/spelling";
import { referenceType } from "../../../vela/built-in";
import { mismatches, type Structure } from "../../../vela/structure";
import { itemsAt, locateKey, locateValue, nodeAt } from "../../../yaml/navigate";
import type { YamlEntry, YamlMap, YamlNode } from "../../../yaml/node";
import { type Remark, rewriting } from "./rule";
import type { Subject } from "./subject";

const ofObject: Record<string, Structure> = {
  resource: "string",
  group: "string",
  name: "string",
  namespace: "string",
  cluster: "string",
  labelSelector: { map: "string" },
};
const ofComponent: Record<string, Structure> = {
  objects: { list: { fields: ofObject } },
  urls: { list: "string" },
};
/** They always decode, but count only behind feature gates. */
const legacyFields = ["apiVersion", "kind", "selector"];

export function* referenceFaults(subject: Subject): Generator<Remark> {
  if (subject.isTemplated) return;
  for (const component of referrers(subject)) {
    const properties = valueAt(component.value, "properties") ?? null;
    if (properties === null)
      yield {
        location: locateValue(component, ["type"]),
        message: "KubeVela refuses a ref-objects component without properties. Give it objects or urls.",
      };
    for (const { path, message } of mismatches(properties, { fields: ofComponent }, ["properties"]))
      yield { location: locateValue(component, path), message: message + adviceAt(path) };
    for (const object of objectsOf(component)) {
      const group = fieldOf(object, "group")?.node;
      if (typeof group?.value === "string" && group.value.includes("/"))
        yield {
          location: group.location,
          message: "KubeVela finds no such group. Write it without its version.",
        };
      const [name, labels] = [fieldOf(object, "name"), fieldOf(object, "labelSelector")];
      if (name?.node.value && labels?.node.kind === "map")
        yield { location: labels.keyLocation, message: "KubeVela refuses labelSelector together with name." };
      if (lacksResource(object)) yield { location: locateKey(object, []), message: withoutResource(object) };
    }
  }
}

export function* referenceStrangers(subject: Subject): Generator<Remark> {
  for (const component of referrers(subject)) {
    const properties = nodeAt(component, "properties");
    if (properties?.kind === "map") yield* strangersIn(subject, properties, Object.keys(ofComponent));
    for (const object of objectsOf(component))
      yield* strangersIn(subject, object, Object.keys(ofObject), legacyFields);
  }
}

function adviceAt(path: JsonPath): string {
  return path.at(-1) === "matchLabels" ? " Write the labels directly below labelSelector." : "";
}

function referrers({ components }: Subject): YamlNode[] {
  return components.filter(({ type }) => type === referenceType).map(({ nodes }) => nodes[0]);
}

function objectsOf(component: YamlNode): YamlMap[] {
  return itemsAt(component, "properties", "objects").filter((each) => each.kind === "map");
}

/** Go's decoder ignores the case of a key. */
function fieldOf({ entries }: YamlMap, name: string): YamlEntry | undefined {
  return entries.find(({ key }) => key.toLowerCase() === name.toLowerCase());
}

/** A misspelt key is reported as such. */
function lacksResource(object: YamlMap): boolean {
  const resource = fieldOf(object, "resource");
  return resource ? (resource.node.value ?? "") === "" : !nearestTo("resource", Object.keys(object.value));
}

function withoutResource(object: YamlMap): string {
  const fact = "KubeVela refuses an object of ref-objects without a resource, such as deployment.";
  return fieldOf(object, "kind")
    ? `${fact} It reads apiVersion and kind only with the feature gate LegacyObjectTypeIdentifier.`
    : fact;
}

function* strangersIn(
  subject: Subject,
  map: YamlMap,
  names: readonly string[],
  tolerated: readonly string[] = [],
): Generator<Remark> {
  const known = [...names, ...tolerated].map((name) => name.toLowerCase());
  const free = names.filter((name) => !fieldOf(map, name));
  for (const { key, keyLocation: location } of map.entries) {
    if (known.includes(key.toLowerCase())) continue;
    const meant = nearestTo(key, free);
    const advice = meant ? `Did you mean ${meant}?` : `It takes ${names.join(", ")}.`;
    yield {
      location,
      severity: "error",
      message: `ref-objects has no property ${key} here, and KubeVela refuses it. ${advice}`,
      fixes: meant ? rewriting(subject, location, meant) : [],
    };
  }
}
