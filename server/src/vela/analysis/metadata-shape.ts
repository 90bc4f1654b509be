/** What the metadata of a definition's CUE form and the `spec` of its YAML form may hold, and what each field is for. */
import { type Declaration, type Shape, unknown } from "../../cue/shapes/shape";
import { workloadKinds } from "../../kubernetes/workloads";
import { attributeStructures, metadataStructure } from "../definition/attributes";
import { type DefinitionKind, definitionKinds } from "../model";
import type { Structure } from "../structure";

/** By the path below the metadata field, without `attributes.`. */
type Docs = Readonly<Record<string, string>>;

const cueDocs: Docs = {
  type: "The kind of definition.",
  description: "What the definition is for, as vela show and VelaUX tell it.",
  alias: "A name for display.",
  annotations:
    "The resource's annotations. A key without oam.dev in it gets the prefix custom.definition.oam.dev/.",
  labels: "The resource's labels. A key without oam.dev in it gets the prefix custom.definition.oam.dev/.",
  attributes: "Becomes the resource's spec. All of it must be concrete.",
  version: "Three integers, such as 1.2.0. An Application asks for it as name@v1.2.0. Since KubeVela 1.10.",
  schematic: "How the definition is implemented, where that is not its template.",
  "schematic.cue": "Filled from template; there is no need to write it.",
  "schematic.terraform": "A Terraform module that provides the component.",
  "schematic.terraform.configuration": "The module's HCL, or for the type remote its repository's URL.",
  "schematic.terraform.type": "What configuration holds. The default is hcl.",
  "schematic.terraform.path": "The module's folder in a remote repository.",
  "schematic.terraform.writeConnectionSecretToRef": "The Secret that receives the module's outputs.",
  "schematic.terraform.providerRef": "The Provider with the cloud's credentials.",
  "schematic.terraform.deleteResource": "Whether the cloud resources are deleted with the component.",
  "schematic.terraform.customRegion": "A region to use instead of the Provider's.",
  "schematic.terraform.gitCredentialsSecretReference":
    "The Secret that gives access to a private repository.",
  workload: "The kind of object that output is.",
  "workload.type": "The workload's resource, such as deployments.apps. It must agree with definition.",
  "workload.definition": "The apiVersion and kind of the workload.",
  childResourceKinds: "The kinds of object that the workload creates.",
  revisionLabel: "The label that tells the revisions of the workload's pods apart.",
  podSpecPath: "Where the workload keeps its pod's spec, such as spec.template.spec.",
  status: "Code that judges the live objects. Each block is a string or, since KubeVela 1.10.4, a struct.",
  "status.details":
    "Runs first. Its fields are reported, and later blocks read them in context.status.details.",
  "status.healthPolicy": "Sets isHealth. Without this block the objects are always healthy.",
  "status.customStatus": "Runs last, and sets message.",
  extension: "Free-form data for other tools.",
  definitionRef: "The resource that implements the definition.",
  appliesToWorkloads: "The workloads that the trait is meant for. KubeVela does not enforce it.",
  conflictsWith: "The traits that should not be used with this one. KubeVela does not enforce it.",
  workloadRefPath: "Where in each output KubeVela writes the workload's apiVersion, kind and name.",
  stage: "When the outputs are applied: before the workload, with it (the default), or once it is healthy.",
  podDisruptive: "Whether a change to the trait restarts the pods.",
  manageWorkload: "The workload is rendered, but neither applied nor checked for health.",
  controlPlaneOnly:
    "The outputs go to the local cluster and the Application's namespace, whatever the placement.",
  revisionEnabled: "Whether the trait is aware of the component's revisions.",
  manageHealthCheck: "The policy checks the Application's health in KubeVela's place.",
  scope: "With Application, the policy changes the Application before it is rendered. Since KubeVela 1.11.",
  global:
    "The policy applies without being listed. It needs the scope Application, and a default for each parameter.",
  priority: "Orders the global policies.",
};

const yamlDocs: Docs = {
  ...cueDocs,
  schematic: "How the definition is implemented: in CUE, or by a Terraform module.",
  "schematic.cue": "Holds the template.",
  "schematic.cue.template": "The code that KubeVela evaluates.",
  status: "Code that judges the live objects. Each block is a string of CUE.",
};

const anyString: Shape = [{ kind: "string" }];
const resources = workloadKinds.map(({ resource }) => resource);

function oneOf(values: readonly string[]): Shape {
  return values.map((literal) => ({ kind: "string", literal }));
}

/** Those with `anyString` are only suggestions. */
const strings: Readonly<Record<string, Shape>> = {
  type: oneOf(definitionKinds),
  "schematic.terraform.type": oneOf(["hcl", "json", "remote"]),
  "workload.type": [...oneOf([...resources, "autodetects.core.oam.dev"]), ...anyString],
  "workload.definition.apiVersion": [
    ...oneOf(workloadKinds.map(({ apiVersion }) => apiVersion)),
    ...anyString,
  ],
  "workload.definition.kind": [...oneOf(workloadKinds.map(({ kind }) => kind)), ...anyString],
  appliesToWorkloads: [...oneOf([...resources, "*"]), ...anyString],
  stage: oneOf(["PreDispatch", "DefaultDispatch", "PostDispatch"]),
  scope: oneOf(["Application"]),
};

/** Until the kind is known, there is only `type`. */
export function metadataShape(kind: DefinitionKind | undefined): Shape {
  const structure = kind && metadataStructure(kind);
  const fields = typeof structure === "object" && "fields" in structure ? structure.fields : {};
  return shapeOf({ fields: { type: "string", ...fields } }, "", cueDocs);
}

export function specShape(kind: DefinitionKind): Shape {
  return shapeOf(attributeStructures[kind], "", yamlDocs);
}

function shapeOf(structure: Structure, path: string, docs: Docs): Shape {
  if (structure === "string") return strings[path] ?? anyString;
  if (structure === "boolean") return [{ kind: "bool" }];
  if (structure === "integer") return [{ kind: "int" }];
  if (structure === "any") return unknown;
  if ("list" in structure) return [{ kind: "list", elements: [() => shapeOf(structure.list, path, docs)] }];
  if ("map" in structure)
    return [{ kind: "struct", patterns: [declaration(structure.map, `${path}.*`, docs)] }];
  const prefix = path === "" || path === "attributes" ? "" : `${path}.`;
  const fields = Object.entries(structure.fields).map(([name, inner]): [string, Declaration[]] => [
    name,
    [declaration(inner, prefix + name, docs)],
  ]);
  return [{ kind: "struct", fields: new Map(fields) }];
}

function declaration(structure: Structure, path: string, docs: Docs): Declaration {
  const doc = docs[path];
  return {
    value: () => shapeOf(structure, path, docs),
    optional: path !== "type",
    doc: doc ? [doc] : [],
    conditions: [],
  };
}
