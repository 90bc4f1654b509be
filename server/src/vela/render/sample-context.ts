/** The context of a definition that is previewed alone. */
import type { JsonObject } from "../../base/json";
import { type ApplicationFacts, baseContext, contextOf } from "../context";
import { isApplicationScoped, type Stored } from "../definition/stored";
import type { Owner } from "./metadata";

const application: ApplicationFacts = {
  name: "my-app",
  namespace: "default",
  labels: {},
  annotations: {},
  revision: "my-app-v1",
};

export const sampleOwner: Owner = { application, name: "my-component" };

export const sampleClusterVersion = { major: "1", minor: 34, gitVersion: "v1.34.0", platform: "linux/amd64" };

/** What a placement is taken to have, unless its cluster has told. */
export const assumedCluster = contextOf({ clusterVersion: sampleClusterVersion });

/** Unlike a dry run, this pretends to be on a cluster, so that templates take their usual branches. */
export function sampleContext(stored: Stored, owner = sampleOwner): JsonObject {
  const { kind, name } = stored.definition;
  const component = { name: owner.name, type: kind === "component" ? name : "webservice" };
  const common = {
    ...baseContext(owner.application, owner.name),
    cluster: "local",
    clusterVersion: sampleClusterVersion,
    components: [component],
  };
  const workflow = { ...common, name: owner.application.name, components: null };
  if (kind === "workflow-step")
    return { ...workflow, stepName: "my-step", stepSessionID: "a1b2c3d4e5", spanID: "i-a1b2c3d4" };
  if (kind !== "policy") return common;
  if (!isApplicationScoped(stored)) return { ...common, artifacts: {} };
  return {
    ...workflow,
    appComponents: [{ ...component, properties: { image: "nginx:1.27" } }],
    appWorkflow: null,
    appPolicies: [],
    policyName: "my-policy",
    policyType: name,
    policyRevisionName: `${name}-v1`,
    policyRevision: 1,
    policyRevisionHash: "",
  };
}
