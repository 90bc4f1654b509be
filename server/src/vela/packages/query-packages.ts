// The queries behind VelaQL views, in both styles.

import type { ActionDeclaration, PackageDeclaration } from "./declaration";

function app(filters: string, options = ""): string {
  return `
    // The Application to look at.
    app: {
      name: string
      namespace: string
      // Narrows the answer.
      filter?: {
        cluster?: string
        clusterNamespace?: string
        components?: [...string]
        ${filters}
      }
      ${options}
    }`;
}

function applied(further: string): string {
  return `
    // A reference to each object.
    list?: [...{
      name: string
      namespace?: string
      cluster?: string
      component?: string
      trait?: string
      kind?: string
      uid?: string
      apiVersion?: string
      resourceVersion?: string
      publishVersion?: string
      deployVersion?: string
      revision?: string
      latest?: bool
      ${further}
    }]`;
}

const anyKind = "kind?: string\napiVersion?: string";
const withTree = "withTree: true";
const objects = "list: [...{...}]";

const queries: Omit<ActionDeclaration, "effect">[] = [
  {
    name: "ListResourcesInApp",
    handler: "listResourcesInApp",
    doc: "Fetches an Application's live objects.",
    inputs: app(anyKind, "withStatus?: bool"),
    outputs: `
      list?: [...{
        cluster: string
        component: string
        revision: string
        object: {...}
      }]`,
  },
  {
    name: "ListAppliedResources",
    handler: "listAppliedResources",
    doc: "Lists what an Application has applied.",
    inputs: app(anyKind),
    outputs: applied("resourceTree?: {...}"),
  },
  {
    name: "CollectPods",
    handler: "collectResources",
    doc: "Fetches an Application's pods.",
    inputs: app('kind: "Pod"\napiVersion: "v1"', withTree),
    outputs: objects,
  },
  {
    name: "CollectServices",
    handler: "collectResources",
    doc: "Fetches an Application's services.",
    inputs: app('kind: "Service"\napiVersion: "v1"', withTree),
    outputs: objects,
  },
  {
    name: "CollectServiceEndpoints",
    handler: "collectServiceEndpoints",
    doc: "Finds the addresses at which an Application can be reached.",
    inputs: app("", withTree),
    outputs: `
      list?: [...{
        endpoint: {
          protocol: string
          appProtocol?: string
          host?: string
          port: int
          portName?: string
          path?: string
          // Reachable only inside the cluster.
          inner?: bool
        }
        // The object that offers it.
        ref: {...}
        cluster?: string
        component?: string
        ...
      }]`,
  },
  {
    name: "SearchEvents",
    handler: "searchEvents",
    doc: "Fetches the events about an object.",
    inputs: `
      // The object.
      value: {...}
      cluster: string`,
    outputs: objects,
  },
  {
    name: "CollectLogsInPod",
    handler: "collectLogsInPod",
    doc: "Fetches a container's logs.",
    inputs: `
      cluster: string
      namespace: string
      pod: string
      // As the flags of kubectl logs.
      options: {
        container: string
        previous: *false | bool
        sinceSeconds: *null | int
        sinceTime: *null | string
        timestamps: *false | bool
        tailLines: *null | int
        limitBytes: *null | int
      }`,
    outputs: `
      outputs?: {
        logs?: string
        err?: string
        // The time that the logs span.
        info?: {
          fromDate: string
          toDate: string
        }
        ...
      }`,
  },
  {
    name: "GetApplicationTree",
    handler: "listAppliedResources",
    doc: "Lists what an Application has applied, each with what it owns. It works only in vela/ql.",
    style: "flat",
    inputs: app("queryNewest?: bool", withTree),
    outputs: applied("..."),
  },
];

const actions = queries.map((each): ActionDeclaration => ({
  ...each,
  effect: "read",
  open: true,
  alwaysReturns: true,
}));

export const query: PackageDeclaration = { name: "query", style: "params", actions };

export const ql: PackageDeclaration = {
  name: "ql",
  style: "flat",
  actions: actions.map((each) => (each.name === "SearchEvents" ? { ...each, outputs: undefined } : each)),
};
