/** The policies and steps that the controller reads itself. They work without their definitions at hand. */
import type { JsonObject } from "../../base/json";
import type { Definition, DefinitionKind } from "../model";
import { type Fields, flag, list, map, text } from "./schema-parts";

const properties = map("Merged into its properties. A list is replaced whole.");

const patches = list(
  "Changes to components, applied in order.",
  map("One change.", {
    name: text("A regular expression, found anywhere in a component's name. Without one, all are changed."),
    type: text("With a name, another type replaces the component. Without, it selects those of this type."),
    properties,
    traits: list(
      "Merged with the component's traits by type.",
      map("One trait.", { type: text("Its type."), properties, disable: flag("Removes it.") }, "type"),
    ),
  }),
);

const byName = (description: string): JsonObject => map(description, { name: text("Its name.") });

const environment = map(
  "One environment.",
  {
    name: text("What a `deploy2env` step calls it."),
    placement: map("Where it is.", {
      clusterSelector: byName("The cluster; `local` by default."),
      namespaceSelector: byName("The namespace."),
    }),
    selector: map("What it gets.", { components: list("The names of the components to keep.") }),
    patch: map("How it differs.", { components: patches }),
  },
  "name",
);

const selector = map("The objects that the rule is about.", {
  componentNames: list("Those of these components."),
  componentTypes: list("Those of components of these types."),
  oamTypes: list("Those of any component, or of any trait.", text("Their origin.", "COMPONENT", "TRAIT")),
  traitTypes: list("Those of traits of these types."),
  resourceTypes: list("Those of these kinds, such as Deployment."),
  resourceNames: list("Those with these names."),
});

const rules = (fields: Fields = {}): JsonObject =>
  list("Which objects it holds for.", map("One rule.", { selector, ...fields }, "selector"));

const policies: Fields = {
  topology: map("Says which clusters and which namespace the components go to.", {
    clusters: list("The names of the clusters."),
    clusterLabelSelector: map("Takes the clusters that have all these labels, unless `clusters` is set."),
    allowEmpty: flag("Lets the labels match no cluster."),
    namespace: text("Replaces the namespace of every object."),
  }),
  override: map("Changes or selects components for the `deploy` steps that name it.", {
    components: patches,
    selector: list("The names of the components to keep. Without it, all are kept."),
  }),
  replication: map(
    "Deploys a copy of some components for each key.",
    {
      keys: list("A definition reads its copy's key as `context.replicaKey`."),
      selector: list("The names of the components to copy."),
    },
    "keys",
    "selector",
  ),
  "env-binding": map(
    "Lists environments for `deploy2env`. Use `topology` and `override` instead.",
    { envs: list("The environments.", environment) },
    "envs",
  ),
  "garbage-collect": map("Says when objects that are no longer rendered are deleted.", {
    keepLegacyResource: flag("Keeps the objects of earlier versions."),
    continueOnFailure: flag("Also cleans up after a failed workflow."),
    applicationRevisionLimit: { type: "integer", description: "How many revisions to keep." },
    order: text("Deletes components in the reverse order of their dependencies.", "dependency"),
    rules: rules({
      strategy: text("When they are deleted.", "onAppUpdate", "onAppDelete", "never"),
      propagation: text("What becomes of the objects that they own.", "orphan", "cascading"),
    }),
  }),
  "apply-once": map("Lets objects drift from what was applied.", {
    enable: flag("Turns it on."),
    rules: rules({
      strategy: map(
        "What may drift.",
        {
          path: list("Paths of fields, or `*` for all."),
          affect: text("When it may; always by default.", "onUpdate", "onStateKeep", "always"),
        },
        "path",
      ),
    }),
  }),
  "shared-resource": map("Lets other Applications have the same objects.", { rules: rules() }),
  "take-over": map("Adopts objects that exist and belong to no Application.", { rules: rules() }),
  "read-only": map("Reads objects that exist, and never writes them.", { rules: rules() }),
  "resource-update": map("Says how objects are updated.", {
    rules: rules({
      strategy: map("How to update them.", {
        op: text("The kind of request.", "patch", "replace"),
        recreateFields: list("A change in one of these fields deletes the object and creates it again."),
      }),
    }),
  }),
  debug: map("Keeps what each step evaluated, for `vela debug`."),
};

const steps: Fields = {
  "apply-component": map(
    "Applies one component with its traits, and waits until it is healthy.",
    {
      component: text("The name of the component."),
      cluster: text("Where to apply it; the local cluster by default."),
      namespace: text("Its namespace; the Application's by default."),
    },
    "component",
  ),
  suspend: map("Pauses the workflow until it is resumed.", {
    duration: text("Resumes by itself after this time, such as `10m`."),
    message: text("Shown while it waits."),
  }),
  "step-group": map("Runs its `subSteps`, by default side by side."),
};

/** The schema of each one's properties, with the description of the type. */
export function internalTypes(kind: DefinitionKind): ReadonlyMap<string, JsonObject> {
  return new Map(Object.entries(kind === "policy" ? policies : kind === "workflow-step" ? steps : {}));
}

/** Whatever its definition says. The policies of a `deploy` step are loaded before its template runs. */
export function isDecodedByController({ kind, name }: Definition): boolean {
  return internalTypes(kind).has(name) || (kind === "workflow-step" && name === "deploy");
}
