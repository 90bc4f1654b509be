import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";
import { checkFixed, definitions, mayLeaveOut, problemsOf, withProperties, withSteps } from "./support";

const terraform = `apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: database}
spec:
  workload: {definition: {apiVersion: terraform.core.oam.dev/v1beta2, kind: Configuration}}
  schematic:
    terraform:
      configuration: |
        variable "size" {
          type    = number
          default = 1
        }
        variable "any" {
          default = 1
        }`;

const second = 'outputs: service: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "second"}';

const more = {
  "idle.cue": definition(
    "component",
    "idle",
    'output: {apiVersion: "v1", kind: "ConfigMap", data: a: parameter.image}\nparameter: {image: string, owner: string}',
  ),
  "early.cue": definition("trait", "early", second),
  "late.cue": definition("trait", "late", second, { attributes: 'stage: "PostDispatch"' }),
  "hyphen.cue": definition(
    "trait",
    "hyphen",
    'outputs: "extra-\\(context.name)": {apiVersion: "v1", kind: "ConfigMap", metadata: name: "extra"}',
  ),
  "database.yaml": terraform,
  "note.cue": definition(
    "trait",
    "note",
    "patch: metadata: labels: a: parameter.text\nparameter: text: string",
  ),
};

/** Each problem as `severity code "what it stands on": message`. */
async function checkText(text: string, ...expected: RegExp[]) {
  const { core, file } = projectOf({ ...definitions, ...more, "app.yaml": text });
  const found = (await diagnoseFile(core, file)).map(
    ({ severity, code, location: { span }, message }) =>
      `${severity} ${code} "${file.source.text.slice(span.start, span.end)}": ${message}`,
  );
  assert.equal(found.length, expected.length, found.join("\n"));
  for (const [index, pattern] of expected.entries()) assert.match(found[index], pattern);
}

const check = (spec: string, ...expected: RegExp[]) => checkText(application(spec), ...expected);
const lines = (indent: string, items: string[]) => items.map((item) => `\n${indent}- {${item}}`).join("");
const steps = (...items: string[]) => `\n  workflow:\n    steps: ${mayLeaveOut}${lines("      ", items)}`;
const policies = (...items: string[]) => `\n  policies:${lines("    ", items)}`;
const apply = (name: string, rest = "") =>
  `name: apply-${name}, type: apply-component, properties: {component: ${name}}${rest}`;
const topology = "name: here, type: topology, properties: {}";

/** `db` gives the output `host`, and `api` has these further fields. */
const pair = (api = "") => `
  components:
    - {name: db, type: web, properties: {image: db}, outputs: [{name: host, valueFrom: output.metadata.name}]}
    - {name: api, type: web, properties: {image: api}, ${api}}`;

