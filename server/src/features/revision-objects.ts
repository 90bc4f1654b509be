/** The objects of an Application that is data and not a file, such as the one that a revision has recorded. */
import { type Json, objectAt, stringAt, stringifyJson, valueAt } from "../base/json";
import type { Evaluator } from "../cue/engine/evaluator";
import type { Placement } from "../vela/application/placements";
import type { Context } from "../vela/context";
import {
  type Catalog,
  type DefinitionKind,
  type Resource,
  resourceKinds,
  type VelaFile,
} from "../vela/model";
import { readVelaFile } from "../vela/read";
import { renderPlacements } from "../vela/render/placements";
import { splitType } from "../vela/revision";

export interface PlacedObject {
  readonly placement: Placement;
  readonly resource: Resource;
}

export interface RenderedObjects {
  /** By placement, and then in the order of applying. */
  readonly objects: readonly PlacedObject[];
  /** Sentences about what failed, or only a cluster can know. */
  readonly notes: readonly string[];
  /** False if some objects may be missing. */
  readonly complete: boolean;
}

const shelves: Readonly<Record<DefinitionKind, string>> = {
  component: "componentDefinitions",
  trait: "traitDefinitions",
  policy: "policyDefinitions",
  "workflow-step": "workflowStepDefinitions",
  workload: "workloadDefinitions",
};

/** Renders a decompressed ApplicationRevision with the definitions, Policies and Workflow that it has recorded. */
export function renderRevision(
  evaluator: Evaluator,
  revision: Resource,
  known?: Context,
): Promise<RenderedObjects> {
  const spec = objectAt(revision, "spec");
  const catalog = catalogOf(
    (kind, type) =>
      [type, type.replace("@v", "-v"), splitType(type).name]
        .map((key) => objectAt(spec, shelves[kind], key))
        .find(Boolean),
    (kind, name) => (kind === "Policy" ? objectAt(spec, "policies", name) : objectAt(spec, "workflow")),
  );
  return renderResource(
    evaluator,
    catalog,
    applicationOf(revision),
    stringAt(revision, "metadata", "name"),
    known,
  );
}

/** The Application as a decompressed revision has recorded it. */
export function applicationOf(revision: Resource): Resource {
  const recorded = objectAt(revision, "spec", "application");
  return {
    apiVersion: "core.oam.dev/v1beta1",
    kind: "Application",
    metadata: {
      name: stringAt(revision, "metadata", "labels", "app.oam.dev/name") ?? "",
      namespace: stringAt(revision, "metadata", "namespace") ?? "",
      ...objectAt(recorded, "metadata"),
    },
    spec: valueAt(recorded, "spec") ?? {},
  };
}

/** `revision` is what the templates and labels take for the Application's. */
export async function renderResource(
  evaluator: Evaluator,
  catalog: Catalog,
  resource: Resource,
  revision = "",
  known?: Context,
): Promise<RenderedObjects> {
  const [application] = read({ ...resource, status: { latestRevision: { name: revision } } }).applications;
  const { value, problems = [] } = application
    ? await renderPlacements(evaluator, catalog, application, { known })
    : {};
  const placements = value?.placements ?? [];
  const notes = [
    ...problems
      .filter(({ severity, code }) => severity === "error" || code === "missing-built-ins")
      .map(({ message }) => message),
    ...(value?.notes ?? []),
    ...placements.flatMap(({ groups }) => groups.flatMap(({ unknowns }) => unknowns)),
  ];
  return {
    objects: placements.flatMap(({ groups, ...placement }) =>
      groups.flatMap(({ objects }) => objects.map(({ resource }) => ({ placement, resource }))),
    ),
    notes: [...new Set(notes)],
    complete: value?.complete ?? false,
  };
}

/** A catalog of resources that a cluster gave. Those nested in another may lack their `apiVersion` and `kind`. */
export function catalogOf(
  definition: (kind: DefinitionKind, type: string) => Resource | undefined,
  referable: (kind: "Policy" | "Workflow", name: string) => Resource | undefined,
): Catalog {
  const files = new Map<Resource, VelaFile>();
  const fileOf = (resource: Resource | undefined, version: string, kind: string): VelaFile | undefined => {
    if (resource && !files.has(resource))
      files.set(resource, read({ ...resource, apiVersion: `core.oam.dev/${version}`, kind }));
    return resource && files.get(resource);
  };
  const find: Catalog["find"] = (kind, type, from) =>
    fileOf(definition(kind, type), "v1beta1", resourceKinds[kind])?.definitions[0] ??
    (kind === "component" ? find("workload", type, from) : undefined);
  return {
    find,
    lookUp: (kind, type, { uri }) => ({ definition: find(kind, type, uri), rivals: [] }),
    list: () => [],
    findReferable: (kind, name) => fileOf(referable(kind, name), "v1alpha1", kind)?.referables[0],
  };
}

function read(resource: Json): VelaFile {
  const name = `${stringAt(resource, "kind")}/${stringAt(resource, "metadata", "name")}`;
  return readVelaFile(`cluster:${name}`, stringifyJson(resource), "yaml");
}
