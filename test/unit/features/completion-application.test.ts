import assert from "node:assert/strict";
import { complete, completeUnasked } from "../../../server/src/features/completion";
import {
  application,
  checkAccepted,
  checkCompletion,
  checkFileAccepted,
  checkHover,
  checkHoverHas,
  checkOffered,
  checkSnippet,
  definition,
  request,
} from "../../support/language";

const named = (name: string, ...rest: Parameters<typeof definition>) =>
  definition(...rest).replace("web", `"${name}"`);
const trait = (name: string, metadata: string) =>
  named(name, "parameter: count: *1 | int", "trait", metadata);

const definitions = {
  web: definition(
    `parameter: {
      // +usage=What to run
      image: string
      debug?: bool
      port: *80 | int
      env?: [...{name: string, value?: string}]
      // +ignore
      legacy: string
    }`,
    "component",
    'attributes: workload: definition: {apiVersion: "apps/v1", kind: "Deployment"}',
  ),
  store: named(
    "store",
    'parameter: {tier: "on" | "a,b", disks: [...{size: int, "$id": string}], tuning: {x?: int}, v: 1, labels: [string]: string}',
  ),
  objects: named("k8s-objects", "parameter: objects: [...{}]"),
  aged: trait("aged", 'labels: deprecated: "true"'),
  batch: trait("batch", 'attributes: appliesToWorkloads: ["jobs.batch"]'),
  scale: trait("scale", 'attributes: appliesToWorkloads: ["deployments.apps"]'),
};

const file = (text: string, others: Record<string, string> = {}) => ({
  files: { ...definitions, ...others, "app.yaml": text },
});
const app = (spec: string, others?: Record<string, string>) => file(application(spec), others);
const resource = (kind: string, name: string, rest: string) =>
  `apiVersion: core.oam.dev/v1alpha1\nkind: ${kind}\nmetadata:\n  name: ${name}\n${rest}\n`;

const components = `components:
  - name: front
    type: web
    traits: [{type: scale}]
    outputs: [{name: url, valueFrom: output.status.url}]
  - name: db
    type: store
`;
const step = (text: string) => `${components}workflow:\n  steps:\n    - ${text}`;

suite("completion of a document's structure", () => {
  test("the kind, by the apiVersion", () =>
    checkCompletion("apiVersion: core.oam.dev/v1alpha1\nkind: $0", ["Policy", "Workflow"]));
  test("the apiVersion, by the kind", () =>
    checkCompletion("apiVersion: $0\nkind: Application", ["core.oam.dev/v1beta1"]));
  test("the key kind", () => checkCompletion("apiVersion: core.oam.dev/v1beta1\n$0", ["kind"]));
  test("nothing in another project's Application", () =>
    checkCompletion("apiVersion: argoproj.io/v1alpha1\nkind: Application\n$0", []));
  test("the top level, in a second document", () =>
    checkCompletion(
      `${application(components)}---\napiVersion: core.oam.dev/v1beta1\nkind: Application\n$0`,
      ["metadata", "spec"],
    ));
  test("the spec", () => checkCompletion(app("$0"), ["components", "policies", "workflow"]));
  test("an annotation", () =>
    checkOffered(application("").replace("spec:", "  annotations:\n    app.$0\nspec:"), [
      "app.oam.dev/publishVersion",
    ]));
  test("a mode", () => checkCompletion(app("workflow:\n  mode:\n    steps: $0"), ["DAG", "StepByStep"]));
  test("a sub-step has none of its own", () =>
    checkOffered(app(step("subSteps:\n        - $0")), ["type", "if", "timeout"], ["subSteps"]));
  test("a key opens its list", () =>
    checkSnippet(
      app("components:\n  - tr$0"),
      "traits",
      application("components:\n  - traits:\n      - $0"),
    ));
  test("but not one that is there", () =>
    checkSnippet(app("comp$0\n  - name: a"), "components", application("components:\n  - name: a")));
  test("below a dash, a key joins the item", () =>
    checkSnippet(
      app("components:\n  - name: a\n  ty$0"),
      "type",
      application("components:\n  - name: a\n    type: "),
    ));
  test("or starts the next", () =>
    checkSnippet(app(`${components}  na$0`), "- name", application(`${components}  - name: `)));
  test("or follows a list that is not indented", () =>
    checkOffered(app("components:\n- name: a\n  type: web\n$0"), ["policies", "- name"], ["type"]));
  test("in JSON, before a key and without its comma", () =>
    checkAccepted(
      file('{"apiVersion":"core.oam.dev/v1beta1","kind":"Application","spec":{\n$0\n"components":[]}}'),
      "workflow",
      '"workflow": ',
    ));

  const unasked = (source: Parameters<typeof request>[0]) =>
    completeUnasked(...request(source)).map(({ label }) => label);
  test("a space opens a list of choices", () => {
    assert.ok(unasked(app("components:\n  - type: $0")).includes("web"));
    assert.ok(unasked(app("components:\n  - $0")).includes("name"));
    assert.deepEqual(unasked(app(`${components}    dependsOn: [$0]`)), ["front"]);
  });
  test("but not for indentation, a lone default, a block or CUE", () => {
    assert.deepEqual(unasked(app(`${components}    $0`)), []);
    assert.deepEqual(unasked(app("components:\n  - type: web\n    properties:\n      port: $0")), []);
    assert.deepEqual(unasked(app("components: $0")), []);
    assert.deepEqual(unasked(definition("a: $0")), []);
  });
});