suite("what is waited for", () => {
  test("a component needs a step that applies what it depends on", async () => {
    const components = pair("dependsOn: [db]");
    await check(components + steps(apply("db"), apply("api")));
    await check(components + steps(apply("api")), /^error unknown-name "db": .*apply-api waits for ever/);
    await check(components + steps(apply("api"), apply("db")), /^error dependency-cycle "db"/);
  });

  test("of two steps that apply it, one must be able to run", async () => {
    const components = pair("dependsOn: [db]");
    const again = "name: again, type: apply-component, properties: {component: db, cluster: b}";
    await check(components + steps(apply("db"), apply("api"), again));
    await check(components + steps(apply("api"), apply("db"), again), /^error dependency-cycle "db"/);
  });

  test("a step may give the output that components would wait for in a circle", async () => {
    const components = pair("inputs: [{from: host, parameterKey: image}]").replace(
      "name: db,",
      "name: db, dependsOn: [api],",
    );
    const giver = "name: s, type: suspend, outputs: [{name: host, valueFrom: context.name}]";
    await check(components + steps(giver, apply("api"), apply("db")), /^warning duplicate-name/);
    await check(components + steps(apply("api"), apply("db")), /^error dependency-cycle/);
  });

  test("a sub-step does not answer to its component's name", async () => {
    const group = (name: string) =>
      `name: g, type: step-group, subSteps: [{name: ${name}, type: apply-component, properties: {component: db}}]`;
    const components = pair("dependsOn: [db]");
    await check(components + steps(group("db"), apply("api")));
    await check(
      components + steps(group("first"), apply("api")),
      /^error unknown-name "db": The sub-step first applies db/,
    );
    await check(
      pair() + steps(group("first"), "name: s, type: suspend, if: status.db.succeeded"),
      /^error invalid-condition "db"/,
    );
  });

  test("a selector must keep what is waited for", async () => {
    const only = policies(topology, "name: only, type: override, properties: {selector: [api]}");
    const leftOut = /^warning unused-component "db"/;
    await check(pair("dependsOn: [db]") + only, leftOut, /^error unknown-name "db": .*does not deploy db/);
    await check(pair("inputs: [{from: host}]") + only, leftOut, /^error unknown-name "host"/);
  });

  test("a step's input may be a path into an output, and one within deploy may not", async () => {
    for (const from of ["host.name", `'host["name"]'`, "context.name"]) {
      const components = pair(`inputs: [{from: ${from}, parameterKey: cpu}]`);
      await check(components);
      await check(components + policies(topology), /^error unknown-name .*that the step deploy-here deploys/);
    }
    await check(pair("inputs: [{from: context-name}]"), /^error unknown-name "context-name"/);
  });

  test("an output does not leave a deploy step", () =>
    check(
      pair() + steps("name: d, type: deploy", "name: s, type: suspend, inputs: [{from: host}]"),
      /^error unknown-name "host": host comes from db/,
    ));

  test("a sub-step waits for all that its group does", () =>
    check(
      withSteps(
        lines("      ", ["name: g, type: step-group, dependsOn: [s], subSteps: [{name: s, type: suspend}]"]),
      ),
      /^error dependency-cycle "s"/,
    ));

  for (const policy of [
    "type: env-binding, properties: {envs: [{name: e, placement: {}, selector: {components: [apii]}}]}",
    "type: garbage-collect, properties: {rules: [{selector: {componentNames: [apii]}, strategy: never}]}",
    "type: replication, properties: {keys: [a], selector: [db, apii]}",
  ])
    test(`a policy's components exist: ${policy.split(",")[0]}`, () =>
      check(
        pair() + policies(`name: p, ${policy}`) + steps(apply("db")),
        /^warning unknown-name "apii": .*Did you mean api\?/,
      ));
});

suite("a resource in another namespace", () => {
  const resource = (kind: string, namespace: string, rest: string) =>
    `---\napiVersion: core.oam.dev/v1alpha1\nkind: ${kind}\nmetadata: {name: r, namespace: ${namespace}}\n${rest}\n`;
  for (const [kind, use, rest] of [
    ["Policy", steps("name: d, type: deploy, properties: {policies: [r]}"), "type: topology\nproperties: {}"],
    ["Workflow", `\n  workflow: {ref: r} ${mayLeaveOut}`, "steps: [{name: s, type: suspend}]"],
  ])
    test(`a ${kind} is out of reach, unless it has a namesake`, async () => {
      const [far, near] = ["far", "near"].map((namespace) => resource(kind, namespace, rest));
      const app = application(pair() + use, "  namespace: near");
      await checkText(
        app + far,
        /^error unknown-\w+ "r": .*namespace far, and KubeVela seeks it only in near/,
      );
      await checkText(app + far + near);
      await checkText(application(pair() + use) + far);
      // Without a namespace, it prefers the one that is likely to be its own.
      const { workspace, file } = projectOf({
        "app.yaml": application(pair() + use) + far + resource(kind, "default", rest),
      });
      const found = workspace.findReferable(kind, "r", file.applications[0].location);
      assert.equal(found.node.value.metadata.namespace, "default");
    });
});

