/** One JSON Schema (draft-07) for Applications, in which `type` chooses the schema of `properties`. */
import { isObject, type JsonObject, objectAt, sortedEntries, stringsAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import { parameterOf } from "../../vela/analysis/unit";
import { documentSchemas } from "../../vela/application/document-schema";
import { builtInTypes, internalPolicies, internalSteps } from "../../vela/built-in";
import type { Catalog, Definition, DefinitionKind } from "../../vela/model";
import type { Core } from "../core";
import { descriptionOf } from "../parameters/documentation";
import { schema } from "../schema";
import { demandsOf, isDemanding } from "./demands";
import { valuesOf } from "./values";

const kinds = ["component", "trait", "policy", "workflow-step"] as const;
type Kind = (typeof kinds)[number];

/** What is known of one value of `type`. */
interface Choice {
  readonly description?: string;
  readonly values?: JsonObject;
  readonly demands?: JsonObject;
}

/** Those that an Application in the file `from` can use. */
export function definitionsAtHand(catalog: Catalog, from: string): Definition[] {
  return [...new Set(kinds.flatMap((kind) => catalog.list(kind, from)))];
}

export async function applicationSchema(
  core: Core,
  definitions: readonly Definition[],
): Promise<{ value: JsonObject; problems: Problem[] }> {
  const problems: Problem[] = [];
  const parts: JsonObject = {};
  for (const kind of kinds) {
    const known = [...builtInTypes[kind], ...(kind === "workflow-step" ? internalSteps : [])];
    const choices = new Map(known.map((name): [string, Choice] => [name, {}]));
    for (const definition of definitions.filter((each) => usedAs(each.kind) === kind))
      choices.set(definition.name, await choiceOf(core, definition, problems));
    const sorted = sortedEntries(Object.fromEntries(choices));
    parts[kind] = entrySchema(sorted);
    parts[`${kind}-requirements`] = entryRequirements(sorted);
  }
  const value = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "KubeVela Application",
    ...allowingEmpty(documentSchemas.Application),
    allOf: [at(["spec"], { allOf: [entries, componentRequirements] })],
    definitions: parts,
  };
  return { value, problems };
}

function usedAs(kind: DefinitionKind): Kind {
  return kind === "workload" ? "component" : kind;
}

async function choiceOf(core: Core, definition: Definition, problems: Problem[]): Promise<Choice> {
  const description = descriptionOf(definition);
  const { value, problems: found } = await schema(core, definition);
  problems.push(...found.filter(({ severity, code }) => severity === "error" || code === "remote-module"));
  if (!isObject(value?.data)) return { description };
  const { shape } = parameterOf(definition, core.environment);
  // The controller decodes these itself, and asks for less than their definitions do.
  const isInternal = definition.kind === "policy" && internalPolicies.has(definition.name);
  return {
    description,
    values: definition.template ? valuesOf(value.data, shape) : allowingHcl(valuesOf(value.data, shape)),
    demands: isInternal ? undefined : demandsOf(value.data, shape),
  };
}

/** Terraform also takes a list or a map as a string of HCL. */
function allowingHcl(values: JsonObject): JsonObject {
  const fields = Object.entries(objectAt(values, "properties") ?? {}).map(([name, field]) => {
    const isCollection =
      isObject(field) && (field.type === "array" || field.type === "object") && !field.properties;
    return [name, isCollection ? { ...field, type: [field.type ?? null, "string"] } : field] as const;
  });
  return { ...values, properties: Object.fromEntries(fields) };
}

function entrySchema(choices: readonly [string, Choice][]): JsonObject {
  const names = choices.map(([name, { description }]) => ({
    const: name,
    ...(description && { description }),
  }));
  const revision = { type: "string", pattern: `^(${choices.map(([name]) => quoted(name)).join("|")})@v` };
  const byType = choices.flatMap(([name, { values }]) =>
    values ? { if: hasType(name), then: at(["properties"], { if: { type: "null" }, else: values }) } : [],
  );
  return { ...at(["type"], { anyOf: [...names, revision] }), ...allOf(byType) };
}

