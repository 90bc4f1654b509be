// The packages of component, trait and policy templates. Some share a name with a workflow package.

import type { ActionDeclaration, PackageDeclaration } from "./declaration";
import { decodeBase64, encodeBase64, strategyUnify } from "./pure";
import { cluster, listInputs } from "./workflow-packages";

export const base64: PackageDeclaration = {
  name: "base64",
  style: "params",
  actions: [
    {
      name: "Encode",
      handler: "encode",
      doc: "Encodes text as padded base64.",
      effect: "pure",
      inputs: "string",
      outputs: "string",
      run: encodeBase64,
    },
    {
      name: "Decode",
      handler: "decode",
      doc: "Decodes padded base64 into text.",
      effect: "pure",
      inputs: "string",
      outputs: "string",
      run: decodeBase64,
    },
  ],
};

export const cue: PackageDeclaration = {
  name: "cue",
  style: "params",
  actions: [
    {
      name: "StrategyUnify",
      handler: "strategyUnify",
      doc: "Merges two values as a trait patch does, without the JSON strategies.",
      effect: "pure",
      inputs: `
        // The value to start from.
        value: {...}
        // What to merge into it, with tags such as patchKey.
        patch: {...}`,
      outputs: "...",
      alwaysReturns: true,
      run: strategyUnify,
    },
  ],
};

const methods = {
  Get: "GET",
  Post: "POST",
  Put: "PUT",
  Patch: "PATCH",
  Delete: "DELETE",
  Connect: "CONNECT",
  OPTIONS: "OPTIONS",
  TRACE: "TRACE",
};

export const http: PackageDeclaration = {
  name: "http",
  style: "params",
  actions: [
    {
      name: "Do",
      handler: "do",
      doc: "Sends one HTTP request while the template renders.",
      effect: "write",
      open: true,
      inputs: `
        method: *"GET" | "POST" | "PUT" | "DELETE" | "PATCH" | "CONNECT" | "OPTIONS" | "TRACE"
        // Where to send it.
        url: string
        // What to send.
        request?: {
          body?: string
          header?: [string]: string
          trailer?: [string]: string
          ...
        }`,
      outputs: `
        // The reply's body, as text.
        body?: string
        header?: [string]: [...string]
        trailer?: [string]: [...string]
        statusCode?: int
        ...`,
      alwaysReturns: true,
      shorthands: Object.entries(methods).map(([name, method]) => ({
        name,
        doc: `Sends one ${method} request while the template renders.`,
        fixes: `$params: method: "${method}"`,
      })),
    },
  ],
};

const reference = `
  // Which object.
  resource: {
    apiVersion: string
    kind: string
    metadata: {
      name: string
      namespace?: string
    }
  }`;

const returnsObject = { outputs: "...", alwaysReturns: true };

export const kube: PackageDeclaration = {
  name: "kube",
  style: "params",
  actions: [
    {
      name: "Apply",
      handler: "apply",
      doc: "Creates or updates an object, and returns it.",
      effect: "write",
      inputs: `${cluster}
        // The object to apply.
        resource: {...}
        options: {
          // Remembers what was applied in an annotation, so that dropped fields are removed.
          threeWayMergePatch: {
            enabled: *true | bool
            annotationPrefix: *"resource" | string
          }
        }`,
      ...returnsObject,
    },
    {
      name: "Get",
      handler: "get",
      doc: "Fetches one object.",
      effect: "read",
      inputs: cluster + reference,
      ...returnsObject,
    },
    {
      name: "List",
      handler: "list",
      doc: "Fetches the objects of one kind, as a list object with items.",
      effect: "read",
      inputs: listInputs,
      ...returnsObject,
    },
    {
      name: "Patch",
      handler: "patch",
      doc: "Has the API server patch an object, and returns it.",
      effect: "write",
      inputs: `${cluster}${reference}
        // A merge patch, unless type says otherwise.
        patch: *{type: "merge", data: {...}} | {type: "json", data: [...{...}]} | {type: "strategic", data: {...}}`,
      ...returnsObject,
    },
  ],
};

const accessCheck = {
  effect: "read",
  open: true,
  outputs: `
    // Whether access worked.
    result: bool
    // Why it did not.
    message: string
    ...`,
} satisfies Partial<ActionDeclaration>;

export const config: PackageDeclaration = {
  name: "config",
  style: "params",
  actions: [
    {
      name: "ImageRegistry",
      handler: "image-registry",
      doc: "Tests access to an image registry.",
      inputs: `
        // The registry's host.
        registry: *"index.docker.io" | string
        auth?: {
          username: string
          password: string
          email?: string
        }
        // Accepts any certificate.
        insecure?: bool
        // Connects without TLS.
        useHTTP?: bool`,
      ...accessCheck,
    },
    {
      name: "HelmRepository",
      handler: "helm-repository",
      doc: "Tests access to a chart repository.",
      inputs: `
        url: string
        username?: string
        password?: string
        // The certificate authority to trust, in base64.
        caFile?: string`,
      ...accessCheck,
    },
  ],
};
