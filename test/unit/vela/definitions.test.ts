import assert from "node:assert/strict";
import { convert } from "../../../server/src/features/convert";
import { manifests } from "../../../server/src/features/manifests";
import { readVelaFile } from "../../../server/src/vela/read";
import { writeYaml } from "../../../server/src/yaml/write";
import { errorsOf, objectsOf, projectOf } from "../../support/core";
import { application, definition, pod } from "../../support/sources";

const resource = (kind: string, name: string, version = "v1beta1") =>
  `{apiVersion: core.oam.dev/${version}, kind: ${kind}, metadata: {name: ${name}}, spec: {extension: {template: 'output: kind: "${name}"'}}}`;

function contentsOf(text: string, language: "cue" | "yaml" = "yaml") {
  const { definitions, applications } = readVelaFile("file:///a", text, language);
  return [
    ...definitions.map(({ kind, name }) => `${kind} ${name}`),
    ...applications.map(({ name }) => `application ${name}`),
  ];
}

async function converted(name: string, text: string) {
  const { core, file } = projectOf({ [name]: text });
  const { value, problems } = await convert(core, file.definitions[0]);
  return { data: value?.data, messages: problems.map(({ message }) => message) };
}

suite("reading definitions", () => {
  test("a CUE file is one by its type", () => {
    assert.deepEqual(contentsOf(pod, "cue"), ["component pod"]);
    assert.deepEqual(contentsOf('metadata: name: "config"\ntemplate: parameter: url: string', "cue"), []);
  });

  test("a stream may hold several, of any version", () => {
    const kinds = ["Component", "Trait", "Policy", "WorkflowStep"].map((kind) =>
      resource(`${kind}Definition`, "a"),
    );
    const text = [
      ...kinds,
      "{apiVersion: v1, kind: Secret}",
      resource("WorkloadDefinition", "old", "v1alpha2"),
    ].join("\n---\n");
    assert.deepEqual(contentsOf(text), [
      "component a",
      "trait a",
      "policy a",
      "workflow-step a",
      "workload old",
    ]);
  });

  test("they may be nested in an Application, which may be text in a ConfigMap", () => {
    const app = application(`
  components:
    - {name: a, type: raw, properties: ${resource("TraitDefinition", "a")}}
    - {name: b, type: k8s-objects, properties: {objects: [${resource("ComponentDefinition", "b")}]}}`);
    const expected = ["trait a", "component b", "application shop"];
    assert.deepEqual(contentsOf(app), expected);
    assert.deepEqual(
      contentsOf(writeYaml({ apiVersion: "v1", kind: "ConfigMap", data: { application: app } })),
      expected,
    );
  });

  test("a component type falls back to a workload, and its template to the extension", async () => {
    const app = application("\n  components: [{name: web, type: old}]");
    const [object] = await objectsOf({
      "old.yaml": resource("WorkloadDefinition", "old", "v1alpha2"),
      "app.yaml": app,
    });
    assert.equal(object.kind, "old");
  });
});

suite("converting", () => {
  const source = `import "strings"

"my-trait": {
	type:        "trait"
	description: "Say \\"hi\\""
	version:     "ignored"
	labels: {team: "a", "x.oam.dev/kept": "b"}
	attributes: {
		podDisruptive: true
		status: {
			healthPolicy: isHealth: true
			details: {
				// why
				a: 1
			}
		}
	}
}
template: {
	"patch": {
		a: strings.ToUpper("é")
	}
}
template: {
	// A comment stays.
	parameter: {}
}
`;
  const expected = {
    apiVersion: "core.oam.dev/v1beta1",
    kind: "TraitDefinition",
    metadata: {
      name: "my-trait",
      annotations: { "definition.oam.dev/description": 'Say "hi"' },
      labels: { "custom.definition.oam.dev/team": "a", "x.oam.dev/kept": "b" },
    },
    spec: {
      podDisruptive: true,
      status: { healthPolicy: "  isHealth: true", details: "  // why\n  a: 1" },
      schematic: {
        cue: {
          template: 'import "strings"\npatch: a: strings.ToUpper("é")\n// A comment stays.\nparameter: {}\n',
        },
      },
    },
  };

  test("a CUE file gives its resource", async () => {
    assert.deepEqual(await converted("a.cue", source), { data: expected, messages: [] });
  });

  test("and that gives a CUE file for the same resource", async () => {
    const { data, messages } = await converted("a.yaml", writeYaml(expected));
    assert.deepEqual(messages, []);
    assert.deepEqual((await converted("a.cue", data as string)).data, expected);
  });

  test("what the CUE form cannot hold is said", async () => {
    const metadata = { name: "a", namespace: "team", labels: { plain: "x" } };
    assert.deepEqual((await converted("a.yaml", writeYaml({ ...expected, metadata }))).messages, [
      "From the CUE form, plain in labels is stored as custom.definition.oam.dev/plain.",
      "The CUE form has no namespace; apply it to team yourself.",
    ]);
  });

  test("there is no resource where KubeVela refuses", async () => {
    const { data, messages } = await converted(
      "a.cue",
      definition("trait", "t", "patch: {}", { attributes: "status: details: a: [1]" }),
    );
    assert.equal(data, undefined);
    assert.match(messages.join(), /^A detail must be a literal/);
  });
});

suite("what a file applies", () => {
  async function applied(name: string, text: string) {
    const { core, file } = projectOf({ [name]: text });
    const { value, problems } = await manifests(core, file);
    return value?.map(({ resource: { kind, metadata } }) => [kind, metadata]) ?? errorsOf(problems);
  }
  const templated = (namespace: string, more = "") =>
    `apiVersion: core.oam.dev/v1beta1\nkind: TraitDefinition\nmetadata:\n  name: t\n  namespace: ${namespace}\n${more}`;

  test("every document, in order", async () => {
    const text = `{apiVersion: v1, kind: Namespace, metadata: {name: a}}\n---\n${application(" {components: []}")}---\n`;
    assert.deepEqual(await applied("a.yaml", text), [
      ["Namespace", { name: "a" }],
      ["Application", { name: "shop" }],
    ]);
  });

  test("a CUE definition's resource", async () => {
    assert.deepEqual(await applied("a.cue", pod), [
      ["ComponentDefinition", { name: "pod", annotations: {}, labels: {} }],
    ]);
  });

  test("a Helm expression is dropped as the namespace, and refused anywhere else", async () => {
    assert.deepEqual(await applied("a.yaml", templated("{{ .Values.ns }}")), [
      ["TraitDefinition", { name: "t" }],
    ]);
    assert.match(
      String(await applied("a.yaml", templated("{{ .Values.ns }}", "spec:\n  stage: {{ .Values.stage }}"))),
      /Render it with Helm/,
    );
  });

  test("nothing while a document is broken", async () => {
    assert.equal(
      typeof (await applied("a.yaml", `${application(" {components: []}")}---\na: [`))[0],
      "string",
    );
  });
});
