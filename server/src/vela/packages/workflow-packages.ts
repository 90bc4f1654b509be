// The packages that steps have in any KubeVela workflow, inside an Application or not.

import type { PackageDeclaration } from "./declaration";
import { convertString, dateToTimestamp, patchObject, timestampToDate } from "./pure";

export const cluster = `
  // The cluster to act on. Empty means the control plane.
  cluster: *"" | string`;

export const listInputs = `${cluster}
  // Which kind to list.
  resource: {
    apiVersion: string
    kind: string
  }
  filter?: {
    // Empty means all namespaces.
    namespace: *"" | string
    matchingLabels?: {...}
  }`;

export const steps = `
  // Groups calls. It does nothing itself.
  #Steps: {...}`;

const message = `
  // Shown in the step's status.
  message?: string`;

export const builtin: PackageDeclaration = {
  name: "builtin",
  style: "params",
  members: steps,
  actions: [
    {
      name: "DoVar",
      handler: "var",
      doc: "Reads or stores a variable that the workflow's steps share.",
      effect: "flow",
      inputs: `
        method: *"Get" | "Put"
        // The variable's dotted path.
        path: string
        // What Put stores.
        value?: _`,
      outputs: `
        // What Get found.
        value: _`,
    },
    {
      name: "ConditionalWait",
      handler: "wait",
      doc: "Keeps the step waiting until a condition holds. The step is evaluated again from its start.",
      effect: "flow",
      inputs: `
        // The step goes on once this is true.
        continue: *false | bool${message}`,
    },
    {
      name: "Suspend",
      handler: "suspend",
      doc: "Pauses the workflow until someone resumes it or a time has passed.",
      effect: "flow",
      inputs: `
        // A Go duration, such as "10m".
        duration?: string${message}`,
    },
    { name: "Break", handler: "break", doc: "Terminates the workflow.", effect: "flow", inputs: message },
    { name: "Fail", handler: "fail", doc: "Fails the step.", effect: "flow", inputs: message },
    { name: "Message", handler: "message", doc: "Sets the step's message.", effect: "flow", inputs: message },
  ],
};

const failure = `
  // Set if the request failed. The step goes on.
  err?: string`;

const objectOrFailure = `
  // The object as the cluster has it.
  value?: {...}${failure}`;

export const kube: PackageDeclaration = {
  name: "kube",
  style: "params",
  actions: [
    {
      name: "Apply",
      handler: "apply",
      doc: "Applies an object and tracks it as the Application's.",
      effect: "write",
      open: true,
      inputs: `${cluster}
        // The object. Without a namespace it goes to "default", not to the Application's.
        value: {...}
        // Accepted, but ignored.
        patch?: {...}`,
      outputs: objectOrFailure,
    },
    {
      name: "ApplyInParallel",
      handler: "apply-in-parallel",
      doc: "Applies several objects at once.",
      effect: "write",
      open: true,
      inputs: `${cluster}
        // The objects.
        value: [...{...}]`,
      outputs: `
        // The objects as the cluster has them.
        value?: [...{...}]`,
    },
    {
      name: "Patch",
      handler: "patch",
      doc: "Fetches an object, merges a patch into it as a trait does, and applies it.",
      effect: "write",
      open: true,
      inputs: `${cluster}
        // Names the object.
        value: {...}
        // What to merge into it.
        patch: {...}`,
      outputs: `
        // The patched object.
        result?: {...}`,
    },
    {
      name: "Read",
      handler: "read",
      doc: "Fetches one object.",
      effect: "read",
      open: true,
      inputs: `${cluster}
        // Names the object. Without a namespace it is sought in "default", not in the Application's.
        value: {...}`,
      outputs: objectOrFailure,
    },
    {
      name: "List",
      handler: "list",
      doc: "Fetches the objects of one kind.",
      effect: "read",
      open: true,
      inputs: listInputs,
      outputs: `
        // A list object, with items.
        values?: {...}${failure}`,
    },
    {
      name: "Delete",
      handler: "delete",
      doc: "Deletes one object, or all that match a filter.",
      effect: "write",
      open: true,
      inputs: `${cluster}
        // Names the object, or just its kind.
        value: {
          apiVersion: string
          kind: string
          metadata: {
            name?: string
            namespace: *"default" | string
          }
        }
        // Selects the objects instead of a name.
        filter?: {
          namespace?: string
          matchingLabels?: {...}
        }`,
      outputs: objectOrFailure,
    },
  ],
};

export const httpMethods = ["Get", "Post", "Put", "Delete"];

