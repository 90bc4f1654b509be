// vela/op, which holds most workflow actions a second time, in the flat style.

import { appliedComponents, composite, config, multicluster, oam, terraform } from "./application-packages";
import type { ActionDeclaration, PackageDeclaration } from "./declaration";
import {
  builtin,
  email,
  http,
  httpMethods,
  httpResponse,
  kube,
  metrics,
  steps,
  time,
  util,
} from "./workflow-packages";

type Differences = Readonly<Record<string, Partial<ActionDeclaration>>>;

function twins({ actions }: PackageDeclaration, differences: Differences = {}): ActionDeclaration[] {
  return actions.map((action) => ({ ...action, ...differences[action.name] }));
}

/** The results go into an input, or into fields that the action leaves undeclared. */
const noOutputs = { outputs: undefined };

const flattened: ActionDeclaration[] = [
  ...twins(builtin, { DoVar: noOutputs }),
  ...twins(kube, {
    Apply: noOutputs,
    ApplyInParallel: noOutputs,
    Read: noOutputs,
    Delete: noOutputs,
    List: { outputs: "// A list object, with items.\nlist?: {...}" },
  }),
  ...twins(http, {
    HTTPDo: {
      outputs: `response: {${httpResponse}\n}`,
      shorthands: httpMethods.map((method) => ({
        name: `HTTP${method}`,
        doc: `Sends one ${method.toUpperCase()} request.`,
        fixes: `method: "${method.toUpperCase()}"`,
      })),
    },
  }),
  ...twins(email, { SendEmail: { outputs: "stepID: context.stepSessionID" } }),
  ...twins(metrics, { PromCheck: noOutputs }),
  ...twins(time, {
    DateToTimestamp: { outputs: "timestamp?: int64" },
    TimestampToDate: { outputs: "date?: string" },
  }),
  ...twins(util, { ConvertString: { outputs: "str?: string" } }),
  ...config.actions.map((action) => ({ ...action, handler: `${action.handler}-config` })),
  ...twins(multicluster, {
    Deploy: noOutputs,
    GetPlacementsFromTmulticlusterologyPolicies: {
      name: "GetPlacementsFromTopologyPolicies",
      handler: "get-placements-from-topology-policies",
      doc: "Resolves topology policies into clusters and namespaces.",
      unimplemented: false,
    },
  }),
  ...twins(oam, {
    ApplyComponent: noOutputs,
    LoadComponets: { shorthands: [{ name: "Load", doc: "Loads an Application's components, by name." }] },
    LoadComponetsInOrder: {
      ...noOutputs,
      inputs: undefined,
      shorthands: [{ name: "LoadInOrder", doc: "Loads an Application's components, as a list in value." }],
    },
    LoadPolicies: { inputs: undefined },
    ApplyApplicationInParallel: { open: true },
  }),
  ...twins(terraform),
];

const applications: ActionDeclaration[] = [
  {
    ...composite("ApplyApplication"),
    doc: "Applies the components in order, and waits for the health of each.",
    effect: "write",
    open: true,
    outputs: appliedComponents,
  },
  {
    ...composite("ApplyRemaining"),
    doc: "Applies all components but some.",
    effect: "write",
    open: true,
    inputs: `
      // The components to leave out.
      exceptions: [...string]`,
    outputs: appliedComponents,
  },
  {
    ...composite("ApplyComponentRemaining"),
    doc: "Applies a component's workload, and all its other objects but some.",
    effect: "write",
    open: true,
    inputs: `
      // The component's name.
      component: string
      // The keys of the outputs to leave out.
      exceptions: [...string]`,
    outputs: "load: {...}\nrender: {...}",
  },
];

const environment = `
  // The environment's name.
  env: string
  // The env-binding policy. Empty means the first.
  policy: string`;

const environmentInputs = `inputs: {${environment}\n}`;

const environmentOutputs = `
  outputs: {
    // The environment's components.
    components: _
    // Where they go.
    decisions: _
  }`;

