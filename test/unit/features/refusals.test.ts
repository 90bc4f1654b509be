import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { statusError } from "../../../server/src/cluster/failure";
import { applyFailureOf } from "../../../server/src/cluster/objections";
import { readManifests } from "../../../server/src/features/manifests";
import { freshVersion, publishEdit } from "../../../server/src/features/publish-version";
import { refusalProblems } from "../../../server/src/features/refusals";
import { Refusals } from "../../../server/src/lsp/cluster/refusals";
import { readVelaFile } from "../../../server/src/vela/read";
import { projectOf } from "../../support/core";

const shop = `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: shop
  annotations:
    app.oam.dev/publishVersion: "v1" # by hand
    app.oam.dev/autoUpdate: "true"
spec:
  components:
    - name: db
      type: store
      traits:
        - type: scaler
    - name: web
      type: webservise
      properties:
        image: 7
        disk:
          size: 2Gi
      traits:
        - type: scaler
          properties:
            replicas: many
  policies:
    - name: web
      type: topolgy
  workflow:
    steps:
      - name: go
        type: deploi
      - name: go # again
        type: suspend
        timeout: 1d
`;

async function refused(message: string, files: Record<string, string> = { "app.yaml": shop }) {
  const { core, file } = projectOf(files);
  const [manifest] = (await readManifests(core, file)).value!;
  const status = {
    message: `admission webhook "validating.core.oam.dev" denied the request: ${message} (requestUID=1)`,
  };
  const { objections } = applyFailureOf(
    statusError({ context: "test", server: "", namespace: "" }, 400, status),
  );
  return { file, problems: refusalProblems(manifest, objections!) };
}

function linesOf(text: string, problems) {
  return problems.map(({ location }) =>
    text.split("\n")[text.slice(0, location.span.start).split("\n").length - 1].trim(),
  );
}

suite("a webhook's refusal", () => {
  const cases = [
    [
      "spec",
      "failed to parseComponents: fetch component/policy type of web: load template from component definition [webservise] : not found",
      "type: webservise",
    ],
    [
      "spec",
      "failed to parsePolicies: fetch component/policy type of web: load template from policy definition [topolgy] : not found",
      "type: topolgy",
    ],
    [
      "spec",
      "failed to parseComponents: component(web) parse trait(scaler): trait definition of scaler not found",
      "- type: scaler",
    ],
    [
      "spec",
      "failed to parseWorkflowSteps: failed to get workflow step definition deploi: not found",
      "type: deploi",
    ],
    [
      "spec",
      "failed to parsePolicies: policy topolgy named web must not have empty properties",
      "- name: web",
    ],
    [
      "schematic",
      "validation failed for workload web:\n\nParameter errors:\n  parameter.image: conflicting values 7 and string",
      "image: 7",
    ],
    ["schematic", 'component "web": missing parameters: port,cpu', "properties:"],
    ["schematic", 'cannot evaluate trait "scaler": parameter.replicas: conflicting values', "replicas: many"],
    ["components[1].name", "duplicated component name web", "- name: web"],
    ["spec.components[1].properties[disk.size]", "immutable field cannot be changed", "size: 2Gi"],
    ["spec.components[0].type", 'user "a" cannot get ComponentDefinition "store"', "type: store"],
    ["spec.workflow.steps", "duplicated step name", "- name: go # again"],
    ["spec.workflow.steps.timeout", "invalid timeout, please use the format", "timeout: 1d"],
    [
      "metadata.annotations",
      "Application has both autoUpdate and publishVersion annotations",
      'app.oam.dev/autoUpdate: "true"',
    ],
  ];
  for (const [field, detail, line] of cases) {
    test(`of ${field}, "${detail.slice(0, 50).split("\n")[0]}", lands on ${line}`, async () => {
      for (const form of [
        `\n  1) "${field}": ${detail}.`,
        `field "${field}": Invalid value error encountered, ${detail}. `,
      ])
        assert.deepEqual(linesOf(shop, (await refused(form)).problems), [line]);
    });
  }

  test("lands on the name if it names nothing", async () =>
    assert.deepEqual(linesOf(shop, (await refused("not on a Friday")).problems), ["name: shop"]));

  test("of a definition lands in its template", async () => {
    const text =
      'owner: type: "trait"\ntemplate: {\n\tpatch: team: parameter.team\n\tparameter: {\n\t\tteam: strng\n\t}\n}\n';
    const { problems } = await refused('parameter.team: reference "strng" not found', { "owner.cue": text });
    assert.deepEqual(
      problems.map(({ location: { span } }) => text.slice(span.start, span.end)),
      ["strng"],
    );
  });

  test("follows its line until that is edited", async () => {
    const { file, problems } = await refused(
      '\n  1) "spec.components[1].properties[image]": a.\n  2) "spec.workflow.steps.timeout": invalid timeout.',
    );
    const refusals = new Refusals();
    refusals.set(file, problems);
    const after = (text: string) => linesOf(text, refusals.of(readVelaFile(file.source.uri, text, "yaml")));
    assert.deepEqual(after(`# A shop\n${shop.replace("2Gi", "30Gi")}`), ["image: 7", "timeout: 1d"]);
    assert.deepEqual(after(shop.replace("image: 7", "image: 78")), ["timeout: 1d"]);
  });
});

