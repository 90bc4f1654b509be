import { definition } from "../../support/sources";

export const deployment = `apiVersion: "apps/v1", kind: "Deployment"`;
export const service = `apiVersion: "v1", kind: "Service"`;

export const component = (template: string, attributes = "") =>
  definition("component", "c", template, { attributes, imports: `import "list"` });

export const trait = (template: string, workloads = ["deployments.apps"]) =>
  definition("trait", "t", template, {
    attributes: `appliesToWorkloads: ${JSON.stringify(workloads)}`,
    imports: `import "list"`,
  });

/** A trait that patches the pod with these fields. */
export const podPatch = (fields: string, rest = "") =>
  trait(`patch: spec: template: spec: {\n${fields}\n}\n${rest}`);

export const withStatus = (template: string, code: string) =>
  component(template, `status: healthPolicy: {\n${code}\n}`);

export const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.pottery.example}
spec:
  group: pottery.example
  scope: Namespaced
  names: {kind: Kiln, plural: kilns}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [degrees]
              properties:
                degrees: {type: integer, description: How hot it gets.}
                fuel: {type: string, enum: [wood, gas], default: gas}
                door: {x-kubernetes-int-or-string: true}
                notes: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {author: {type: string}}}
                shelves:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [level]
                  items: {type: object, required: [level], properties: {level: {type: integer}}}
`;