const environments: ActionDeclaration[] = [
  {
    name: "MakePlacementDecisions",
    handler: "make-placement-decisions",
    doc: "Deprecated. Chooses the targets of an environment.",
    effect: "read",
    inputs: `
      inputs: {
        policyName: string
        envName: string
        placement: #Placement
      }`,
    outputs: "outputs: decisions: [...#PlacementDecision]",
  },
  {
    name: "PatchApplication",
    handler: "patch-application",
    doc: "Deprecated. Gives the Application as an environment patches it.",
    effect: "read",
    open: true,
    inputs: `
      inputs: {
        envName: string
        patch?: components: [...#Component]
        selector?: components: [...string]
      }`,
    outputs: "outputs: {...}",
  },
  {
    ...composite("LoadEnvBindingEnv"),
    doc: "Deprecated. Looks up one environment of an env-binding policy.",
    effect: "read",
    inputs: environmentInputs,
    outputs: "outputs: {policy: string, envConfig: _}",
  },
  {
    ...composite("PrepareEnvBinding"),
    doc: "Deprecated. Finds an environment's components and targets.",
    effect: "read",
    inputs: environmentInputs,
    outputs: environmentOutputs,
  },
  {
    ...composite("ApplyComponentsToEnv"),
    doc: "Deprecated. Applies each component to each target.",
    effect: "write",
    inputs: `
      inputs: {
        decisions: [...#PlacementDecision]
        components: [...#Component]
        env: string
        waitHealthy: bool
      }`,
    outputs: "outputs: {...}",
  },
  {
    ...composite("ApplyEnvBindApp"),
    doc: "Deprecated. Deploys one environment.",
    effect: "write",
    inputs: `${environment}
      // The Application's name.
      app: string
      namespace: string
      // Applies all components before waiting for any.
      parallel: bool`,
    outputs: "prepare: {...}\napply: {...}",
  },
];

const cloudResource = `${environment}
  // The Application's name.
  name: string
  namespace: string`;

const cloudResources: ActionDeclaration[] = [
  {
    ...composite("PrepareTerraformEnvBinding"),
    doc: "Finds an environment's Terraform components and targets.",
    effect: "read",
    inputs: environmentInputs,
    outputs: environmentOutputs,
  },
  {
    ...composite("DeployCloudResource"),
    doc: "Provisions an environment's Terraform components, then copies their connection secrets to its targets.",
    effect: "write",
    inputs: cloudResource,
    outputs: "deploy: {...}",
  },
  {
    ...composite("ShareCloudResource"),
    doc: "Copies the connection secrets of provisioned Terraform components to further targets.",
    effect: "write",
    inputs: `${cloudResource}
      // Where the secrets go.
      placements: [...#PlacementDecision]`,
    outputs: "deploy: {...}",
  },
  {
    ...composite("bindTerraformComponentToCluster"),
    doc: "Internal. Waits for a Terraform component's connection secret, and copies it to the targets.",
    effect: "write",
    inputs: `
      comp: {...}
      secret: {...}
      env: string
      decisions: [...{...}]`,
    outputs: "status: {...}\nread: {...}\nwait: {...}\nsync: {...}",
  },
];

const members = `${steps}

  // Selects clusters and namespaces, by name or by labels.
  #Placement: {
    clusterSelector?: {labels?: [string]: string, name?: string}
    namespaceSelector?: {labels?: [string]: string, name?: string}
  }

  // One target of a deployment.
  #PlacementDecision: {
    namespace?: string
    cluster?: string
  }

  // A component, as an env-binding policy patches it.
  #Component: {
    name?: string
    type?: string
    properties?: {...}
    traits?: [...{type: string, disable?: bool, properties: {...}}]
    externalRevision?: string
    dependsOn?: [...string]
  }

  // Internal. Derives the names of a Terraform component's connection secret.
  #loadSecretInfo: {
    component: {...}
    appNamespace: string
    env: string
    name: string
    namespace: string
    envName: "\\(name)-\\(env)"
    let secret = component.properties.writeConnectionSecretToRef
    if secret != _|_ {
      name: *secret.name | component.name
      namespace: *secret.namespace | appNamespace
    }
  }

  // Bottom, to compare a field with.
  NoExist: _|_

  // The package's own, which nothing fills.
  context: _`;

export const op: PackageDeclaration = {
  name: "op",
  style: "flat",
  actions: [...flattened, ...applications, ...environments, ...cloudResources],
  members,
};
