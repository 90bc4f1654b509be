import assert from "node:assert/strict";
import { impactOf } from "../../../server/src/features/impact";
import { candidatesIn } from "../../../server/src/features/impact/users";
import { readVelaFile } from "../../../server/src/vela/read";
import { projectOf } from "../../support/core";
import { edited, user, web } from "../../support/impact";
import { application, definition } from "../../support/sources";

/** By the Application's name. */
async function effects(old: string, now: string, files: Record<string, string>) {
  const { core, workspace, file } = projectOf({ ...files, "edited.cue": now });
  const [before] = readVelaFile("git:edited.cue", old, "cue").definitions;
  const comparison = {
    before,
    after: file.definitions[0],
    against: "HEAD",
    candidates: candidatesIn(workspace),
  };
  const { value, problems } = await impactOf(core, comparison);
  assert.deepEqual(problems, []);
  return Object.fromEntries(value!.effects.map((each) => [each.user.application.name, each]));
}

async function verdicts(old: string, now: string, ...applications: string[]) {
  const found = await effects(old, now, { "apps.yaml": applications.join("---\n") });
  return Object.fromEntries(
    Object.entries(found).map(([name, { verdict, problems }]) => [
      name,
      [verdict, ...problems.map(({ code }) => code)].join(" "),
    ]),
  );
}

const moreReplicas = edited(web, "*1", "*2");

