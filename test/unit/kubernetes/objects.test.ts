import assert from "node:assert/strict";
import { typeText } from "../../../server/src/cue/shapes/describe";
import { isRequired, literalsOf } from "../../../server/src/cue/shapes/shape";
import { memberOf, membersOf } from "../../../server/src/cue/shapes/members";
import { kindsOfCrd } from "../../../server/src/kubernetes/custom-kinds";
import { expectedAt } from "../../../server/src/vela/analysis/objects";
import { cursorAt } from "../../../server/src/vela/analysis/unit";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";
import { component, crd, deployment, service, trait, withStatus } from "./support";

function cursorIn(text: string, others: Record<string, string> = {}) {
  const { workspace, file } = projectOf({ ...others, "a.cue": text.replace("$0", "") });
  const { unit, path } = cursorAt(file, text.indexOf("$0"), workspace)!;
  return { unit, node: path.at(-1)!, path };
}

function expected(text: string, others?: Record<string, string>) {
  const { unit, node } = cursorIn(text, others);
  return expectedAt(unit, node);
}

function expectedType(text: string, others?: Record<string, string>) {
  const shape = expected(text, others);
  return shape && typeText(shape);
}

/** Of the expression that ends at the cursor. */
function typeOf(text: string) {
  const { unit, path } = cursorIn(text);
  return typeText(unit.shapes.of(path.findLast((node) => node.kind === "field")!.value));
}

suite("what Kubernetes expects", () => {
  const pod = (fields: string) => component(`output: {${deployment}, spec: template: spec: {${fields}}}`);
  const cases: Record<string, [string, string | undefined]> = {
    "in an output": [component(`outputs: "a-\\(context.name)": {${service}, spec: {$0}}`), "ServiceSpec"],
    "in a list": [pod("containers: [{$0}]"), "Container"],
    "in a loop and a condition": [
      pod("if true {containers: [for x in [] {if x {ports: [{$0}]}}]}"),
      "ContainerPort",
    ],
    "under & and in an embedding": [pod("containers: [...({} & {{$0}})]"), "Container"],
    "in joined lists": [pod("volumes: list.Concat([[], [{$0}] + []])"), "Volume"],
    "in a repeated field": [component(`output: {${deployment}}\noutput: spec: {$0}`), "DeploymentSpec"],
    "of the branch that names its own kind": [
      component(`if a {output: {${deployment}}}\nif !a {output: {${service}, spec: {$0}}}`),
      "ServiceSpec",
    ],
    "of a quantity in a map": [pod("containers: [{resources: limits: cpu: $01}]"), "string | number"],
    "of an int or string": [
      component(`output: {${service}, spec: ports: [{targetPort: $01}]}`),
      "int | string",
    ],
    "of a removed version": [
      component(`output: {apiVersion: "batch/v1beta1", kind: "CronJob", spec: {$0}}`),
      "CronJobSpec",
    ],
    "of the declared workload": [
      component("output: spec: {$0}", `workload: definition: {${deployment}}`),
      "DeploymentSpec",
    ],
    "in a patch": [
      trait("patch: spec: {$0}", ["deployments.apps", "jobs.batch"]),
      "DeploymentSpec | JobSpec",
    ],
    "in a patch of an own output": [
      trait(`outputs: a: {${service}}\npatchOutputs: a: spec: {$0}`),
      "ServiceSpec",
    ],
    "in a step's call": [
      definition("workflow-step", "s", `a: $params: value: {${service}, spec: {$0}}`),
      "ServiceSpec",
    ],
    "not of an unknown kind": [
      component(`output: {apiVersion: "a.b/v1", kind: "Deployment", spec: {$0}}`),
      undefined,
    ],
    "not of an unknown workload": [trait("patch: spec: {$0}", ["kilns.pottery.example"]), undefined],
    "not of a reference to an object": [component(`a: {${service}, name: "a", $0}`), undefined],
    "not in a hidden field": [pod("_helper: {$0}"), undefined],
    "not in a condition": [pod("if $0a {}"), undefined],
    "not in a JSON patch": [trait("patch: {operations: [], $0}"), undefined],
  };
  for (const [title, [text, type]] of Object.entries(cases))
    test(title, () => assert.equal(expectedType(text), type));

  test("comes with documentation, enums and required fields", () => {
    const port = expected(pod("containers: [{ports: [{$0}]}]"))!;
    assert.match(memberOf(port, "hostIP")!.declarations[0].doc.join(), /host IP/);
    assert.deepEqual(literalsOf(memberOf(port, "protocol")!.shape), ["SCTP", "TCP", "UDP"]);
    assert.deepEqual(
      membersOf(port)
        .filter(isRequired)
        .map(({ name }) => name),
      ["containerPort"],
    );
  });

  test("a trait may name a component instead of a resource", () => {
    const others = { "c.cue": component("", `workload: definition: {${service}}`) };
    assert.equal(expectedType(trait("patch: spec: {$0}", ["c"]), others), "ServiceSpec");
  });

  test("a CRD in the workspace describes its kind", () => {
    const spec = expected(trait("patch: spec: {$0}", ["kilns.pottery.example"]), { "crd.yaml": crd })!;
    assert.deepEqual(
      membersOf(spec).map(({ name, shape }) => `${name}: ${typeText(shape)}`),
      ["degrees: int", "fuel: string", "door: int | string", "notes: {...}", "shelves: [...{...}]"],
    );
    const metadata = component(`output: {apiVersion: "pottery.example/v1", kind: "Kiln", metadata: {$0}}`);
    assert.equal(expectedType(metadata, { "crd.yaml": crd }), "ObjectMeta");
  });

  test("an old CRD keeps unknown fields, and one without a schema says nothing", () => {
    const spec = { group: "a.b", version: "v1", names: { kind: "A", plural: "as" } };
    const old = { apiVersion: "apiextensions.k8s.io/v1beta1", spec };
    assert.deepEqual(kindsOfCrd(old), []);
    const [kind] = kindsOfCrd({ ...old, spec: { ...spec, validation: { openAPIV3Schema: {} } } });
    assert.equal(kind.apiVersion, "a.b/v1");
    assert.equal(kind.schema["x-kubernetes-preserve-unknown-fields"], true);
  });
});