function entryRequirements(choices: readonly [string, Choice][]): JsonObject {
  return allOf(
    choices.flatMap(([name, { demands }]) => {
      if (demands === undefined) return [];
      const then = isDemanding(demands)
        ? having("properties", { type: "object", ...demands })
        : at(["properties"], demands);
      return { if: hasType(name), then };
    }),
  );
}

function hasType(name: string): JsonObject {
  return having("type", { type: "string", pattern: `^${quoted(name)}(@v|$)` });
}

function quoted(name: string): string {
  return name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The API server drops a field that has a key and no value. */
function allowingEmpty(node: JsonObject, isOptional = false): JsonObject {
  const required = stringsAt(node, "required");
  const fields = Object.entries(objectAt(node, "properties") ?? {}).flatMap(([name, field]) =>
    isObject(field) ? [[name, allowingEmpty(field, !required.includes(name))] as const] : [],
  );
  return {
    ...node,
    ...(isOptional && typeof node.type === "string" && { type: [node.type, "null"] }),
    ...(isOptional && Array.isArray(node.enum) && { enum: [...node.enum, null] }),
    ...(fields.length > 0 && { properties: Object.fromEntries(fields) }),
    ...(isObject(node.items) && { items: allowingEmpty(node.items) }),
    ...(isObject(node.additionalProperties) && {
      additionalProperties: allowingEmpty(node.additionalProperties, true),
    }),
  };
}

/** Applies `inner` to what is at `path`, if anything is. `*` stands for each item of a list. */
function at([step, ...rest]: readonly string[], inner: JsonObject): JsonObject {
  if (step === undefined) return inner;
  return step === "*"
    ? { type: ["array", "null"], items: at(rest, inner) }
    : { type: ["object", "null"], properties: { [step]: at(rest, inner) } };
}

function having(name: string, value: JsonObject): JsonObject {
  return { type: "object", required: [name], properties: { [name]: value } };
}

function some(item: JsonObject): JsonObject {
  return { type: "array", contains: item };
}

function allOf(schemas: JsonObject[]): JsonObject {
  return schemas.length > 0 ? { allOf: schemas } : {};
}

function ref(name: Kind | `${Kind}-requirements`): JsonObject {
  return { $ref: `#/definitions/${name}` };
}

const takesInputs = having("inputs", some(having("parameterKey", { type: "string" })));
const step = { allOf: [ref("workflow-step"), { if: takesInputs, else: ref("workflow-step-requirements") }] };

const entries = allOf([
  at(["components", "*"], ref("component")),
  at(["components", "*", "traits", "*"], ref("trait")),
  at(["policies", "*"], allOf([ref("policy"), ref("policy-requirements")])),
  at(["workflow", "steps", "*"], step),
  at(["workflow", "steps", "*", "subSteps", "*"], step),
]);

const supplyingStep = {
  anyOf: [
    { allOf: [hasType("apply-component"), takesInputs] },
    // It may name an override that is a resource of its own.
    { allOf: [hasType("deploy"), having("properties", having("policies", some({ type: "string" })))] },
  ],
};

/** A schema cannot match names across the document, so whatever may supply one component's properties frees all. */
const componentRequirements: JsonObject = {
  if: {
    anyOf: [
      having("policies", some({ anyOf: [hasType("override"), hasType("env-binding")] })),
      having("workflow", having("ref", { type: "string" })),
      having(
        "workflow",
        having("steps", some({ anyOf: [supplyingStep, having("subSteps", some(supplyingStep))] })),
      ),
    ],
  },
  else: at(["components", "*"], {
    if: takesInputs,
    else: allOf([ref("component-requirements"), at(["traits", "*"], ref("trait-requirements"))]),
  }),
};