suite("the impact of an edit", () => {
  test("a default changes those that rely on it, and restarts pods only through their template", async () => {
    const users = [user("a"), user("b", "replicas: 1, pull: Always")];
    assert.deepEqual(await verdicts(web, moreReplicas, ...users), { a: "changes", b: "unchanged" });
    const pull = edited(web, '*"Always" | "Never"', '"Always" | *"Never"');
    assert.deepEqual(await verdicts(web, pull, ...users), { a: "restarts", b: "unchanged" });
    assert.deepEqual(await verdicts(web, edited(web, 'name: "main"', 'name: "main", env: []'), user("a")), {
      a: "changes",
    });
  });

  test("a version that Kubernetes has removed is told", async () => {
    const { a } = await verdicts(web, edited(web, '"apps/v1"', '"apps/v1beta2"'), user("a"));
    assert.match(a, /removed-api-version/);
  });

  test("a new error of rendering, of Kubernetes or of an update breaks", async () => {
    const required = edited(web, "replicas: *1 | int", "replicas: int");
    assert.deepEqual(await verdicts(web, required, user("a"), user("b", "replicas: 3")), {
      a: "breaks missing-property",
      b: "unchanged",
    });
    assert.deepEqual(await verdicts(web, edited(web, '"main"', '"Main"'), user("a")), {
      a: "breaks refused-object",
    });
    const selector = edited(web, "matchLabels: app: context.name", 'matchLabels: tier: "front"');
    assert.deepEqual(await verdicts(web, selector, user("a")), { a: "breaks immutable-change" });
    assert.deepEqual(await verdicts(web, edited(web, '"web"', '"site"'), user("a")), {
      a: "breaks unknown-type",
    });
  });

  const note = (key: string, value: string) =>
    definition(
      "component",
      "note",
      `outputs: ${key}: output\noutput: {apiVersion: "v1", kind: "ConfigMap", data: a: ${value}}`,
    );

  test("a template that looks up its cluster is judged by its placements", async () => {
    const [old, users] = [
      note("copy", '{local: "1"}[context.cluster]'),
      application("\n  components: [{name: a, type: note}]"),
    ];
    assert.deepEqual(Object.values(await verdicts(old, `// A comment.\n${old}`, users)), ["unchanged"]);
    assert.deepEqual(Object.values(await verdicts(old, edited(old, "local", "east"), users)), [
      "breaks evaluation-error",
    ]);
  });

  test("which cannot be told for clusters that labels select", async () => {
    const users = application(`
  components: [{name: a, type: note}]
  policies: [{name: t, type: topology, properties: {clusterLabelSelector: {a: b}}}]`);
    const found = await verdicts(note("copy", '"1"'), note("copy", '{east: "1"}[context.cluster]'), users);
    assert.deepEqual(Object.values(found), ["unchecked"]);
  });

  test("an output that has lost its source is named", async () => {
    const users = application(
      "\n  components: [{name: a, type: note, outputs: [{name: o, valueFrom: outputs.copy.kind}]}]",
    );
    assert.deepEqual(Object.values(await verdicts(note("copy", '"1"'), note("twin", '"1"'), users)), [
      "changes invalid-output",
    ]);
  });

  test("an error that was there before is not blamed on the edit", async () => {
    const users = [user("a", "replicas: many"), user("b", "replicas: -1"), user("c", "pull: Sometimes")];
    const now = edited(web, '"front"', '"back"', '"Never"', '"Never" | "IfNotPresent"');
    assert.deepEqual(await verdicts(web, now, ...users), {
      a: "alreadyBroken",
      b: "restarts",
      c: "alreadyBroken",
    });
    assert.deepEqual(
      await verdicts(web, edited(web, '"Never"', '"IfNotPresent"'), user("a", "pull: IfNotPresent")),
      {
        a: "changes",
      },
    );
  });

  test("what failed is said to render now only if it does", async () => {
    const noteAfter = async (now: string) =>
      (await effects(web, now, { "a.yaml": user("a", "pull: IfNotPresent") })).a.notes[0];
    assert.match(await noteAfter(edited(web, '"Never"', '"IfNotPresent"')), /^It renders now/);
    assert.match(await noteAfter(edited(web, '"web"', '"site"')), /^It failed before, too/);
  });

  test("a property that is no longer declared or read is said to be ignored", async () => {
    const unread = edited(web, "if parameter.folder != _|_ {workingDir: parameter.folder}", "");
    const users = [user("a", "folder: /srv"), user("b", "stray: 1")];
    for (const now of [unread, edited(unread, "folder?: string", "")])
      assert.deepEqual(await verdicts(web, now, ...users), {
        a: "restarts ignored-property",
        b: "unchanged",
      });
    assert.deepEqual(await verdicts(web, edited(web, "parameter.replicas", "1"), user("a", "replicas: 1")), {
      a: "warned ignored-property",
    });
  });

  test("a note says that the Application may have been edited too, as by a rename", async () => {
    const files = { "apps.yaml": [user("a", "home: /srv"), user("b")].join("---\n") };
    const { a, b } = await effects(web, web.replaceAll("folder", "home"), files);
    assert.match(a.notes.join(), /the old version ignores/);
    assert.deepEqual(b.notes, []);
  });

  test("a step that goes on from a call's result is not called unchanged", async () => {
    const step = definition(
      "workflow-step",
      "ping",
      `call: http.#HTTPDo & {$params: {method: "GET", url: "http://x"}}
      if call.$returns.statusCode > 400 {stop: builtin.#Fail}`,
      { imports: 'import "vela/http"\nimport "vela/builtin"' },
    );
    const files = {
      "web.cue": web,
      "a.yaml": user("a", "", { spec: "workflow: {steps: [{name: s, type: ping}]}" }),
    };
    const { a } = await effects(step, edited(step, "400", "100"), files);
    assert.deepEqual(
      [a.verdict, a.notes],
      ["unchecked", ["What depends on the result of the call call is not compared."]],
    );
    assert.equal(
      (await effects(step, edited(step, "call:", "// Asks.\ncall:"), files)).a.verdict,
      "unchanged",
    );
  });

  test("a trait that no longer applies to its workload is warned of", async () => {
    const trait = (workload: string) =>
      definition("trait", "t", "patch: spec: paused: true", {
        attributes: `appliesToWorkloads: ["${workload}"]`,
      });
    const app = application(
      "\n  components: [{name: a, type: web, properties: {image: x}, traits: [{type: t}]}]",
    );
    const { shop } = await effects(trait("*"), trait("jobs.batch"), { "web.cue": web, "a.yaml": app });
    assert.deepEqual([shop.verdict, shop.problems[0].code], ["warned", "inapplicable-trait"]);
  });

  test("each placement is compared with its overrides", async () => {
    const spec = `policies:
    - {name: test, type: topology, properties: {clusters: [local], namespace: test}}
    - {name: live, type: topology, properties: {clusters: [far]}}
    - {name: big, type: override, properties: {components: [{name: a, properties: {replicas: 9}}]}}
  workflow:
    steps:
      - {name: one, type: deploy, properties: {policies: [test]}}
      - {name: two, type: deploy, properties: {policies: [live, big]}}`;
    const { a } = await effects(web, moreReplicas, { "a.yaml": user("a", "", { spec }) });
    assert.deepEqual(
      a.objects.map(({ place }) => place),
      ["local/test"],
    );
  });

  test("a trait counts where only an override adds it, and is unchecked on a type that is not at hand", async () => {
    const trait = definition(
      "trait",
      "tag",
      'patch: metadata: labels: tag: parameter.text\nparameter: text: *"x" | string',
    );
    const spec =
      "policies: [{name: p, type: override, properties: {components: [{name: a, traits: [{type: tag}]}]}}, {name: t, type: topology, properties: {clusters: [local]}}]";
    const { a, b } = await effects(trait, edited(trait, '"x"', '"y"'), {
      "web.cue": web,
      "a.yaml": user("a", "", { spec }),
      "b.yaml": user("b", "", { type: "webservice", more: "traits: [{type: tag}]" }),
    });
    assert.deepEqual([a.verdict, b.verdict], ["changes", "unchecked"]);
  });

  test("a policy's objects and a step's calls are compared, also in a Workflow that is referred to", async () => {
    const policy = definition(
      "policy",
      "note",
      'output: {apiVersion: "v1", kind: "ConfigMap", data: text: parameter.text}\nparameter: text: *"x" | string',
    );
    const spec = "policies: [{name: p, type: note, properties: {}}]";
    const { a } = await effects(policy, edited(policy, '"x"', '"y"'), {
      "web.cue": web,
      "a.yaml": user("a", "", { spec }),
    });
    assert.match(a.diff!.after, /text: "?y/);

    const step = definition(
      "workflow-step",
      "ping",
      'call: http.#HTTPDo & {$params: {method: "GET", url: parameter.url}}\nparameter: url: *"http://x" | string',
      { imports: 'import "vela/http"' },
    );
    const files = {
      "web.cue": web,
      "b.yaml": user("b", "", { spec: "workflow: {ref: flow}" }),
      "flow.yaml":
        "apiVersion: core.oam.dev/v1alpha1\nkind: Workflow\nmetadata: {name: flow}\nsteps: [{name: s, type: ping}]\n",
    };
    const { b } = await effects(step, edited(step, "//x", "//y"), files);
    assert.deepEqual(
      [b.verdict, b.diff!.before.includes("//x"), b.diff!.after.includes("//y")],
      ["changes", true, true],
    );
    assert.equal((await effects(step, edited(step, '*"http://x" | ', ""), files)).b.verdict, "breaks");
  });

  test("one that is pinned to another version, or nearer to another file, is no user", async () => {
    const [old, now] = [web, moreReplicas].map((text, minor) =>
      edited(text, "attributes: {", `attributes: {version: "1.${minor}.0"`),
    );
    const found = await effects(old, now, {
      "a.yaml": user("a", "", { type: "web@v1.0.0" }),
      "b.yaml": user("b", "", { type: "web@v1.1.0" }),
      "other/web.cue": web,
      "other/c.yaml": user("c"),
      "d.yaml": user("d"),
    });
    assert.deepEqual(Object.keys(found), ["b", "d"]);
  });

  test("a change counts even where another object has the same name", async () => {
    const map = (data: string) =>
      `{apiVersion: "v1", kind: "ConfigMap", metadata: name: "a", data: b: "${data}"}`;
    const twins = definition("component", "web", `output: ${map("c")}\noutputs: twin: ${map("d")}`);
    assert.deepEqual(await verdicts(twins, edited(twins, '"c"', '"e"'), user("a")), { a: "changes" });
  });

  test("a diff shows that a secret changes, and not what it is", async () => {
    const old = edited(
      web,
      "parameter: {",
      'outputs: key: {apiVersion: "v1", kind: "Secret", metadata: name: "key", stringData: a: "hunter2hunter2"}\nparameter: {',
    );
    for (const now of [
      edited(old, "hunter2hunter2", "swordfish"),
      edited(old, '"front"', '"hunter2hunter2"'),
    ]) {
      const { before, after } = (await effects(old, now, { "a.yaml": user("a") })).a.diff!;
      assert.notEqual(before, after);
      assert.doesNotMatch(before + after, /hunter2|swordfish|aHVudGVy|c3dvcmRm/);
    }
  });

  test("an old failure of one component does not hide what happens to another", async () => {
    const failing = "\n    - {name: b, type: web, properties: {image: x, replicas: many}}\n";
    const application = user("a").trimEnd() + failing;
    const required = edited(web, '*"Always" | "Never"', '"Always" | "Never"');
    assert.match((await verdicts(web, required, application)).a, /^breaks missing-property/);
  });
});
