/** The fields of `context`: who sees each, and since when. */
import { isAtLeast, type Version } from "../version";

/** Where a piece of CUE is evaluated. That decides its `context` and what it may import. */
export type Place =
  | "component"
  | "trait"
  | "policy"
  | "application-policy"
  | "workflow-step"
  | "component-status"
  | "trait-status"
  | "addon";

export interface ContextField {
  readonly name: string;
  /** As CUE. */
  readonly type: string;
  readonly places: readonly Place[];
  readonly doc: string;
  readonly since?: string;
  /** It may be absent even there. */
  readonly optional?: boolean;
}

const rendered: readonly Place[] = ["component", "trait", "policy"];
const templates: readonly Place[] = [...rendered, "application-policy", "workflow-step"];
const status: readonly Place[] = ["component-status", "trait-status"];
const everywhere = [...templates, ...status];
const step: readonly Place[] = ["workflow-step"];
const transform: readonly Place[] = ["application-policy"];

const components = `[...{
  name: string
  type: string
  properties?: {...}
  traits?: [...{type: string, properties?: {...}}]
  dependsOn?: [...string]
  inputs?: [...{from: string, parameterKey?: string}]
  outputs?: [...{name: string, valueFrom: string}]
  externalRevision?: string
  scopes?: [string]: string
}]`;

function field(
  name: string,
  type: string,
  places: readonly Place[],
  doc: string,
  more: Pick<ContextField, "since" | "optional"> = {},
): ContextField {
  return { name, type, places, doc, ...more };
}

export const contextFields: readonly ContextField[] = [
  field(
    "name",
    "string",
    everywhere,
    "The component's name, also in its traits. In a policy, the policy's; in a step, the Application's.",
  ),
  field("appName", "string", everywhere, "The Application's name."),
  field("namespace", "string", templates, "The Application's namespace, or that of the placement."),
  field("output", "{...}", ["trait"], "The workload, after the patches of earlier traits."),
  field("output", "{...}", ["component-status"], "The workload as it is on the cluster."),
  field("output", "{...}", ["component"], "The workload as it is on the cluster, once it exists.", {
    since: "1.11",
    optional: true,
  }),
  field("outputs", "{...}", ["trait"], "The outputs of the component and of earlier traits, by key.", {
    optional: true,
  }),
  field("outputs", "{...}", status, "This definition's own outputs as they are on the cluster, by key."),
  field("status", "{...}", status, "The results of the status blocks before this one.", { since: "1.10.4" }),
  field(
    "parameter",
    "{...}",
    ["component", "trait"],
    "The component's properties as written, without defaults.",
    { optional: true },
  ),
  field("parameter", "{...}", status, "The properties as written, without defaults.", { since: "1.8" }),
  field("componentType", "string", ["trait"], "The type of the component that the trait is on.", {
    since: "1.2",
  }),
  field(
    "appRevision",
    "string",
    everywhere,
    "The Application's revision, such as shop-v2. Empty in a dry run.",
  ),
  field("appRevisionNum", "int", templates, "The number of that revision. 0 in a dry run."),
  field("appLabels", "[string]: string", templates, "The Application's labels.", { since: "1.3" }),
  field("appAnnotations", "[string]: string", templates, "The Application's annotations.", { since: "1.3" }),
  field("workflowName", "string", templates, "The annotation app.oam.dev/workflowName, or empty.", {
    since: "1.2",
  }),
  field("publishVersion", "string", templates, "The annotation app.oam.dev/publishVersion, or empty.", {
    since: "1.2",
  }),
  field("revision", "string", templates, "A hash of the component. Empty in a dry run, a policy or a step."),
  field("components", components, rendered, "The Application's components, as written.", { since: "1.1" }),
  field("cluster", "string", templates, "The target cluster. Empty in a dry run, a policy or a step.", {
    since: "1.6",
  }),
  field(
    "clusterVersion",
    "{major: string, minor: int, gitVersion: string, platform: string}",
    templates,
    "The Kubernetes version of the target cluster.",
    { since: "1.6" },
  ),
  field("replicaKey", "string", templates, "The key that a replication policy gives this copy, or empty.", {
    since: "1.6",
  }),
  field(
    "artifacts",
    "[string]: {workload: {...}, traits?: {...}}",
    ["policy"],
    "The rendered objects by component. Only a dry run fills it.",
  ),
  field("custom", "{...}", templates, "What policies with Application scope put in output.ctx.", {
    since: "1.11",
    optional: true,
  }),
  field("stepName", "string", step, "The step's name."),
  field("stepSessionID", "string", step, "The id of this run of the step."),
  field("spanID", "string", step, "The trace id."),
  field("stepGroupName", "string", step, "The name of the enclosing step-group.", {
    since: "1.9",
    optional: true,
  }),
  field("appComponents", components, transform, "The Application's components."),
  field("appWorkflow", "null | {...}", transform, "The Application's workflow."),
  field(
    "appPolicies",
    "[...{name: string, type: string, properties?: {...}}]",
    transform,
    "The Application's policies.",
  ),
  field("policyName", "string", transform, "The policy's name."),
  field("policyType", "string", transform, "The policy's type."),
  field("policyRevisionName", "string", transform, "The name of the definition's revision."),
  field("policyRevision", "int", transform, "The number of that revision."),
  field("policyRevisionHash", "string", transform, "The hash of that revision."),
  field("metadata", "{name: string, version: string, ...}", ["addon"], "The addon's metadata.yaml."),
];

export function contextFieldsAt(place: Place, version: Version): ContextField[] {
  return contextFields.filter(
    ({ places, since }) => places.includes(place) && (!since || isAtLeast(version, since)),
  );
}
