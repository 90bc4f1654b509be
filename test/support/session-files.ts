/** A workspace in which files depend on each other in every way that they can. */
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const folder = path.join(__dirname, "../../examples");
const examples = Object.fromEntries(
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(cue|yaml)$/.test(name))
    .map((name) => [name.replaceAll(path.sep, "/"), readFileSync(path.join(folder, name), "utf8")]),
);

const crd = (type: string) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: queues.example.com }
spec:
  group: example.com
  names: { kind: Queue, plural: queues }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { size: { type: ${type} } } }
`;

const externalPackage = (size: string) => `apiVersion: cue.oam.dev/v1alpha1
kind: Package
metadata: { name: sizes }
spec:
  path: ext/sizes
  templates:
    sizes.cue: |
      package sizes
      small: ${size}
`;

export const sessionFiles: Record<string, string> = {
  ...examples,
  "definitions/web-copy.cue": examples["definitions/web.cue"].replace("*2 | int", '*"2" | string'),
  "definitions/queue.yaml": `apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata:
  name: queue
spec:
  workload:
    definition: { apiVersion: example.com/v1, kind: Queue }
  schematic:
    cue:
      template: |
        import "ext/sizes"

        output: {
          apiVersion: "example.com/v1"
          kind: "Queue"
          spec: size: parameter.size + sizes.small
        }
        parameter: {
          size: *2 | int
        }
`,
  "definitions/scale.cue": `scale: {
	type: "trait"
	attributes: appliesToWorkloads: ["web"]
}
template: {
	patch: spec: replicas: parameter.replicas
	parameter: replicas: *2 | int
}
`,
  "crds/queue.yaml": crd("integer"),
  "crds/queue-copy.yaml": crd("string"),
  "packages/sizes.yaml": externalPackage("2"),
  "packages/sizes-copy.yaml": externalPackage('"2"'),
  "staged/app.yaml": `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: staged
spec:
  components:
    - name: front
      type: web
      properties:
        image: nginx
      traits:
        - type: scale
          properties:
            replicas: 2
    - name: jobs
      type: queue
      properties:
        size: 2
  workflow:
    ref: release
`,
  "staged/policy.yaml": `apiVersion: core.oam.dev/v1alpha1
kind: Policy
metadata:
  name: larger
type: override
properties:
  components:
    - name: front
      properties:
        replicas: 2
`,
  "staged/workflow.yaml": `apiVersion: core.oam.dev/v1alpha1
kind: Workflow
metadata:
  name: release
steps:
  - name: roll
    type: deploy
    properties:
      policies: [larger]
  - name: tell
    type: announce
    properties:
      note: done
`,
  "addon/metadata.yaml": "name: shop\nversion: 1.0.0\n",
  "addon/parameter.cue": "parameter: {\n\timage: string\n\treplicas: *2 | int\n}\n",
  "addon/resources/front.cue":
    'package main\n\nfront: {\n\ttype: "web"\n\tproperties: image: parameter.image\n}\n',
  "addon/template.cue": `package main

output: {
	apiVersion: "core.oam.dev/v1beta1"
	kind:       "Application"
	spec: components: [front & {properties: replicas: parameter.replicas}]
}
`,
  ".vela-ls.yaml": "rules:\n  unused-parameter: error\n",
};
