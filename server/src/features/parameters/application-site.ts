import { type Json, type JsonPath, stringAt, valueAt } from "../../base/json";
import { touches } from "../../base/span";
import { elementOf, memberOf } from "../../cue/shapes/members";
import { narrow } from "../../cue/shapes/narrow";
import { type Shape, unknown } from "../../cue/shapes/shape";
import type { Environment } from "../../vela/environment";
import type { Definition, DefinitionKind, VelaFile } from "../../vela/model";
import { nodeAt, pathAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import { parameterOf } from "../../vela/analysis/unit";

/** A place inside a component, trait, policy or step: inside anything with a `type` and `properties`. */
export interface Site {
  readonly kind: DefinitionKind;
  readonly entry: YamlNode;
  /** From the entry to the place. */
  readonly path: JsonPath;
}

/** Where the entries stand in each resource. `*` is any index, and of two that match the first counts. */
const places: Record<string, [DefinitionKind, string[]][]> = {
  Application: [
    ["trait", ["spec", "components", "*", "traits", "*"]],
    ["component", ["spec", "components", "*"]],
    ["policy", ["spec", "policies", "*"]],
    ["workflow-step", ["spec", "workflow", "steps", "*", "subSteps", "*"]],
    ["workflow-step", ["spec", "workflow", "steps", "*"]],
  ],
  Workflow: [
    ["workflow-step", ["steps", "*", "subSteps", "*"]],
    ["workflow-step", ["steps", "*"]],
  ],
  Policy: [["policy", []]],
};

export function siteAt(file: VelaFile, offset: number): Site | undefined {
  const resources = [
    ...file.applications.map(({ form }) => form.node),
    ...file.referables.map(({ node }) => node),
  ];
  // A resource comes after the one that it is nested in.
  const resource = resources.findLast(({ location }) => touches(location.span, offset));
  if (!resource) return undefined;
  const path = pathAt(resource, offset);
  for (const [kind, place] of places[stringAt(resource.value, "kind") ?? ""] ?? []) {
    const matches = place.every((step, index) =>
      step === "*" ? typeof path[index] === "number" : step === path[index],
    );
    const entry = matches ? nodeAt(resource, ...path.slice(0, place.length)) : undefined;
    if (entry) return { kind, entry, path: path.slice(place.length) };
  }
  return undefined;
}

export function definitionOf(
  { kind, entry }: Site,
  environment: Environment,
  from: string,
): Definition | undefined {
  // `web@v2` pins a revision, whose parameters are most likely those of `web`.
  const name = stringAt(entry.value, "type")?.replace(/@.*/, "");
  return name === undefined ? undefined : environment.find(kind, name, from);
}

/** What a definition expects at a path in `properties`, given the values that are written on the way. */
export function expectedAt(
  definition: Definition,
  environment: Environment,
  properties: Json | undefined,
  path: JsonPath,
): Shape {
  let shape = parameterOf(definition, environment).shape;
  let data = properties;
  for (const step of path) {
    shape =
      typeof step === "number" ? elementOf(shape) : (memberOf(narrow(shape, data), step)?.shape ?? unknown);
    data = valueAt(data, step);
  }
  return shape;
}