suite("completion of a type", () => {
  const accept = (before: string, label: string, after: string) =>
    checkSnippet(app(`components:\n  - ${before}`), label, application(`components:\n  - ${after}`));

  test("traits that fit first, the deprecated last", () =>
    checkOffered(
      app("components:\n  - type: web\n    traits:\n      - type: $0"),
      ["scale", "batch", "aged"],
      ["web"],
    ));
  test("steps and policies that need no definition", () => {
    checkOffered(
      app(step("type: $0")),
      ["apply-component", "step-group", "suspend"],
      ["builtin-apply-component"],
    );
    checkOffered(app("policies:\n  - type: $0"), ["override", "topology", "env-binding"]);
  });
  test("no group in a group", () =>
    checkOffered(app(step("subSteps: [{type: $0}]")), ["suspend"], ["step-group"]));
  test("a built-in one that is not at hand comes after those that are", () =>
    checkOffered(app("components:\n  - type: $0"), ["web", "daemon"]));
  test("adds the required properties", () =>
    accept("type: w$0", "web", "type: web\n    properties:\n      image: $0"));
  test("at any depth, without what CUE fills in", () =>
    accept(
      "type: $0",
      "store",
      `type: store
    properties:
      tier: \${1|"on","a\\,b"|}
      disks:
        - size: $2
          \\$id: $3
      labels:
        $0`,
    ));
  test("unless there are properties", () =>
    accept("type: $0\n    properties:", "web", "type: web\n    properties:"));
  test("or a comment follows", () => accept("type: $0 # why", "web", "type: web # why"));
  test("after the closing quote", () =>
    accept('type: "$0"', "web", 'type: "web"\n    properties:\n      image: $0'));
  test("in flow style", () =>
    accept("{type: $0, name: a}", "web", "{type: web, properties: {image: $1}, name: a}"));
  test("in JSON", () => {
    const json = (type: string) =>
      `{"apiVersion":"core.oam.dev/v1beta1","kind":"Application","spec":{"components":[{"type":${type}}]}}`;
    checkSnippet(file(json('"w$0"')), "web", json('"web", "properties": {"image": $1}'));
  });
  test("as plain text, with the file's line breaks", () => {
    const crlf = (spec: string) => application(spec).replaceAll("\n", "\r\n");
    checkFileAccepted(
      file(crlf("components:\n- type: $0")),
      "web",
      crlf("components:\n- type: web\n  properties:\n    image: "),
    );
  });
  test("of a Policy resource", () =>
    checkSnippet(
      resource("Policy", "p", "type: $0"),
      "topology",
      resource("Policy", "p", "type: topology\nproperties:\n  $0"),
    ));
  test("a patch need not be complete", () => {
    const patch = (type: string) =>
      `policies:\n  - type: override\n    properties:\n      components:\n        - type: ${type}`;
    checkSnippet(app(patch("$0")), "web", application(patch("web")));
  });
});

