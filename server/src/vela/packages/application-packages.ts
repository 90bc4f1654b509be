// The workflow packages that act on an Application: its components, clusters and configs.

import type { PackageDeclaration } from "./declaration";

const configName = `
  // The config's name.
  name: string
  namespace: string`;

export const config: PackageDeclaration = {
  name: "config",
  style: "params",
  actions: [
    {
      name: "CreateConfig",
      handler: "create",
      doc: "Stores a KubeVela config.",
      effect: "write",
      inputs: `${configName}
        // The config template that checks and renders it.
        template?: string
        // Its properties.
        config: {...}`,
    },
    {
      name: "ReadConfig",
      handler: "read",
      doc: "Fetches the properties of a KubeVela config.",
      effect: "read",
      inputs: configName,
      outputs: "config: {...}",
      alwaysReturns: true,
    },
    {
      name: "ListConfig",
      handler: "list",
      doc: "Fetches the configs that were made from one template.",
      effect: "read",
      inputs: `
        // The config template's name.
        template: string
        namespace: string`,
      outputs: "configs: [...{...}]",
      alwaysReturns: true,
    },
    {
      name: "DeleteConfig",
      handler: "delete",
      doc: "Removes a KubeVela config.",
      effect: "write",
      inputs: configName,
    },
  ],
};

const policies = `
  // Names of the Application's policies.
  policies: [...string]`;

export const multicluster: PackageDeclaration = {
  name: "multicluster",
  style: "params",
  actions: [
    {
      name: "ListClusters",
      handler: "list-clusters",
      doc: "Names the clusters that KubeVela knows.",
      effect: "read",
      outputs: "outputs: clusters: [...string]",
    },
    {
      name: "Deploy",
      handler: "deploy",
      doc: "Deploys the components under some policies, and waits until they are healthy.",
      effect: "write",
      inputs: `${policies}
        // How many components are applied at once.
        parallelism: int
        ignoreTerraformComponent: bool
        // Further policies, written in place.
        inlinePolicies: *[] | [...{...}]`,
      outputs: "...",
    },
    {
      name: "GetPlacementsFromTmulticlusterologyPolicies",
      handler: "get-placements-from-tmulticlusterology-policies",
      doc: "Always fails, as KubeVela misspells its handler. Use op.#GetPlacementsFromTopologyPolicies.",
      effect: "read",
      unimplemented: true,
      inputs: policies,
      outputs: "placements: [...{cluster: string, namespace: string}]",
    },
  ],
};

const target = `
  // The cluster to deploy to. Empty means the control plane.
  cluster: *"" | string
  // The environment of an env-binding policy.
  env: *"" | string
  // Overrides the Application's namespace.
  namespace: *"" | string
  // A component, as an Application writes it.
  value: {...}
  // Merged into what the component renders.
  patch?: {...}`;

const rendered = `
  // The workload.
  output?: {...}
  // The other objects, by their keys.
  outputs?: {...}`;

const app = `
  // Another Application to read instead of this one.
  app?: string`;

/** What KubeVela builds from other actions is declared by its inputs and outputs alone, and listed as one call. */
export const composite = (name: string): { name: string; handler: string } => ({
  name,
  handler: `composite-${name}`,
});

export const appliedComponents = `
  // The call that loads the components.
  load: {...}
  // The call that applies each.
  components: {...}`;

export const oam: PackageDeclaration = {
  name: "oam",
  style: "params",
  actions: [
    {
      name: "ApplyComponent",
      handler: "component-apply",
      doc: "Renders and applies one component with its traits.",
      effect: "write",
      open: true,
      inputs: `${target}
        // Whether the step waits for the component's health. Only vela/op heeds it.
        waitHealthy: *true | bool`,
      outputs: rendered,
      alwaysReturns: true,
    },
    {
      name: "RenderComponent",
      handler: "component-render",
      doc: "Renders one component with its traits, and applies nothing.",
      effect: "read",
      open: true,
      inputs: target,
      outputs: rendered,
      alwaysReturns: true,
    },
    {
      name: "LoadComponets",
      handler: "load",
      doc: "Loads an Application's components, by name.",
      effect: "read",
      open: true,
      inputs: app,
      outputs: "value?: {...}",
      alwaysReturns: true,
    },
    {
      name: "LoadComponetsInOrder",
      handler: "load-comps-in-order",
      doc: "Loads an Application's components, as a list.",
      effect: "read",
      open: true,
      inputs: app,
      outputs: `
        // KubeVela declares exactly one element, so a second component is a conflict.
        value?: [{...}]`,
      alwaysReturns: true,
    },
    {
      name: "LoadPolicies",
      handler: "load-policies",
      doc: "Loads the Application's policies, by name.",
      effect: "read",
      open: true,
      inputs: `
        // Accepted, but ignored.
        app?: string`,
      outputs: "value?: {...}",
      alwaysReturns: true,
    },
    {
      ...composite("ApplyApplicationInParallel"),
      doc: "Applies every component without waiting for its health.",
      effect: "write",
      style: "flat",
      outputs: appliedComponents,
    },
  ],
};

export const terraform: PackageDeclaration = {
  name: "terraform",
  style: "params",
  actions: [
    {
      name: "LoadTerraformComponents",
      handler: "load-terraform-components",
      doc: "Loads the Application's Terraform components.",
      effect: "read",
      // Only vela/op declares #Component, so here, as in KubeVela, the package does not compile.
      outputs: "outputs: components: [...#Component]",
      alwaysReturns: true,
    },
    {
      name: "GetConnectionStatus",
      handler: "get-connection-status",
      doc: "Tells whether a Terraform component is healthy.",
      effect: "read",
      inputs: "inputs: componentName: string",
      outputs: "outputs: healthy?: bool",
      alwaysReturns: true,
    },
  ],
};
