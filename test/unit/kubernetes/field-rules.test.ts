import { mistypedKubernetesField } from "../../../server/src/features/rules/kubernetes/mistyped-field";
import { unknownKubernetesField } from "../../../server/src/features/rules/kubernetes/unknown-field";
import { checkFix, checkRule } from "../../support/rules";
import { definition } from "../../support/sources";
import { component, crd, deployment, podPatch, service, trait, withStatus } from "./support";

const kiln = `apiVersion: "pottery.example/v1", kind: "Kiln"`;

suite("unknown-kubernetes-field", () => {
  const check = (source: string | Record<string, string>) => checkRule(unknownKubernetesField, source);

  test("in an output", () =>
    check(
      component(`output: {${deployment}, spec: {
    replica: 1
//  ^^^^^^^ warning unknown-kubernetes-field: Did you mean replicas?
    containers: []
//  ^^^^^^^^^^ warning unknown-kubernetes-field: There is one in template.spec.
    selector: matchLabels: anything: "a"
    _helper: 1
}}`),
    ));

  test("in a helper, and in a parameter that is passed on", () =>
    check(
      podPatch(
        `containers: [for c in _all {c}]
    securityContext: parameter.security
//                   ^^^^^^^^^^^^^^^^^^ warning unknown-kubernetes-field: has no field privileged`,
        `let one = {
    imagePulPolicy: "Always"
//  ^^^^^^^^^^^^^^ warning unknown-kubernetes-field
}
_all: [one]
parameter: security: {privileged: bool, runAsUser: int}`,
      ),
    ));

  test("not a note that the template reads back", () =>
    check(
      podPatch(
        `containers: [{if a {err: "no"}}]`,
        "errs: [for c in patch.spec.template.spec.containers {c.err}]",
      ),
    ));

  test("with several kinds, a field of any is fine", () =>
    check(trait(`patch: spec: {serviceName: "a", paused: true}`, ["deployments.apps", "statefulsets.apps"])));

  test("on any workload, only a near miss", () =>
    check(
      trait(
        `patch: spec: {
    shards: 1
    replicass: 1
//  ^^^^^^^^^ warning unknown-kubernetes-field
}`,
        ["*"],
      ),
    ));

  test("not where a trait asks what it is on", () =>
    check(
      trait(
        `if context.output.spec.jobTemplate != _|_ {patch: spec: schedule: context.output.spec.schedule}`,
      ),
    ));

  test("not in what only refers to objects", () =>
    check(definition("workflow-step", "s", `a: resource: {${service}, cluster: "local"}`)));

  test("in a custom kind, but not where it keeps unknown fields", () =>
    check({
      "crd.yaml": crd,
      "a.cue": component(`output: {${kiln}, spec: {
    notes: {authors: 1, more: a: 1}
    colour: "red"
//  ^^^^^^ warning unknown-kubernetes-field: Kiln.spec has no field colour
}}`),
    }));

  test("in status code, whatever guards it", () =>
    check(
      withStatus(
        `output: {${deployment}}`,
        `let s = context.output.status
if s.readyReplica != _|_ {isHealth: true}
//   ^^^^^^^^^^^^ warning unknown-kubernetes-field: Did you mean readyReplicas?
a: s["phase"]
//   ^^^^^^^ warning unknown-kubernetes-field: DeploymentStatus has no field phase
b: context.output.metadata.labels.anything`,
      ),
    ));

  test("through a filtered list, an index and a field that takes anything", () =>
    check(
      withStatus(
        `outputs: {a: {${service}}, (context.name): {${deployment}}}`,
        `let found = [for o in context.outputs if o.kind == "Service" {o}]
one: *_|_ | _
if len(found) > 0 {one: found[0]}
a: one.status.replicas
b: one.status.loadbalancer.ingress
//            ^^^^^^^^^^^^ warning unknown-kubernetes-field: Did you mean loadBalancer?`,
      ),
    ));

  test("not in a loop that may meet an unknown kind", () =>
    check(
      withStatus(
        `outputs: {a: {${service}}, b: {${kiln}}}`,
        `a: [for o in context.outputs {o.status.conditions[0].heat}]
b: context.outputs.b.status.heat
c: context.outputs.a.status.heat
//                          ^^^^ warning unknown-kubernetes-field`,
      ),
    ));

  test("ends on what refers to itself", () =>
    check(
      podPatch(
        "containers: #A\nvolumes: [for v in volumes {v}]",
        "#A: [{args: #A}] | #A\nparameter: parameter",
      ),
    ));

  test("the fix corrects the name", () => {
    checkFix(unknownKubernetesField, podPatch(`"hostnetwork": true`), `"hostNetwork": true`);
    checkFix(unknownKubernetesField, trait("a: context.output.spec.replica"), "spec.replicas");
  });
});