suite("completion of names", () => {
  const policies = `policies:
  - {name: east, type: topology}
  - {name: gc, type: garbage-collect}
  - {name: envs, type: env-binding, properties: {envs: [{name: test}, {name: live}]}}
`;
  const shared = { "shared.yaml": resource("Policy", "west", "type: topology") };

  test("other components", () => checkCompletion(app(`${components}    dependsOn:\n      - $0`), ["front"]));
  test("start their list", () =>
    checkAccepted(app(`${components}    dependsOn:\n      $0`), "front", "- front"));
  test("once", () => checkCompletion(app(`${components}    dependsOn: [front, $0]`), []));
  test("other steps, without the own group", () =>
    checkCompletion(
      app(step("name: a\n    - name: g\n      subSteps: [{name: b}, {name: c, dependsOn: [$0]}]")),
      ["a", "b"],
    ));
  test("outputs", () =>
    checkCompletion(app(step("outputs: [{name: id}]\n    - inputs:\n        - from: $0")), ["url", "id"]));
  test("the policies that deploy reads", () =>
    checkCompletion(app(policies + step("{type: deploy, properties: {policies: [$0]}}"), shared), [
      "east",
      "west",
    ]));
  test("the component to apply", () =>
    checkCompletion(app(step("{type: apply-component, properties: {component: $0}}")), ["front", "db"]));
  test("a binding and its environments", () => {
    checkCompletion(app(policies + step("{type: deploy2env, properties: {policy: $0}}")), ["envs"]);
    checkCompletion(app(policies + step("{type: deploy2env, properties: {env: $0}}")), ["test", "live"]);
  });
  test("a selector, with what a patch adds", () =>
    checkCompletion(
      app(
        `${components}policies:\n  - type: override\n    properties: {components: [{name: extra, type: web}], selector: [$0]}`,
      ),
      ["front", "db", "extra"],
    ));
  test("a Workflow", () =>
    checkCompletion(
      app("workflow:\n  ref: $0", { ...shared, "w.yaml": resource("Workflow", "release", "") }),
      ["release"],
    ));
  test("in a Workflow, the components of its users", () =>
    checkCompletion(
      file(
        resource("Workflow", "release", "steps:\n- type: apply-component\n  properties:\n    component: $0"),
        {
          "user.yaml": application(`${components}workflow: {ref: release}`),
        },
      ),
      ["front", "db"],
    ));

  const input = (key: string) => app(`components:\n  - type: web\n    inputs:\n      - parameterKey: ${key}`);
  test("a parameterKey", () =>
    checkCompletion(input("$0"), ["image", "debug", "port", "env", "env[0].name", "env[0].value"]));
  test("below an index", () =>
    checkAccepted(input("env[2].$0"), "env[2].value", "- parameterKey: env[2].value"));
  test("into the component that a step applies", () =>
    checkOffered(
      app(step("{type: apply-component, properties: {component: front}, inputs: [{parameterKey: $0}]}")),
      ["image", "traits[0].properties.count"],
    ));
});

suite("completion of a valueFrom", () => {
  const makers = {
    served: named(
      "served",
      'output: {apiVersion: "v1", kind: "Pod"}\noutputs: "in-door": {apiVersion: "v1", kind: "Service"}',
    ),
    counting: named("counting", "total: {all: 1, some: 2}\nparameter: {}", "workflow-step"),
  };
  const giving = (text: string) =>
    app(`components:\n  - type: served\n    outputs:\n      - valueFrom: ${text}`, makers);

  test("starts at a component's objects", () => checkCompletion(giving("$0"), ["output", "outputs"]));
  test("has the live fields of their kinds", () =>
    checkAccepted(giving("output.status.pod$0"), "output.status.podIP", "- valueFrom: output.status.podIP"));
  test("keeps the steps after the cursor", () => {
    checkAccepted(giving('ou$0t.metadata["a.b"]'), "output", '- valueFrom: output.metadata["a.b"]');
    checkAccepted(giving("'output.sp$0[0].x'"), "output.spec", "- valueFrom: 'output.spec[0].x'");
    checkAccepted(
      giving('outputs["i$0"].spec'),
      'outputs["in-door"]',
      '- valueFrom: outputs["in-door"].spec',
    );
  });
  test("puts a name in brackets where it must", () =>
    checkCompletion(giving("outputs.$0"), ['outputs["in-door"]']));
  test("goes on after a quoted name, in any spelling", () => {
    const label = 'outputs["in-door"].spec';
    checkAccepted(giving('outputs["in-door"].sp$0'), label, `- valueFrom: ${label}`);
    checkAccepted(giving('outputs."in-door".$0'), label, `- valueFrom: ${label}`);
    checkAccepted(giving(`'outputs["in-door"].$0'`), label, `- valueFrom: '${label}'`);
    checkAccepted(giving('"outputs[\\"in-door\\"].$0"'), label, `- valueFrom: ${JSON.stringify(label)}`);
  });
  test("offers that name to an editor's filter, however its step is opened", () => {
    for (const [typed, rest] of [
      ["outputs.", ""],
      ["outputs[", "]"],
      ['outputs["', '"]'],
      ['outputs["in', '"]'],
    ]) {
      const source = giving(`${typed}$0${rest}`);
      checkAccepted(source, 'outputs["in-door"]', '- valueFrom: outputs["in-door"]');
      assert.ok(complete(...request(source))[0].filterText!.startsWith(typed), typed);
    }
  });
  test("escapes nothing in single quotes", () =>
    checkAccepted(giving("'outputs.$0'"), 'outputs["in-door"]', `- valueFrom: 'outputs["in-door"]'`));
  test("goes on after an index", () =>
    checkOffered(giving("output.status.conditions[0].$0"), ["output.status.conditions[0].reason"]));
  test("has the fields of a step's template", () =>
    checkCompletion(app(step("{type: counting, outputs: [{valueFrom: total.$0}]}"), makers), [
      "total.all",
      "total.some",
    ]));
});