suite("the objects in context", () => {
  const outputs = `outputs: {a: {${service}}, for x in [] {"b-\\(x)": {${deployment}}}}`;
  const versions = `if a {apiVersion: "autoscaling/v1"}, if !a {apiVersion: "autoscaling/v2"}`;
  const cases: Record<string, [string, string]> = {
    "the workload has its status": [
      withStatus(`output: {${deployment}}`, "a: context.output.status.readyReplicas$0"),
      "int",
    ],
    "an output is found by key": [withStatus(outputs, "a: context.outputs.a.status$0"), "ServiceStatus"],
    "a computed key is any of them": [
      withStatus(outputs, "a: context.outputs[k].status$0"),
      "ServiceStatus | DeploymentStatus",
    ],
    "a loop visits all": [
      withStatus(outputs, "for o in context.outputs {a: o.spec$0}"),
      "ServiceSpec | DeploymentSpec",
    ],
    "either version's fields are there": [
      withStatus(
        `output: {${versions}, kind: "HorizontalPodAutoscaler"}`,
        "a: [context.output.spec.metrics[0], context.output.spec.targetCPUUtilizationPercentage]$0",
      ),
      "[...(MetricSpec | int)]",
    ],
    "an unknown kind has what the template writes": [
      withStatus(`output: {apiVersion: "a.b/v1", kind: "A", spec: size: 1}`, "a: context.output.spec.size$0"),
      "int",
    ],
    "a trait sees what it applies to": [trait("a: context.output.spec$0", ["cronjobs.batch"]), "CronJobSpec"],
  };
  for (const [title, [text, type]] of Object.entries(cases))
    test(title, () => assert.equal(typeOf(text), type));
});
