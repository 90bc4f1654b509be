import assert from "node:assert/strict";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { checkDiagnostics, projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";
import { definitions, withProperties } from "./support";

const patching = (name: string, fields: string, parameter: string) =>
  definition("trait", name, `patch: spec: template: spec: ${fields}\nparameter: {${parameter}}`);

const files = {
  ...definitions,
  "guard.cue": patching(
    "guard",
    'tolerations: [{key: "a", operator: parameter.operator, value: parameter.value}]',
    'operator: *"Exists" | "Equal", value: *"spot" | string',
  ),
  "cpu.cue": patching(
    "cpu",
    'containers: [{resources: {requests: cpu: parameter.cpu, limits: cpu: *parameter.limit | "1"}}]',
    "cpu: string, limit?: string",
  ),
  "first.cue": patching("first", 'initContainers: [{name: "a", image: "a"}]', ""),
  "put.cue": definition(
    "workflow-step",
    "put",
    "apply: kube.#Apply & {$params: value: parameter.value}\nparameter: value: {...}",
    { imports: 'import "vela/kube"' },
  ),
};

const withTraits = (lines: string) => application(withProperties(`\n        image: shop${lines}`));
const check = (lines: string) => checkDiagnostics({ ...files, "app.yaml": withTraits(lines) });

function checkStep(spec: string, lines = "") {
  const text = application(`
  components: []
  workflow:
    steps:
      - name: a
        type: put
        properties:
          value:
            apiVersion: v1
            kind: Service
            metadata: {name: a}
            spec: ${spec}${lines}`);
  return checkDiagnostics({ ...files, "app.yaml": text });
}

suite("fields that Kubernetes does not take together", () => {
  test("are reported on the one that is written", () =>
    check(`
      traits: [{type: guard, properties: {value: cheap}}]
      #                                          ^^^^^ error refused-object: must be empty where the operator is Exists`));

  test("even if Kubernetes would name the other", () =>
    check(`
      traits: [{type: guard, properties: {operator: Exists}}]
      #                                             ^^^^^^ error refused-object: must be empty where the operator is Exists`));

  test("but not on the component's name", () =>
    check(`
      traits: [{type: first}]
      #               ^^^^^ error refused-object: repeats a`));

  test("the other is shown beside it, be it written or a default", async () => {
    const relatedTo = async (properties: string) => {
      const text = withTraits(`\n      traits: [{type: guard, properties: {${properties}}}]`);
      const { core, file } = projectOf({ ...files, "app.yaml": text });
      return (await diagnoseFile(core, file))[0].related![0].message;
    };
    assert.equal(await relatedTo("value: a, operator: Exists"), "It does not go with this");
    assert.equal(await relatedTo("value: a"), "A default in the definition of guard");
  });

  test("are not judged while an input is to supply one", () =>
    check(`
      traits: [{type: guard, properties: {value: cheap}}]
      inputs: [{from: context.name, parameterKey: "traits[0].properties.operator"}]`));

  test("nor while the template falls back on a value of its own", async () => {
    const trait = '\n      traits: [{type: cpu, properties: {cpu: "2"}}]';
    await check(
      `${trait}\n      #                                      ^^^ error refused-object: above its limit`,
    );
    await check(`${trait}\n      inputs: [{from: context.name, parameterKey: "traits[0].properties.limit"}]`);
  });

  test("nor where Helm may replace a default", () =>
    check(`
      traits:
        - type: guard
          properties:
            value: cheap
            {{- toYaml .Values.guard | nindent 12 }}`));

  const [ports, typed] = ["ports: [{port: 80, nodePort: 30080}]", "type: ClusterIP"];

  test("in a step, they are reported if both are written", () =>
    checkStep(
      `{${ports}, ${typed}}`,
      `\n            #                                   ^^^^^ error refused-object: where the type is ClusterIP`,
    ));

  test("but the object that it adds to may have the other", () => checkStep(`{${ports}}`));

  test("or an input may replace it", () =>
    checkStep(
      `{${ports}, ${typed}}`,
      "\n        inputs: [{from: context.name, parameterKey: value.spec.type}]",
    ));
});
