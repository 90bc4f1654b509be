/** The changes to `+immutable` parameters, which KubeVela's webhook refuses. */
import { isDeepStrictEqual } from "node:util";
import { type Json, type JsonPath, listAt, objectAt, stringAt, valueAt } from "../../base/json";
import { schemaOf } from "../../vela/definition/schema";
import { storeDefinition } from "../../vela/definition/stored";
import type { Catalog, DefinitionKind, Resource } from "../../vela/model";
import type { Core } from "../core";

/** An entry of the new Application, and the one of the same type that it replaces. */
interface Succession {
  readonly kind: DefinitionKind;
  readonly path: JsonPath;
  readonly before: Json;
  readonly after: Json;
}

export async function immutableProperties(
  { evaluator, modules }: Core,
  catalog: Catalog,
  before: Resource,
  after: Resource,
): Promise<JsonPath[]> {
  if (stringAt(after, "metadata", "annotations", "app.oam.dev/force-param-mutations") === "true") return [];
  const changes: JsonPath[] = [];
  for (const entry of successions(before, after)) {
    const [old, now] = [valueAt(entry.before, "properties"), valueAt(entry.after, "properties")];
    const definition = isDeepStrictEqual(old, now)
      ? undefined
      : catalog.find(entry.kind, stringAt(entry.after, "type") ?? "", "");
    const stored =
      definition?.template?.text.includes("+immutable") &&
      (await storeDefinition(evaluator, definition)).value;
    if (!stored) continue;
    for (const path of markedPaths((await schemaOf(evaluator, modules, stored)).value)) {
      // Setting one for the first time is allowed.
      if (
        valueAt(old, ...path) !== undefined &&
        !isDeepStrictEqual(valueAt(old, ...path), valueAt(now, ...path))
      )
        changes.push([...entry.path, "properties", ...path]);
    }
  }
  return changes;
}

/** The webhook pairs traits by their position, and all else by name. */
function successions(before: Resource, after: Resource): Succession[] {
  const paired = (kind: DefinitionKind, path: JsonPath, olds: Json[]): Succession[] =>
    listAt(after, ...path).flatMap((entry, index) => {
      const old =
        kind === "trait"
          ? olds[index]
          : olds.find((each) => stringAt(each, "name") === stringAt(entry, "name"));
      const isSuccessor = old !== undefined && stringAt(old, "type") === stringAt(entry, "type");
      return isSuccessor ? [{ kind, path: [...path, index], before: old, after: entry }] : [];
    });
  const named = (kind: DefinitionKind, ...path: string[]): Succession[] =>
    paired(kind, path, listAt(before, ...path));
  const components = named("component", "spec", "components");
  return [
    ...components,
    ...components.flatMap(({ path, before }) =>
      paired("trait", [...path, "traits"], listAt(before, "traits")),
    ),
    ...named("policy", "spec", "policies"),
    ...named("workflow-step", "spec", "workflow", "steps"),
  ];
}

function markedPaths(schema: Json | undefined): string[][] {
  return Object.entries(objectAt(schema, "properties") ?? {}).flatMap(([name, field]) =>
    valueAt(field, "x-immutable") === true ? [[name]] : markedPaths(field).map((path) => [name, ...path]),
  );
}