suite("a refusal that names its culprit only in words", () => {
  const text = `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: shop
spec:
  components:
    - name: db
      type: store
      traits:
        - type: scaler
        - type: sidecar
          properties: {image: proxy, name: proxy}
    - name: web
      type: store
      traits:
        - type: scaler
        - type: sidecar
          properties: {image: 7}
    - name: copy
      type: ref-objects
      properties: # of the copy
        objects:
          - resource: secret
            nam: token
  policies:
    - name: big
      type: override
      properties:
        components:
          - name: web
            type: store@v2
            traits:
              - type: scalr
  workflow:
    steps:
      - name: go
        type: deploy
        properties:
          policies:
            - big
            - smal
          parallelism: all
          wait: true
      - type: step-group
        subSteps: [{name: nap, type: suspend, timeout: 2d}]
      - name: step-1
        type: suspend
        timeout: 1d
`;
  const cases = [
    [
      "schematic",
      'cannot evaluate trait "scaler": cue: marshal error: output.spec.template.spec.containers.0.image: cannot convert incomplete value "string" to JSON',
      "components:",
    ],
    [
      "schematic",
      'cannot evaluate trait "sidecar": validation failed for trait sidecar:\n\nParameter errors:\n  parameter.image: conflicting values string and 7 (mismatched types string and int)',
      "components:",
    ],
    [
      "spec",
      'failed to parsePolicies: failed to get trait definition scalr for override policy big: TraitDefinition.core.oam.dev "scalr" not found',
      "- type: scalr",
    ],
    [
      "spec",
      'failed to parsePolicies: failed to get component definition store@v2 for override policy big: ComponentDefinition.core.oam.dev "store@v2" not found',
      "type: store@v2",
    ],
    ["spec", "failed to parsePolicies: external policy smal not found", "- smal"],
    ["spec", 'failed to parsePolicies: invalid WorkflowStep go: json: unknown field "wait"', "wait: true"],
    [
      "spec",
      "failed to parsePolicies: invalid WorkflowStep go: json: cannot unmarshal string into Go struct field DeployWorkflowStepSpec.parallelism of type int",
      "parallelism: all",
    ],
    [
      "spec",
      'failed to parseReferredObjects: invalid properties for ref-objects in component copy: json: unknown field "nam"',
      "nam: token",
    ],
    [
      "spec",
      "failed to parseReferredObjects: invalid object selector for ref-objects, name and labelSelector cannot be both set",
      "properties: # of the copy",
    ],
    ["spec.workflow.steps", "duplicated step name", "- name: step-1"],
    ["spec.workflow.steps.timeout", "invalid timeout, please use the format", "timeout: 1d"],
    ["schematic", 'cannot evaluate trait "sidecar": parameter.name: incomplete value string', "components:"],
  ];
  for (const [field, detail, line] of cases)
    test(`"${detail.slice(0, 70)}" lands on ${line}`, async () => {
      const { problems } = await refused(`\n  1) "${field}": ${detail}.`, { "app.yaml": text });
      assert.deepEqual(linesOf(text, problems), [line]);
    });

  test("of an incomplete component does not land on the trait that it names", async () => {
    const text = shop.replace("- type: scaler", "- type: labels");
    const detail = 'cannot evaluate trait "labels": cue: marshal error: parameter.size: incomplete value';
    const { problems } = await refused(`\n  1) "schematic": ${detail}.`, { "app.yaml": text });
    assert.deepEqual(linesOf(text, problems), ["type: store"]);
  });

  const store = `apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata:
  name: store
  annotations:
    definitionrevision.oam.dev/name: 1.0.0+a
spec:
  version: 1.0.0
  workload:
    type: stores.example.com
    definition:
      apiVersion: apps/v1
      kind: Deploymnet
  schematic:
    cue:
      template: "output: {}"
`;
  const annotation = "definitionrevision.oam.dev/name: 1.0.0+a";
  for (const [message, line] of [
    ['no matches for kind "Deploymnet" in version "apps/v1"', "kind: Deploymnet"],
    ['WorkloadDefinition.core.oam.dev "stores.example.com" not found', "type: stores.example.com"],
    [
      "the type and the definition of the workload field in ComponentDefinition store should represent the same workload",
      "workload:",
    ],
    [
      "invalid definitionRevision name store-v1.0.0+a:name part must consist of alphanumeric characters",
      annotation,
    ],
    ["the definition's spec is different with existing definitionRevision's spec", annotation],
    [
      "ComponentDefinition has both spec.version and revision name annotation. Only one can be present",
      annotation,
    ],
    ["Not a valid version", "version: 1.0.0"],
  ])
    test(`"${message.slice(0, 50)}" lands on ${line}`, async () =>
      assert.deepEqual(linesOf(store, (await refused(message, { "store.yaml": store })).problems), [line]));
});

suite("a fresh publishVersion", () => {
  test("counts on, in lowercase, past those that are kept", () => {
    const fresh = ["v1.9", "Alpha", "build_007", "7", "___"].map((current) =>
      freshVersion(current, ["v1.10", "ALPHA-2"]),
    );
    assert.deepEqual(fresh, ["v1.11", "alpha-3", "build-008", "8", "v2"]);
  });

  test("is written as a string, in place", () => {
    const published = (text: string) => {
      const edit = publishEdit(text, readVelaFile("", text, "yaml").applications[0].form.node, "8");
      return applyEdits(text, [edit!]).split("\n")[5].trim();
    };
    for (const text of [shop, shop.replace('"v1"', "v1")])
      assert.equal(published(text), 'app.oam.dev/publishVersion: "8" # by hand');
  });
});
