import { isObject, type Json, type JsonObject } from "../../base/json";
import type { MappedText } from "../../base/mapped-text";
import { type Outcome, problem } from "../../base/problem";
import type { HclFault } from "./syntax-errors";
import { readVariables, type TerraformVariable } from "./variables";

/** The OpenAPI schema that KubeVela stores for a Terraform module, or the nearest where it stores none. */
export function terraformSchema(hcl: MappedText): Outcome<JsonObject> {
  const { variables, syntaxErrors, refusals } = readVariables(hcl.text);
  const required = variables.filter((variable) => variable.required).map(({ name }) => name);
  const properties = Object.fromEntries(variables.map((variable) => [variable.name, propertyOf(variable)]));
  const obstacles = syntaxErrors.length > 0 ? [] : [...refusals, ...variables.flatMap(unsupportedType)];
  return {
    value: {
      type: "object",
      properties: { ...properties, ...addedProperties() },
      ...(required.length > 0 && { required }),
    },
    problems: [
      ...syntaxErrors.map(({ span, message }) => problem("error", "syntax-error", hcl.locate(span), message)),
      ...obstacles.map(({ span, message }) =>
        problem(
          "warning",
          "schema-unavailable",
          hcl.locate(span),
          `KubeVela will store no schema. ${message}`,
        ),
      ),
    ],
  };
}

/** All that is known of a remote module before it is fetched: the properties that every module gets. */
export function unfetchedTerraformSchema(): JsonObject {
  return { type: "object", properties: addedProperties() };
}

function propertyOf(variable: TerraformVariable): JsonObject {
  const type = supportedType(variable) ?? (variable.type ? undefined : "boolean");
  const value = variable.default ?? null;
  return {
    title: variable.name,
    ...(type && { type }),
    ...(variable.description && { description: variable.description }),
    ...(value !== null && { default: value }),
  };
}

/** The type that KubeVela gives a variable, if it gives one. It goes by the text, so `set` alone has none. */
function supportedType({ type = "", default: value = null }: TerraformVariable): string | undefined {
  if (type === "string" || type === "number") return type;
  if (type === "bool") return "boolean";
  if (/^(list|tuple)($|\()|^set\(/.test(type)) return "array";
  if (/^(map|object)($|\()/.test(type)) return "object";
  if (type === "any") return collectionType(value);
  if (type !== "" || typeof value === "boolean") return undefined;
  return collectionType(value) ?? (typeof value === "number" ? "number" : "string");
}

function collectionType(value: Json): string | undefined {
  return Array.isArray(value) ? "array" : isObject(value) ? "object" : undefined;
}

function unsupportedType(variable: TerraformVariable): HclFault[] {
  const { name, type, span } = variable;
  if (supportedType(variable)) return [];
  if (!type) return [{ span, message: `\`${name}\` has a boolean default, and so needs \`type = bool\`.` }];
  if (type === "any") {
    return [
      { span, message: `\`${name}\` has the type \`any\`, which needs a list or a map as its default.` },
    ];
  }
  return [{ span, message: `It does not know the type \`${type}\` of \`${name}\`.` }];
}

/** These replace variables of the same name. The descriptions are part of the schema, and so are KubeVela's. */
function addedProperties(): JsonObject {
  const secret = "which the cloud resource connection will be written to";
  return titled({
    writeConnectionSecretToRef: {
      type: "object",
      description: `The secret ${secret}`,
      required: ["name"],
      properties: titled({
        name: { type: "string", description: `The secret name ${secret}` },
        namespace: { type: "string", description: `The secret namespace ${secret}` },
      }),
    },
    providerRef: {
      type: "object",
      description: "specifies the Provider",
      required: ["name"],
      properties: titled({
        name: { type: "string", description: "The name of the Terraform Cloud provider" },
        namespace: {
          type: "string",
          description: "The namespace of the Terraform Cloud provider",
          default: "default",
        },
      }),
    },
    deleteResource: {
      type: "boolean",
      description:
        "DeleteResource will determine whether provisioned cloud resources will be deleted when application is deleted",
      default: true,
    },
    region: {
      type: "string",
      description: "Region is cloud provider's region. It will override providerRef",
    },
  });
}

function titled(properties: Record<string, JsonObject>): JsonObject {
  return Object.fromEntries(
    Object.entries(properties).map(([title, schema]) => [title, { title, ...schema }]),
  );
}