suite("a parameterKey", () => {
  const taking = (key: string) => pair(`inputs: [{from: host, parameterKey: '${key}'}]`);
  const numeric = (spec: string) => spec.replace("output.metadata.name", "output.spec.replicas");
  const whole = (spec: string) => spec.replace("output.metadata.name", "output.metadata");
  const withList = (key: string) => taking(key).replace("{image: api}", "{image: api, env: [{name: A}]}");

  test("names a property at each step", async () => {
    await check(withList("env[0].value"));
    await check(taking("extra.anything"));
    await check(taking("env[0].valeu"), /^warning unknown-property "valeu": .*Did you mean value\?/);
    await checkFixed(taking("properties.mountt"), "'properties.mount'");
    await check(
      pair() + steps(apply("db"), "name: s, type: suspend, inputs: [{from: host, parameterKey: mesage}]"),
      /^warning unknown-property "mesage"/,
    );
    await check(
      pair() + steps(apply("db"), apply("api", ", inputs: [{from: host, parameterKey: imagee}]")),
      /^warning unknown-property "imagee"/,
    );
  });

  test("is a CUE path", async () => {
    await checkFixed(withList("env.0.value"), "'env[0].value'");
    await check(taking("extra.db-host"), /sets nothing. Write extra\["db-host"\]/);
    await check(taking("extra.a.io/b"), /sets nothing. Write such a key as/);
    await check(taking("image-name"), /has no property image-name/);
  });

  test("fills a key that needs quotes only if the properties have it", async () => {
    for (const key of ['extra["db-host"]', 'extra."db-host"']) {
      await check(taking(key), /^warning unknown-property .*with quotes in its name/);
      await check(taking(key).replace("{image: api}", "{image: api, extra: {db-host: x}}"));
      const patch = "components: [{name: api, properties: {extra: {db-host: x}}}]";
      await check(taking(key) + policies(`name: o, type: override, properties: {${patch}}`));
    }
  });

  test("makes no list, and no item to reach into", async () => {
    await check(taking("env[0].value"), /^warning unknown-property .*cannot make env\[0\], so/);
    await check(whole(taking("env[0]")), /^warning unknown-property .*cannot make env, so/);
    await check(withList("env[1].value"), /^warning unknown-property .*cannot make env\[1\], so/);
    await check(whole(withList("env[1]")));
    await check(
      pair("inputs: [{from: host.list, parameterKey: env}, {from: host, parameterKey: 'env[0].value'}]"),
    );
  });

  test("claims no failure for a component that no step deploys", () =>
    check(
      whole(taking("env[0]")) + steps(apply("db")),
      /cannot make env, so a step that follows this input would fail/,
    ));

  test("replaces what is written there", async () => {
    await check(numeric(taking("ports[0].port")).replace("{image: api}", "{image: api, ports: [{port: 0}]}"));
    const pause =
      "name: s, type: suspend, properties: {duration: TBD}, inputs: [{from: host, parameterKey: duration}]";
    await check(pair() + steps(apply("db"), pause));
  });

  test("comes too late for a null in a component", async () => {
    const holding = (value: string) => taking("image").replace("{image: api}", `{image: ${value}}`);
    const refusal = /^error invalid-property "null": .*before an input sets image/;
    await check(holding("null"), refusal);
    await check(holding("null") + policies(topology), refusal);
    await check(holding(""), /^error invalid-property "image": .*before an input sets image/);
    await check(holding("0"), /^error invalid-property "0"/);
    await check(holding("api, cpu: null"), /^error invalid-property "null": cpu must be a string/);
    await check(
      pair("traits: [{type: note, properties: {text: null}}]") +
        steps(
          apply("db"),
          apply("api", ", inputs: [{from: host, parameterKey: 'traits[0].properties.text'}]"),
        ),
      /^error invalid-property "null": .*before an input sets text/,
    );
  });

  test("replaces anything in a step", async () => {
    const reading = (value: string, key: string) =>
      pair() +
      steps(
        apply("db"),
        apply("api"),
        `name: s, type: read, properties: {name: ${value}}, inputs: [{from: host${key}}]`,
      );
    for (const value of ["null", "0"]) await check(reading(value, ", parameterKey: name"));
    await check(reading("0", ""), /^error invalid-property "0"/);
    const deploying = (properties: string, key: string) =>
      pair() +
      steps(
        apply("db"),
        `name: d, type: deploy, properties: {${properties}}, inputs: [{from: host, parameterKey: '${key}'}]`,
      );
    await check(deploying("policies: [null]", "policies[0]"));
    await check(numeric(deploying("policies: [], parallelism: 0", "parallelism")));
  });

  test("needs the prefix for a property whose name starts like it", () =>
    check(
      taking("propertiesFile").replace(
        "type: web, properties: {image: api}",
        "type: object, properties: {apiVersion: a.io/v1, kind: A}",
      ),
      /Write properties.propertiesFile/,
    ));

  test("a misspelt one for a required property gives one message", () =>
    check(
      taking("imagee").replace("properties: {image: api}, ", ""),
      /^error unknown-property "imagee": .*Did you mean image\?/,
    ));

  test("has no prefix under deploy", async () => {
    await checkFixed(taking("properties.cpu") + policies(topology), "parameterKey: 'cpu'");
    const components = pair(
      "traits: [{type: note}], inputs: [{from: host, parameterKey: 'traits[0].properties.text'}]",
    );
    await check(components);
    await check(components + policies(topology), /unknown-property .*Only apply-component can fill a trait/);
  });
});