suite("completion of properties elsewhere", () => {
  const override = (patch: string) =>
    `${components}policies:\n  - type: override\n    properties:\n      components:\n        - ${patch}`;
  const web = ["image", "debug", "port", "env"];

  test("the name of a patch", () => checkCompletion(app(override("name: $0")), ["front", "db"]));
  test("of an override's target", () =>
    checkCompletion(app(override("name: fr*\n          properties:\n            $0")), web));
  test("of all its targets", () => checkOffered(app(override("properties: {$0}")), ["image", "tier"]));
  test("of its trait", () =>
    checkCompletion(app(override("traits: [{type: scale, properties: {$0}}]")), ["count"]));
  test("of an environment's patch", () =>
    checkCompletion(
      app(
        `${components}policies:\n  - type: env-binding\n    properties: {envs: [{patch: {components: [{name: front, properties: {$0}}]}}]}`,
      ),
      web,
    ));
  test("of a Policy resource's target", () =>
    checkCompletion(
      file(
        resource(
          "Policy",
          "big",
          "type: override\nproperties: {components: [{name: front, properties: {$0}}]}",
        ),
        {
          "user.yaml": application(step("{type: deploy, properties: {policies: [big]}}")),
        },
      ),
      web,
    ));
  test("in an anchor, by its use", () =>
    checkCompletion(
      app(
        "x-common: &common\n  image: a\n  $0\ncomponents:\n  - {type: web, properties: {<<: *common, port: 1}}",
      ),
      ["debug", "env"],
    ));

  const object = (text: string) =>
    app(`components:\n  - type: k8s-objects\n    properties:\n      objects:\n        - ${text}`);
  test("a new Kubernetes object", () => checkCompletion(object("$0"), ["apiVersion", "kind"]));
  test("its kind", () => checkOffered(object("{apiVersion: batch/v1, kind: $0}"), ["Job"], ["Service"]));
  test("its fields", () =>
    checkOffered(object("{apiVersion: v1, kind: Service, spec: {$0}}"), ["ports"], ["replicas"]));
});

suite("hover on the parts of an Application", () => {
  test("a key of the document", () =>
    checkHoverHas(app(step("time$0out: 1m")), "`timeout: string`", "no unit for days"));
  test("not the value of one", () => checkHover(app("components:\n  - name: fr$0ont"), []));
  test("a name", () =>
    checkHover(app(`${components}    dependsOn: [fr$0ont]`), ["front", "`front` · web component"]));
  test("a step of a parameterKey", () =>
    checkHover(app("components:\n  - type: web\n    inputs:\n      - parameterKey: env[0].va$0lue"), [
      "value",
      "`value: string` · optional",
    ]));
  test("a property in an override", () =>
    checkHoverHas(
      app(
        `${components}policies: [{type: override, properties: {components: [{name: front, properties: {im$0age: a}}]}}]`,
      ),
      "What to run",
    ));
  test("a type without a definition", () =>
    checkHoverHas(app(step("type: sus$0pend")), "Pauses the workflow"));
  test("a deprecated type", () =>
    checkHoverHas(app("components: [{traits: [{type: ag$0ed}]}]"), "**Deprecated**"));
});
