/** `context.components`, as Go writes it: fields in the order of KubeVela's types, and empty ones left out. */
import { type Json, listAt, objectAt, stringAt } from "../../base/json";
import { goJson, joinFields } from "../context";
import type { Component, Entry } from "./spec";

export function componentsJson(components: readonly Component[]): string {
  return list(components.map(componentJson)) ?? "[]";
}

function componentJson({ name, type, properties, traits, rest }: Component): string {
  const scopes = objectAt(rest, "scopes") ?? {};
  return ordered({
    name: goJson(name),
    type: goJson(type),
    externalRevision: optional(rest.externalRevision),
    properties: optional(properties),
    dependsOn: list(listAt(rest, "dependsOn").map(goJson)),
    inputs: list(listAt(rest, "inputs").map(inputJson)),
    outputs: list(listAt(rest, "outputs").map(outputJson)),
    traits: list(traits.map(traitJson)),
    scopes: Object.keys(scopes).length > 0 ? goJson(scopes) : undefined,
  });
}

function traitJson({ type, properties }: Entry): string {
  return ordered({ type: goJson(type), properties: optional(properties) });
}

function inputJson(input: Json): string {
  return ordered({
    parameterKey: optional(stringAt(input, "parameterKey")),
    from: goJson(stringAt(input, "from") ?? ""),
  });
}

function outputJson(output: Json): string {
  return ordered({
    valueFrom: goJson(stringAt(output, "valueFrom") ?? ""),
    name: goJson(stringAt(output, "name") ?? ""),
  });
}

function ordered(fields: Readonly<Record<string, string | undefined>>): string {
  return joinFields(
    Object.entries(fields).filter((field): field is [string, string] => field[1] !== undefined),
  );
}

function list(items: readonly string[]): string | undefined {
  return items.length > 0 ? `[${items.join(",")}]` : undefined;
}

function optional(value: Json | undefined): string | undefined {
  return value ? goJson(value) : undefined;
}