suite("properties that no CUE judges", () => {
  const collecting = (properties: string) =>
    pair() + policies(`name: p, type: garbage-collect, properties: {${properties}}`);

  test("the controller's own types are checked without the chart", async () => {
    await check(collecting("keepLegacyResource: true, order: dependency, somethingNewer: 1"));
    await checkFixed(collecting("keepLegacyResourc: true"), "keepLegacyResource: true");
    await check(
      collecting("keepLegacyResource: maybe"),
      /^warning invalid-property "maybe": .*true or false/,
    );
    await checkFixed(collecting("rules: [{selector: {}, strategy: Never}]"), "strategy: never");
    await checkFixed(pair() + steps("name: s, type: suspend, properties: {duraton: 1m}"), "duration: 1m");
  });

  test("a Terraform variable takes what converts to its declared type", async () => {
    const database = (properties: string) =>
      `\n  components: [{name: a, type: database, properties: {${properties}}}]`;
    await check(database('size: "3", any: big'));
    await check(database("size: big"), /^warning invalid-property "big": size must be a number/);
  });

  test("a default decides a condition, unless a patch may change it", async () => {
    const spec = withProperties(" {image: a, store: {bucket: b}}");
    await check(spec, /^warning unknown-property "bucket": .*only if type == "cloud"/);
    await check(
      spec +
        policies("name: o, type: override, properties: {components: [{properties: {store: {type: cloud}}}]}"),
    );
  });
});

