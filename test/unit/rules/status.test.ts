import { invisibleDefault } from "../../../server/src/features/rules/status/invisible-default";
import { missingStatusResult } from "../../../server/src/features/rules/status/missing-status-result";
import { statusNotYet } from "../../../server/src/features/rules/status/status-not-yet";
import { checkFix, checkRule } from "../../support/rules";
import { definition } from "../../support/sources";

const template = `output: {apiVersion: "apps/v1", kind: "StatefulSet"}
outputs: "my-db": {apiVersion: "example.com/v1", kind: "Database"}
parameter: {replicas: *1 | int, image: string, limits: cpu: *"1" | string}`;

const withBlock = (name: string, code: string) =>
  definition("component", "a", template, { attributes: `status: ${name}: #"""${code}\n"""#` });

suite("status-not-yet", () => {
  test("a field that a new object lacks", () =>
    checkRule(
      statusNotYet,
      withBlock(
        "customStatus",
        `
let db = context.outputs["my-db"].status
_ready: context.output.status.readyReplicas
//      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning status-not-yet: until status.readyReplicas exists
if db.phase == "Up" {message: "\\(_ready) of \\(context.output.status.replicas)"}
// ^^^^^^^^ warning status-not-yet`,
      ),
    ));

  for (const [apiVersion, kind, there, notYet] of [
    ["policy/v1", "PodDisruptionBudget", "disruptionsAllowed", "observedGeneration"],
    ["apps/v1", "ReplicaSet", "replicas", "readyReplicas"],
    ["autoscaling/v1", "HorizontalPodAutoscaler", "currentReplicas", "lastScaleTime"],
    ["autoscaling/v2", "HorizontalPodAutoscaler", "desiredReplicas", "currentReplicas"],
    ["v1", "PersistentVolume", "phase", "reason"],
    ["v1", "Pod", "qosClass", "podIP"],
  ])
    test(`a new ${kind} of ${apiVersion} has ${there}, but no ${notYet}`, () => {
      const read = `context.output.status.${notYet}`;
      const code = `a: context.output.status.${there}\nb: ${read}\n// ${"^".repeat(read.length)} warning status-not-yet`;
      const attributes = `status: details: #"""\n${code}\n"""#`;
      checkRule(
        statusNotYet,
        definition("component", "a", `output: {apiVersion: "${apiVersion}", kind: "${kind}"}`, {
          attributes,
        }),
      );
    });

  test("guards, fallbacks and flags protect it", () =>
    checkRule(
      statusNotYet,
      withBlock(
        "customStatus",
        `
db: context.outputs["my-db"]
unread: db.status.phase
up: *false | bool
if db.status != _|_ if db.status.host != _|_ {up: true}
if up {message: db.status.host}
if !up {message: *db.status.reason | "waiting"}`,
      ),
    ));
});

suite("invisible-default", () => {
  test("a parameter that may be left to its default", () =>
    checkRule(
      invisibleDefault,
      withBlock(
        "details",
        `
a: parameter.replicas
// ^^^^^^^^^^^^^^^^^^ warning invisible-default
b: context.parameter.limits.cpu
// ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning invisible-default
c: parameter.image
d: *parameter.replicas | 1
if parameter.replicas != _|_ {e: parameter.replicas}`,
      ),
    ));

  test("the fix repeats the default", () =>
    checkFix(
      invisibleDefault,
      withBlock("healthPolicy", "\nisHealth: parameter.replicas > 0"),
      "isHealth: (*parameter.replicas | 1) > 0",
    ));
});

suite("missing-status-result", () => {
  test("with the name that was meant", () => {
    const source = withBlock(
      "healthPolicy",
      "\n   ready: true\n   isHealthy: ready\n// ^^^^^^^^^ warning missing-status-result: Did you mean isHealth?",
    );
    checkRule(missingStatusResult, source);
    checkFix(missingStatusResult, source, "isHealth: ready");
  });

  test("a result under a condition counts", () =>
    checkRule(missingStatusResult, withBlock("customStatus", '\nif context.status.healthy {message: "up"}')));
});
