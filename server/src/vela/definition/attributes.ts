import type { DefinitionKind } from "../model";
import { closed, type Structure } from "../structure";

const strings: Structure = { list: "string" };
const secret = closed({ name: "string", namespace: "string" });

const common = {
  version: "string",
  schematic: closed({
    cue: closed({ template: "string" }),
    terraform: closed({
      configuration: "string",
      type: "string",
      path: "string",
      writeConnectionSecretToRef: secret,
      providerRef: secret,
      deleteResource: "boolean",
      customRegion: "string",
      gitCredentialsSecretReference: secret,
    }),
  }),
} as const;

const definitionRef = closed({ name: "string", version: "string" });
const status = closed({ healthPolicy: "string", customStatus: "string", details: "string" });

/** What `attributes`, and so a resource's `spec`, may hold. KubeVela does not check a workload's. */
export const attributeStructures: Readonly<Record<DefinitionKind, Structure>> = {
  component: closed({
    workload: closed({ type: "string", definition: closed({ apiVersion: "string", kind: "string" }) }),
    childResourceKinds: {
      list: closed({ apiVersion: "string", kind: "string", selector: { map: "string" } }),
    },
    revisionLabel: "string",
    podSpecPath: "string",
    status,
    extension: "any",
    ...common,
  }),
  trait: closed({
    definitionRef,
    appliesToWorkloads: strings,
    conflictsWith: strings,
    workloadRefPath: "string",
    stage: "string",
    podDisruptive: "boolean",
    manageWorkload: "boolean",
    controlPlaneOnly: "boolean",
    revisionEnabled: "boolean",
    status,
    extension: "any",
    ...common,
  }),
  policy: closed({
    definitionRef,
    manageHealthCheck: "boolean",
    scope: "string",
    global: "boolean",
    priority: "integer",
    ...common,
  }),
  "workflow-step": closed({ definitionRef, ...common }),
  workload: { map: "any" },
};

export function metadataStructure(kind: DefinitionKind): Structure {
  const texts: Structure = { map: "string" };
  const attributes = attributeStructures[kind];
  return {
    fields: { description: "string", alias: "string", annotations: texts, labels: texts, attributes },
  };
}

export const descriptionKey = "definition.oam.dev/description";
export const aliasKey = "definition.oam.dev/alias";
export const customPrefix = "custom.definition.oam.dev/";

/** The label or annotation that a key of the CUE form becomes. */
export function storedKey(key: string): string {
  return key.includes("oam.dev") ? key : customPrefix + key;
}