suite("a step that cannot do what it says", () => {
  const under = (condition: string) =>
    pair() +
    steps(
      "name: a, type: suspend",
      `name: b, type: suspend, if: ${JSON.stringify(condition)}`,
      "name: c, type: suspend",
    );

  for (const [condition, message] of [
    ['status.a.phase == "Succeeded"', /Did you mean "succeeded"\?/],
    ["'failed' != status.a.phase", /bytes/],
    ['status.a.succeeded == "true"', /Did you mean true\?/],
    ['context.nmae == "a"', /Did you mean name\?/],
    ["status.c.succeeded", /c runs after b/],
  ] as const)
    test(`${condition} is a warning`, () =>
      check(under(condition), new RegExp(`^warning invalid-condition .*${message.source}`)));

  test("conditions that can hold are left alone", async () => {
    await check(
      under('status.a.phase == "failed" || context.appLabels.tier == "a" || status.a.failed == true'),
    );
  });

  test("a step beside this one must be waited for", async () => {
    const beside = (rest: string) =>
      `${pair() + steps("name: a, type: suspend", `name: b, type: suspend, if: status.a.failed${rest}`)}\n    mode: {steps: DAG}`;
    await check(beside(""), /^warning invalid-condition "a": b does not wait for a/);
    await check(beside(", dependsOn: [a]"));
  });

  test("under deploy, a valueFrom is a path", async () => {
    const giving = (from: string) => pair().replace("output.metadata.name", `'${from}'`);
    await check(giving('output.metadata.labels["a-b"]') + policies(topology));
    for (const from of ['output.metadata.name + ".svc"', "context.name"]) {
      await check(giving(from));
      await check(giving(from) + policies(topology), /^error invalid-output .*only as a path/);
    }
  });

  test("and fails if a key of outputs is none", async () => {
    const spec = pair().replace("{image: db},", "{image: db}, traits: [{type: hyphen}],");
    await check(spec);
    await check(
      spec + policies(topology),
      /^warning invalid-output "output.metadata.name".*hyphen.*extra-db/,
    );
    await check(spec.replace(/, outputs: .*\]/, "") + policies(topology));
  });

  test("only a group has sub-steps", () =>
    check(
      pair() + steps("name: s, type: suspend, subSteps: [{name: t, type: suspend}]"),
      /^warning unknown-field "subSteps"/,
    ));

  test("a valueFrom is checked where it leaves out $returns", () =>
    checkFixed(
      pair() + steps("name: s, type: read, outputs: [{name: o, valueFrom: output.valeu.data}]"),
      "output.value.data",
    ));
});

suite("advice", () => {
  test("a wrong apiVersion is mended", async () => {
    const text = application(pair());
    const [{ severity, fixes }] = (await problemsOf(text.replace("v1beta1", "v1"))).problems;
    assert.equal(severity, "error");
    assert.equal(applyEdits(text.replace("v1beta1", "v1"), fixes![0].edits), text);
  });

  test("a Policy has no spec", () =>
    checkText(
      "apiVersion: core.oam.dev/v1alpha1\nkind: Policy\nmetadata: {name: p}\nspec: {type: topology}",
      /unknown-field "spec": .*stand at the top/,
    ));

  test("traits under properties are outdented", () =>
    check(withProperties(" {image: a, traits: []}"), /unknown-property "traits": .*Outdent/));

  test("a policy's name is suggested", () =>
    check(
      pair() + policies(topology) + steps("name: d, type: deploy, properties: {policies: [her]}"),
      /unknown-policy "her": .*Did you mean here\?/,
    ));

  test("a suggested name is a fix", async () => {
    const deploying = steps("name: d, type: deploy, properties: {policies: ['her']}");
    await checkFixed(pair() + policies(topology) + deploying, "policies: ['here']");
    const patching = policies("name: o, type: override, properties: {components: [{name: aip}]}");
    await checkFixed(pair() + patching, "[{name: api}]");
  });

  test("also for the policy and the env of deploy2env", async () => {
    const toEnvironment = (properties: string) =>
      withProperties(" {image: a}") +
      policies("name: stages, type: env-binding, properties: {envs: [{name: test, placement: {}}]}") +
      steps(`name: d, type: deploy2env, properties: {${properties}}`);
    await checkFixed(toEnvironment("policy: stagse, env: test"), "policy: stages,");
    await checkFixed(toEnvironment("policy: stages, env: tset"), "env: test}");
  });

  test("but not from the Application, if the name is in another file", async () => {
    const { core, file } = projectOf({
      ...definitions,
      "flow.yaml": `apiVersion: core.oam.dev/v1alpha1\nkind: Workflow\nmetadata: {name: flow}
steps: [{name: d, type: deploy, properties: {policies: [her]}}]`,
      "app.yaml": application(`${pair() + policies(topology)}\n  workflow: {ref: flow}`),
    });
    const found = (await diagnoseFile(core, file)).map(({ message, fixes }) => [message, fixes]);
    assert.deepEqual(found, [["There is no policy named her. Did you mean here?", []]]);
  });

  test("an override's name is corrected", () =>
    check(
      pair() + policies("name: o, type: override, properties: {components: [{name: aip}]}"),
      /"aip": .*Did you mean api\?/,
    ));

  test("a type of another kind is named as such", () =>
    check(pair("traits: [{type: web}]"), /unknown-type "web": .*It is a component type/));
});