export const httpResponse = `
  // The reply's body, as text.
  body: string
  header?: [string]: [...string]
  trailer?: [string]: [...string]
  statusCode: int
  ...`;

export const http: PackageDeclaration = {
  name: "http",
  style: "params",
  actions: [
    {
      name: "HTTPDo",
      handler: "do",
      doc: "Sends one HTTP request.",
      effect: "write",
      open: true,
      inputs: `
        method: *"GET" | "POST" | "PUT" | "DELETE"
        // Where to send it.
        url: string
        // What to send.
        request?: {
          // A Go duration. Three seconds unless given.
          timeout?: string
          body?: string
          header?: [string]: string
          trailer?: [string]: string
          // Allows at most limit requests in each period.
          ratelimiter?: {
            limit: int
            period: string
          }
          ...
        }
        // The Secret that holds the TLS certificates.
        tls_config?: {
          secret: string
          namespace?: string
        }`,
      outputs: httpResponse,
      shorthands: httpMethods.map((method) => ({
        name: `HTTP${method}`,
        doc: "Sends one HTTP request. Whatever its name, it is a GET unless $params.method says otherwise.",
        fixes: `method: "${method.toUpperCase()}"`,
      })),
    },
  ],
};

export const email: PackageDeclaration = {
  name: "email",
  style: "params",
  actions: [
    {
      name: "SendEmail",
      handler: "send",
      doc: "Sends an email by SMTP. The step waits meanwhile.",
      effect: "write",
      open: true,
      inputs: `
        // The sender, and the SMTP server to use.
        from: {
          address: string
          alias?: string
          password: string
          host: string
          port: int
        }
        // The recipients' addresses.
        to: [...string]
        content: {
          subject: string
          body: string
        }`,
    },
  ],
};

export const metrics: PackageDeclaration = {
  name: "metrics",
  style: "params",
  actions: [
    {
      name: "PromCheck",
      handler: "promCheck",
      doc: "Tests whether a Prometheus value keeps meeting a condition.",
      effect: "read",
      open: true,
      inputs: `
        // PromQL that gives one value.
        query: string
        metricEndpoint: *"http://prometheus-server.o11y-system.svc:9090" | string
        // A comparison, such as ">=0.95".
        condition: string
        // How long the condition must be false for the check to fail.
        failDuration: *"2m" | string
        // How long it must be true for the check to pass.
        duration: *"5m" | string`,
      outputs: `
        message?: string
        // The check has failed for good.
        failed: bool
        // The check has passed.
        result: bool`,
    },
  ],
};

const layout = `
  // A Go time layout, such as "2006-01-02". Empty means RFC 3339.
  layout: *"" | string`;

export const time: PackageDeclaration = {
  name: "time",
  style: "params",
  actions: [
    {
      name: "DateToTimestamp",
      handler: "timestamp",
      doc: "Reads a date as Unix seconds.",
      effect: "pure",
      open: true,
      inputs: `date: string${layout}`,
      outputs: "timestamp: int64",
      run: dateToTimestamp,
    },
    {
      name: "TimestampToDate",
      handler: "date",
      doc: "Writes Unix seconds as a date in UTC.",
      effect: "pure",
      open: true,
      inputs: `timestamp: int64${layout}`,
      outputs: "date: string",
      run: timestampToDate,
    },
  ],
};

export const util: PackageDeclaration = {
  name: "util",
  style: "params",
  actions: [
    {
      name: "PatchK8sObject",
      handler: "patch-k8s-object",
      doc: "Merges a patch into an object as a trait does, in memory.",
      effect: "pure",
      open: true,
      inputs: `
        // The object to start from.
        value: {...}
        // What to merge into it.
        patch: {...}`,
      outputs: `
        // The patched object.
        result: {...}`,
      run: patchObject,
    },
    {
      name: "ConvertString",
      handler: "string",
      doc: "Turns bytes into text.",
      effect: "pure",
      open: true,
      inputs: "bt: bytes",
      outputs: "str: string",
      run: convertString,
    },
    {
      name: "Log",
      handler: "log",
      doc: "Writes to the controller's log, or records where the step's own logs are.",
      effect: "flow",
      inputs: `
        // What to write.
        data?: {...} | string
        // The verbosity at which it appears.
        level: *3 | int
        // Where vela workflow logs finds the step's logs: at a URL, or in pods.
        source?: close({url: string}) | close({
          resources?: [...{
            name?: string
            cluster?: string
            namespace?: string
            labelSelector?: {...}
          }]
        })`,
    },
  ],
};