suite("mistyped-kubernetes-field", () => {
  const check = (source: string) => checkRule(mistypedKubernetesField, source);

  test("is an error only where the value is always sent", () =>
    check(
      component(`output: {${deployment}, spec: {
    replicas: parameter.replicas
//            ^^^^^^^^^^^^^^^^^^ error mistyped-kubernetes-field: expects int for replicas, but parameter.replicas is string
    if a {paused: "true"}
//                ^^^^^^ warning mistyped-kubernetes-field
}}
parameter: replicas: *"1" | string`),
    ));

  test("in maps and lists, and of their shape", () =>
    check(
      podPatch(`    nodeSelector: spot: true
//                      ^^^^ warning mistyped-kubernetes-field
    volumes: {name: "a"}
//  ^^^^^^^ warning mistyped-kubernetes-field: [...Volume]
    containers: [{args: ["-p", 80]}]
//                             ^^ warning mistyped-kubernetes-field: an element of args`),
    ));

  test("inside a parameter that is passed on", () =>
    check(
      podPatch(
        "containers: [{env: parameter.env}]",
        `parameter: env: [...{name: string, value: int}]
//                                        ^^^ warning mistyped-kubernetes-field: through parameter.env`,
      ),
    ));

  test("not a value that may fit", () =>
    check(
      podPatch(
        `priority: parameter.either
hostname: null
subdomain: parameter.unknown + "a"
activeDeadlineSeconds: 4 / 2
overhead: {cpu: 0.5, memory: "1Gi"}
containers: [{args: [for a in ["a"] {if a != "" {a}}], livenessProbe: tcpSocket: port: "http"}]`,
        "parameter: either: int | string",
      ),
    ));

  test("a string that an enum lacks", () =>
    check(
      podPatch(
        `restartPolicy: "Sometimes"
//             ^^^^^^^^^^^ warning mistyped-kubernetes-field: one of "Always"
dnsPolicy: parameter.dns
//         ^^^^^^^^^^^^^ warning mistyped-kubernetes-field: Did you mean "ClusterFirst"?
preemptionPolicy: parameter.preempt`,
        `parameter: {dns: "None" | "Clusterfirst", preempt: *"unset" | "Never"}`,
      ),
    ));

  test("in status code", () =>
    check(
      withStatus(
        `output: {apiVersion: "v1", kind: "Pod"}`,
        `let s = context.output.status
a: s.conditions[0].status == true
//                           ^^^^ warning mistyped-kubernetes-field: status is string
b: "Runing" != s.phase
// ^^^^^^^^ warning mistyped-kubernetes-field: "Running"
c: s.conditions.type
//              ^^^^ warning mistyped-kubernetes-field: has no field type
d: s.phase != _|_ && s.observedGeneration > 0.5 && s.podIP != null`,
      ),
    ));

  test("the fixes convert", () => {
    checkFix(mistypedKubernetesField, podPatch(`priority: "1"`), "priority: 1");
    checkFix(mistypedKubernetesField, podPatch("hostname: 1"), `hostname: "1"`);
    checkFix(
      mistypedKubernetesField,
      podPatch("hostname: parameter.n", "parameter: n: int"),
      `"\\(parameter.n)"`,
    );
    checkFix(mistypedKubernetesField, podPatch(`restartPolicy: "never"`), `"Never"`);
  });
});