suite("a value that does not decode", () => {
  const refused = withProperties(" {image: a, cpu: lots}");
  const ofObject = /^error refused-object "lots"/;

  test("hides no other fault, if no object depends on it", async () => {
    await check(refused + steps(apply("a", ", timeout: 60")), ofObject, /^error invalid-timeout "60"/);
    await check(refused + steps(apply("a", ", if: true")), ofObject, /^error invalid-application "true"/);
    await check(
      pair() + steps("name: d, type: deploy, timeout: 60, properties: {policies: [absent]}"),
      /^error invalid-timeout "60"/,
      /^error unknown-policy "absent"/,
    );
  });

  test("nor if it is a label", () =>
    checkText(application(refused, "  labels: {release: 2}"), /^error invalid-application "2"/, ofObject));

  test("stops the rendering otherwise", () =>
    check(`${refused}\n      traits: {type: note}`, /^error invalid-application "traits"/));
});

suite("what KubeVela's webhook makes of a component as it is written", () => {
  const [note, input] = [
    "traits: [{type: note, properties: {text: a}}]",
    "inputs: [{from: host, parameterKey: image}]",
  ];
  const withApi = (api: string) => pair(api).replace("properties: {image: api}, ", "");
  const override = (properties: string) =>
    policies(
      topology,
      `name: o, type: override, properties: {components: [{name: api, properties: ${properties}}]}`,
    );

  test("a trait needs what only an input of the component fills", async () => {
    await check(withApi(input));
    await check(pair(`${input}, ${note}`));
    await check(
      withApi(`${input}, ${note}`),
      /^error missing-property .*webhook needs it for the trait note/,
    );
  });

  test("even if the template does not read it", () =>
    check(
      pair(`inputs: [{from: host, parameterKey: owner}], ${note}`).replace(
        "api, type: web",
        "api, type: idle",
      ),
      /^error missing-property .*owner/,
    ));

  test("but not what a step's input or an override names", async () => {
    await check(withApi(note) + steps(apply("db"), apply("api", `, ${input}`)));
    await check(withApi(note) + override("{image: a}"));
  });

  test("nor what the override of a Policy resource names", () =>
    checkText(
      application(withApi(note) + steps("name: d, type: deploy, properties: {policies: [far]}")) +
        "---\napiVersion: core.oam.dev/v1alpha1\nkind: Policy\nmetadata: {name: far}\ntype: override\n" +
        "properties: {components: [{name: api, properties: {image: a}}]}",
    ));

  test("a step's input names it only by its plain name", () =>
    check(
      withApi(note) +
        steps(apply("db"), apply("api", ", inputs: [{from: host, parameterKey: properties.image}]")),
      /^error missing-property .*webhook needs it/,
    ));

  test("a trait needs what an override gives the trait before it", async () => {
    const patch = policies(
      topology,
      "name: o, type: override, properties: {components: [{name: api, traits: [{type: note, properties: {text: a}}]}]}",
    );
    await check(pair("traits: [{type: service}, {type: note}]") + patch);
    await check(
      pair("traits: [{type: note}, {type: service}]") + patch,
      /^error missing-property .*for the trait service/,
    );
  });

  test("an input reaches a trait only through its properties", async () => {
    const filling = (key: string) => pair(`inputs: [{from: host, parameterKey: "${key}"}], ${note}`);
    await check(filling("traits[0].properties.text"));
    await check(filling("traits[0].text"), /^warning unknown-property .*Write traits\[0\].properties.text/);
  });

  test("an override does not hide a wrong type", () =>
    check(withApi("properties: {image: 1}") + override("{image: a}"), /^error invalid-property "1"/));

  test("a trait that waits for its workload may repeat a key of outputs", async () => {
    await check(pair("traits: [{type: service}, {type: late}]"));
    await check(pair("traits: [{type: service}, {type: early}]"), /^error duplicate-name .*outputs.service/);
  });
});
