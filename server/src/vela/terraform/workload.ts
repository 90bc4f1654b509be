import { type JsonObject, type JsonPath, objectAt, parseJson, stringAt } from "../../base/json";
import { type Field, type Struct, throughStruct, WrongType } from "./go-struct";

export interface TerraformComponent {
  readonly name: string;
  readonly namespace: string;
  readonly properties: JsonObject | undefined;
  /** The ComponentDefinition resource. */
  readonly definition: JsonObject;
}

export interface TerraformFault {
  /** In the properties; empty when the definition is at fault. */
  readonly path: JsonPath;
  readonly message: string;
}

const text: Field = { type: "string" };
const keptText: Field = { type: "string", always: true };
const optional = (type: Field["type"]): Field => ({ type, pointer: true });
const reference = optional({ name: keptText, namespace: text });
const secretReference = optional({ name: text, namespace: text });

/** The fields that the definition supplies when the properties do not. */
const references: Struct = {
  writeConnectionSecretToRef: reference,
  providerRef: reference,
  gitCredentialsSecretReference: secretReference,
};

/** The `spec` of terraform-controller's Configuration, but for `variable`, which is always overwritten. */
const configurationSpec: Struct = {
  ...references,
  hcl: text,
  remote: text,
  path: text,
  gitRef: { type: { branch: text, tag: text, commit: text } },
  backend: optional({
    secretSuffix: text,
    inClusterConfig: { type: "boolean" },
    inline: text,
    backendType: text,
    kubernetes: optional({ secret_suffix: keptText, namespace: optional("string") }),
    s3: optional({ region: optional("string"), bucket: keptText, key: keptText }),
  }),
  JobEnv: optional("raw"),
  inlineCredentials: { type: "boolean" },
  deleteResource: optional("boolean"),
  customRegion: text,
  forceDelete: optional("boolean"),
  terraformCredentialsSecretReference: secretReference,
  terraformRCConfigMapReference: secretReference,
  terraformCredentialsHelperConfigMapReference: secretReference,
};

export const configurationFields = Object.keys(configurationSpec);

/** Only these leave the variables. Any other property that fills a field of `spec` is passed on as well. */
const notVariables = new Set([...Object.keys(references), "customRegion", "forceDelete"]);

/** The Configuration that KubeVela makes of a Terraform component, before it adds labels. */
export function terraformWorkload(
  input: TerraformComponent,
): { workload: JsonObject } | { fault: TerraformFault } {
  const { name, namespace, definition } = input;
  const schematic = objectAt(definition, "spec", "schematic", "terraform");
  if (!schematic || !stringAt(schematic, "configuration")) {
    return { fault: { path: [], message: "The definition has no Terraform `configuration`." } };
  }
  const properties = input.properties && throughFloats(input.properties);
  const inherited = decode(references, schematic);
  if (inherited instanceof WrongType) {
    return { fault: { path: [], message: `In the definition, ${inherited.message}` } };
  }
  const own = decode(configurationSpec, properties ?? {});
  if (own instanceof WrongType) {
    const message = `${own.message} KubeVela reads it as a field of the Terraform Configuration.`;
    return { fault: { path: own.path, message } };
  }

  const variables = properties && Object.entries(properties).filter(([key]) => !notVariables.has(key));
  const spec = withModule({ ...inherited, ...own }, schematic);
  spec.variable = variables ? Object.fromEntries(variables) : null;
  const secret = objectAt(spec, "writeConnectionSecretToRef");
  if (secret) secret.namespace ??= namespace;

  const annotations = objectAt(definition, "metadata", "annotations") ?? {};
  return {
    workload: {
      apiVersion: "terraform.core.oam.dev/v1beta2",
      kind: "Configuration",
      metadata: {
        ...(name && { name }),
        ...(namespace && { namespace }),
        ...(Object.keys(annotations).length > 0 && { annotations: { ...annotations } }),
        creationTimestamp: null,
      },
      spec,
      status: { apply: {}, destroy: {} },
    },
  };
}

function decode(struct: Struct, input: JsonObject): JsonObject | WrongType {
  try {
    return throughStruct(struct, input);
  } catch (error) {
    if (error instanceof WrongType) return error;
    throw error;
  }
}

/** A schematic without `type` sets nothing: its default, `hcl`, is filled in only by a cluster. */
function withModule(spec: JsonObject, { type, configuration = "", path }: JsonObject): JsonObject {
  if (type === "hcl") return { ...spec, hcl: configuration };
  if (type !== "remote") return spec;
  const remote: JsonObject = { ...spec, remote: configuration };
  if (path) remote.path = path;
  else delete remote.path;
  return remote;
}

/** KubeVela holds every number of the properties as a float64. */
function throughFloats(properties: JsonObject): JsonObject {
  const json = JSON.stringify(properties, (_, value: unknown) =>
    typeof value === "bigint" ? Number(value) : value,
  );
  return parseJson(json) as JsonObject;
}
