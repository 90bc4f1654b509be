/** The pages of the diagnostics that come from an Application's rendered objects. */
import { applicationExample, cueExample } from "../example";
import type { Explanation } from "../rule";
import { traitExample, withNote } from "./examples";

const passThrough = cueExample(
  "component",
  "output: parameter.main\nif parameter.other != _|_ {\n\toutputs: other: parameter.other\n}\nparameter: {\n\tmain: {...}\n\tother?: {...}\n}",
);

function withObjects(...objects: string[]): Record<string, string> {
  const lines = objects.map((object, index) => `      ${index === 0 ? "main" : "other"}: ${object}`);
  return applicationExample(
    `components:\n  - name: a\n    type: example\n    properties:\n${lines.join("\n")}`,
    passThrough,
  );
}

function pod(container: string): string {
  return `{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: shop${container}}]}}`;
}

export const objectExplanations: readonly Explanation[] = [
  {
    code: "refused-object",
    severity: "error",
    summary: "Kubernetes would refuse a rendered object.",
    details:
      "It is put on the property that the field comes from, or else on the `type` that renders it. Every kind " +
      "with a schema is checked for types and choices, a custom kind also for required fields, bounds and " +
      "patterns, and all for names and labels. Workloads, Services, Ingresses, autoscalers, disruption budgets, " +
      "claims, ConfigMaps, Secrets, roles and their bindings get the API server's most common further checks. " +
      "Admission policies and CEL rules are not run.",
    example: withObjects(pod(", ports: [{containerPort: 80800}]")),
  },
  {
    code: "removed-api-version",
    severity: "warning",
    summary: "A rendered object has an `apiVersion` that Kubernetes has stopped serving.",
    details:
      "KubeVela takes the Application, and its workflow then fails with “no matches for kind”. The built-in " +
      "traits `ingress` and `pure-ingress` render such an Ingress; `gateway` does not. It is only a warning " +
      "because your cluster may be older than the release that it names.",
    example: withObjects("{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, spec: {minAvailable: 1}}"),
  },
  {
    code: "missing-volume",
    severity: "error",
    summary: "A container mounts a volume that its pod does not have.",
    details:
      "Kubernetes refuses the workload. The check sees the pod after all traits, so any of them may add the volume.",
    example: withObjects(pod(", volumeMounts: [{name: data, mountPath: /data}]")),
  },
  {
    code: "unmatched-selector",
    severity: "warning",
    summary: "A Service selects none of its component's pods.",
    details:
      "It will have no endpoints. Nothing is reported if it selects the pods of another component of the Application, or if its own component has no pods.",
    example: withObjects(
      pod(""),
      "{apiVersion: v1, kind: Service, spec: {selector: {app: shop}, ports: [{port: 80}]}}",
    ),
  },
  {
    code: "unlikely-amount",
    severity: "warning",
    summary: "A request or a limit has a unit that is hardly meant.",
    details:
      "`memory: 512m` is half a byte, `memory: 512` is 512 bytes, and `cpu: 500M` is 500 million cores. " +
      "Kubernetes takes all three, and the pod then dies or is never scheduled.",
    example: withObjects(pod(", resources: {limits: {memory: 512m}}")),
  },
  {
    code: "inapplicable-trait",
    severity: "warning",
    summary: "A trait's `appliesToWorkloads` does not list the component's workload.",
    details:
      "KubeVela does not enforce this. The trait is applied all the same, and Kubernetes drops what its patch puts in the wrong place.",
    example: withNote(
      "components: [{name: a, type: example, traits: [{type: spread}]}]",
      traitExample("spread", 'appliesToWorkloads: ["deployments.apps"]'),
    ),
  },
];
