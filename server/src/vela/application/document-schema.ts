/** The fields of an Application, a Policy and a Workflow, as JSON Schema. `properties` is left open. */
import type { JsonObject } from "../../base/json";
import { list, map, text } from "./schema-parts";

export type DocumentKind = "Application" | "Policy" | "Workflow";

function textMap(description: string, properties: Record<string, JsonObject> = {}): JsonObject {
  return { ...map(description, properties), additionalProperties: { type: "string" } };
}

const properties = {
  type: "object",
  description: "The values for the parameters of the definition that `type` names.",
  additionalProperties: true,
};

const annotations = {
  "app.oam.dev/publishVersion": text(
    "Pins what is deployed: an edit is stored, but ignored until this value changes. Use a new lowercase value each time.",
  ),
  "app.oam.dev/autoUpdate": text(
    'Deploys again when a definition changes. `"true"` also lets `@v1` stand for the highest version 1. Not together with `publishVersion`.',
  ),
  "app.oam.dev/restart-workflow": text(
    'Runs the workflow again: once for `"true"` or an RFC 3339 time, and repeatedly for a duration. Since 1.11.',
  ),
  "app.oam.dev/reconcile-interval": text(
    "How often the controller looks at health and drift, from `10s` up. The default is five minutes. Since 1.11.",
  ),
  "app.oam.dev/controller-version-require": text(
    "Only a controller of this version handles the Application.",
  ),
  "filter.oam.dev/label-keys": text(
    "Labels that are not copied to the rendered objects, with commas between.",
  ),
  "filter.oam.dev/annotation-keys": text(
    "Annotations that are not copied to the rendered objects, with commas between.",
  ),
};

/** It is open, because the API server adds fields of its own. */
function metadata(labels: JsonObject, annotations: JsonObject): JsonObject {
  const fields = {
    name: text("Unique in its namespace."),
    namespace: text("Where it is stored. An Application's objects go there too, unless a policy moves them."),
    labels,
    annotations,
  };
  return { ...map("Its name, namespace, labels and annotations.", fields), additionalProperties: true };
}

const plainMetadata = metadata(textMap("Labels to select it by."), textMap("Notes for tools."));

const inputs = list(
  "Values that earlier steps or components give as outputs. It waits until they are there.",
  map(
    "One value, and where it goes.",
    {
      from: text("The name of an output."),
      parameterKey: text("The path in `properties` that gets the value, such as `env[0].value`."),
    },
    "from",
  ),
);

function outputs(valueFrom: string): JsonObject {
  const output = { name: text("What `inputs` call it in `from`."), valueFrom: text(valueFrom) };
  return list("Values for later steps or components.", map("One value.", output, "name", "valueFrom"));
}

const trait = map(
  "One trait. A type may repeat.",
  { type: text("The name of a trait definition, or `name@v1` for a revision."), properties },
  "type",
);

const component = map(
  "One workload with its traits.",
  {
    name: text("Unique in the Application. The workload usually gets this name."),
    type: text("The name of a component definition, or `name@v1` for a revision."),
    properties,
    traits: list("Change the workload or add objects beside it, in this order.", trait),
    dependsOn: list("The components that must be healthy before this one is applied."),
    inputs,
    outputs: outputs("A CUE expression over the live `output` and `outputs.<key>`."),
    externalRevision: text("Named the component's revision. It has had no effect since 1.9."),
    scopes: textMap("The scopes that it belongs to, by type. Scopes ended with 1.8."),
  },
  "name",
  "type",
);

const policyType = text("The name of a policy definition, such as `topology` or `override`.");

const policy = map(
  "One policy.",
  { name: text("What a `deploy` step calls it in `policies`."), type: policyType, properties },
  "type",
);

function order(description: string): JsonObject {
  return text(
    `${description} \`StepByStep\` runs one after another; \`DAG\` runs all that wait for nothing.`,
    "DAG",
    "StepByStep",
  );
}

const stepFields = {
  name: text("Unique in the workflow. `dependsOn` and `status.<name>` use it."),
  type: text("The name of a workflow step definition, or `name@v1` for a revision."),
  properties,
  dependsOn: list("The steps that must finish before this one starts."),
  if: text(
    "`always`, or a CUE condition such as `status.deploy.failed`. Without one, the step is skipped after a failure.",
  ),
  timeout: text("How long it may run, such as `90s` or `1h30m`. There is no unit for days."),
  inputs,
  outputs: outputs("A CUE expression over the fields of the step's template."),
  meta: map("How the step is shown.", { alias: text("A name for people.") }),
};

const steps = list(
  "What to do, in place of the steps that KubeVela would generate.",
  map(
    "One step.",
    {
      ...stepFields,
      subSteps: list(
        "The steps of a `step-group`. They cannot have their own.",
        map("One step.", stepFields, "type"),
      ),
      mode: order("The order of this group's sub-steps."),
    },
    "type",
  ),
);

const mode = map("The order in which steps run.", {
  steps: order("For the steps; the default is `StepByStep`."),
  subSteps: order("For the steps of a group; the default is `DAG`."),
});

const spec = map(
  "What to deploy, where and how.",
  {
    components: list("The workloads of the Application.", component),
    policies: list(
      "Where components go, how they differ from place to place, and how objects are kept.",
      policy,
    ),
    workflow: map("The steps that deploy it. Without any, KubeVela generates them.", {
      steps,
      mode,
      ref: text("A Workflow resource in the same namespace, in place of `steps`."),
    }),
  },
  "components",
);

function resource(
  kind: DocumentKind,
  version: string,
  description: string,
  fields: Record<string, JsonObject>,
  ...required: string[]
): JsonObject {
  const head = {
    apiVersion: text(`The API that has the kind ${kind}.`, `core.oam.dev/${version}`),
    kind: text(description, kind),
  };
  return map(description, { ...head, ...fields }, "apiVersion", "kind", "metadata", ...required);
}

export const documentSchemas: Readonly<Record<DocumentKind, JsonObject>> = {
  Application: resource(
    "Application",
    "v1beta1",
    "Components, with the policies and the workflow that deploy them.",
    {
      metadata: metadata(
        textMap("Copied to every rendered object.", {
          "controller.core.oam.dev/pause": text('`"true"` makes the controller leave the Application alone.'),
        }),
        textMap("Copied to every rendered object. Some steer the controller.", annotations),
      ),
      spec,
    },
    "spec",
  ),
  Policy: resource(
    "Policy",
    "v1alpha1",
    "A policy that the `deploy` steps of Applications in its namespace can name.",
    { metadata: plainMetadata, type: policyType, properties },
    "type",
  ),
  Workflow: resource(
    "Workflow",
    "v1alpha1",
    "Steps that Applications in its namespace can name in `workflow.ref`.",
    { metadata: plainMetadata, steps, mode },
  ),
};
