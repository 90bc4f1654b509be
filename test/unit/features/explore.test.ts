import assert from "node:assert/strict";
import { runCase } from "../../../server/src/features/cases/run";
import { explore, summaryOf } from "../../../server/src/features/explore";
import type { Definition } from "../../../server/src/vela/model";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";

/** A component that renders a Pod, whose one container has these further fields. */
function pod(fields: string, parameter: string, options = {}) {
  const output = `output: {apiVersion: "v1", kind: "Pod", spec: containers: [{name: "a", image: "a"\n${fields}\n}]}`;
  return definition("component", "pod", `${output}\nparameter: {${parameter}}`, options);
}

function importsFor(code: string) {
  return ["encoding/base64", "encoding/json", "list", "net", "struct", "time"]
    .filter((path) => code.includes(`${path.replace("encoding/", "")}.`))
    .map((path) => `import "${path}"`)
    .join("\n");
}

async function explored(text: string, seed?: number) {
  const { core, item } = projectOf({ "pod.cue": text });
  const { value, problems } = await explore(core, item as Definition, seed);
  const found = problems.map(({ code, example, location: { span } }) => ({
    code,
    at: text.slice(span.start, span.end),
    example,
  }));
  return { ...value!, problems, found, examples: found.map(({ code, example }) => [code, example]) };
}

suite("explore", () => {
  test("does not say that there are no failures when nothing renders", async () => {
    const exploration = await explored(
      pod('workingDir: parameter.per["in-\\(context.cluster)"]', "per: [string]: string"),
    );
    assert.equal(summaryOf("pod", exploration), "pod was not explored. None of its inputs renders.");
  });

  test("does not take a misspelt property beside & for a check of parameter", async () => {
    const { found } = await explored(pod("workingDir: parameter.dri & string", 'dir: *"/" | string'));
    assert.deepEqual(found, [{ code: "evaluation-error", at: "dri", example: {} }]);
  });

  test("reports a property that is missing once, wherever it is read", async () => {
    const fields = 'workingDir: parameter.dri, terminationMessagePath: "\\(parameter.dri)"';
    assert.equal((await explored(pod(fields, 'dir: *"/" | string'))).found.length, 1);
    const apart = "env: [{let p = parameter.a, name: p.name}, {let p = parameter.b, name: p.name}]";
    assert.equal((await explored(pod(apart, "a: {x: 1}, b: {x: 2}"))).found.length, 2);
  });

  for (const [lookup, parameter] of [
    ["parameter.per[context.cluster]", "per: [string]: string"],
    ["parameter.per.home", "per: [string]: string"],
    ["parameter.per[parameter.pick]", "per: [string]: string, pick: string"],
    ["parameter.per[parameter.pick]", 'per: [string]: string, pick: *"dev" | "prod"'],
    ['{dev: "/d", prod: "/p"}[parameter.pick]', "pick: string"],
    [
      '{eu: {test: "/t", dev: "/d"}, us: dev: "/e"}[parameter.area][parameter.pick]',
      "area: string, pick: string",
    ],
    ['"\\(base64.Decode(null, parameter.text))"', "text: string"],
    ["net.SplitHostPort(parameter.peer)[0]", "peer: string"],
    ["parameter.at", 'at: time.Format("15:04")'],
    ["parameter.days[0].at", "days: [{at: time.Time}]"],
    ["parameter.text", "text: string & json.Valid"],
    ['"\\(parameter.high)"', "low: int, high: int & >low"],
    ['[for name, _ in parameter.flags {name}, "/"][0]', 'flags: close({[=~"^[A-Z_]+$"]: string})'],
  ])
    test(`gets past ${lookup} with ${parameter}`, async () => {
      const code = `workingDir: ${lookup}, if parameter.half {args: ["\\(1 / parameter.by)"]}`;
      const imports = importsFor(code + parameter);
      const { found } = await explored(pod(code, `${parameter}, half: bool, by: int`, { imports }));
      assert.deepEqual(
        found.map(({ example }) => example?.by),
        [0],
      );
    });

  for (const parameter of [
    'tier: "gold" | "silver" | error("gold or silver")',
    "labels: {[string]: string} & struct.MinFields(1)",
    "tls: {on: bool, secret?: string} & matchIf({on: true, ...}, {secret!: string, ...}, _)",
    'area: *"eu" | string, _ok: list.Contains(["eu", "us"], area) & true',
  ])
    test(`blames no one for what ${parameter} refuses`, async () => {
      const { found } = await explored(pod("", parameter, { imports: importsFor(parameter) }));
      assert.deepEqual(found, []);
    });

  test("reports an assertion that parameter does not make, and a fault within parameter", async () => {
    const sum = pod("_total: (parameter.a + 1) & 100", "a: *99 | int");
    assert.deepEqual((await explored(sum)).examples, [["evaluation-error", { a: 7 }]]);
    const first = pod("workingDir: parameter.first", 'dirs: [...string], first: "\\(dirs[0])"');
    assert.deepEqual((await explored(first)).examples, [["evaluation-error", { dirs: [] }]]);
  });

  for (const map of ["[Name=string]: {name: Name}", '[Name= =~"^q-"]: {spec: name: Name}'])
    test(`fills the map ${map}`, async () => {
      const { found, reached } = await explored(
        pod("args: [for key, _ in parameter.queues {key}]", `queues: ${map}`),
      );
      assert.deepEqual([found, reached], [[], 1]);
    });

  test("moves a patch that only bounds a field to a stand-in that has it", async () => {
    const trait = (spec: string) => definition("trait", "pod", `patch: spec: ${spec}`);
    assert.deepEqual((await explored(trait("replicas: >=1"))).found, []);
    assert.deepEqual((await explored(trait("paused: bool"))).examples, [["evaluation-error", {}]]);
  });

  test("holds a patch of spec to a Deployment's fields only if the trait names that kind", async () => {
    const codes = async (patch: string, workloads: string) => {
      const attributes = `appliesToWorkloads: [${workloads}]`;
      const { found } = await explored(definition("trait", "pod", `patch: ${patch}`, { attributes }));
      return found.map(({ code }) => code);
    };
    for (const workloads of ["", '"*"', '"kustomize"'])
      assert.deepEqual(await codes("spec: patches: []", workloads), []);
    assert.deepEqual(await codes("spec: patches: []", '"deployments.apps"'), ["unknown-kubernetes-field"]);
    assert.deepEqual(await codes("spec: template: spec: patches: []", ""), ["unknown-kubernetes-field"]);
  });

  test("renders a manifest that is given as text", async () => {
    const template = "output: json.Unmarshal(parameter.text)\nparameter: text: string";
    const { found, note } = await explored(
      definition("component", "pod", template, { imports: importsFor(template) }),
    );
    assert.deepEqual([found, note], [[], undefined]);
  });

  test("does not blame a template for the fields of a made-up document", async () => {
    for (const fields of [
      "workingDir: json.Unmarshal(parameter.text).dir",
      "#C: {dir: string}, _c: #C & json.Unmarshal(parameter.text), workingDir: _c.dir",
    ]) {
      const { problems } = await explored(
        pod(fields, "text: string & json.Valid", { imports: importsFor(fields) }),
      );
      assert.deepEqual(
        problems.filter(({ severity }) => severity === "error"),
        [],
      );
    }
  });

  test("keeps in an example the keys that the template cannot do without", async () => {
    const code = 'workingDir: parameter.per[context.cluster], args: [{small: "1"}[parameter.size]]';
    const { examples } = await explored(pod(code, 'per: [string]: string, size: *"small" | "huge"'));
    assert.deepEqual(
      examples.map(([, { size, per }]: never) => [size, Object.keys(per)]),
      [["huge", ["local"]]],
    );
  });

  test("blames two constants that clash within parameter", async () => {
    const parameter = 'tls: *false | bool, _scheme: "http", if tls {_scheme: "https"}';
    const { examples } = await explored(pod("tty: parameter.tls", parameter));
    assert.deepEqual(examples, [["evaluation-error", { tls: true }]]);
  });

  test("blames a struct that lacks a key which parameter offers", async () => {
    const { found } = await explored(
      pod("workingDir: parameter.per[parameter.pick]", 'per: {dev: string}, pick: "dev" | "prod"'),
    );
    assert.deepEqual(
      found.map(({ example }) => example?.pick),
      ["prod"],
    );
  });

  test("gives a failing status block's case only what the block reads", async () => {
    const attributes = 'status: customStatus: "message: context.output.status.podIP"';
    const { cases } = await explored(pod("", "", { attributes }));
    assert.deepEqual(
      [...cases.values()].map(({ live }) => live),
      [{ output: { status: {} } }],
    );
  });

  test("reaches each branch of a sound template, and reports nothing", async () => {
    const { found, branches, reached } = await explored(
      pod(
        `if parameter.folder != _|_ {workingDir: parameter.folder}
        if parameter.mode == "safe" {imagePullPolicy: "Always"}
        if parameter.size > 40 && len(parameter.args) > 1 {tty: true}
        if context.namespace == "prod" {stdin: true}
        args: [for each in parameter.args {each}]`,
        `folder?: string, mode: *"fast" | "safe", size: *1 | int, args: [...string]`,
      ),
    );
    assert.deepEqual([found, branches, reached], [[], 5, 5]);
  });

  test("reports an unguarded read once, with the fewest properties", async () => {
    const { found, cases } = await explored(
      pod(
        `if parameter.tty != _|_ {tty: parameter.tty}
        if parameter.probe != _|_ {workingDir: parameter.probe.path}`,
        `tty?: bool, probe?: {path?: string, port?: int}`,
      ),
    );
    assert.deepEqual(found, [{ code: "unguarded-optional", at: "path", example: { probe: {} } }]);
    assert.deepEqual([...cases.values()], [{ name: "without path", properties: { probe: {} } }]);
  });

  test("finds the enum value that conflicts, and the list that is too short", async () => {
    const conflict = pod(`tty: false, if parameter.mode == "c" {tty: true}`, `mode: *"a" | "b" | "c"`);
    assert.deepEqual((await explored(conflict)).examples, [["evaluation-error", { mode: "c" }]]);
    const short = pod(`workingDir: parameter.folders[0]`, `folders: [...string]`);
    assert.deepEqual((await explored(short)).examples, [["evaluation-error", { folders: [] }]]);
  });

  test("reports an unguarded read in the arguments of a call that does not run", async () => {
    const reading = (field: string) =>
      pod(
        `_map: kube.#Get & {$params: resource: {apiVersion: "v1", kind: "ConfigMap", ${field}}}`,
        "map?: string",
        { imports: `import "vela/kube"` },
      );
    assert.deepEqual((await explored(reading("metadata: name: parameter.map"))).found, [
      { code: "unguarded-optional", at: "map", example: {} },
    ]);
    const guarded = reading("metadata: name: *parameter.map | context.name");
    assert.deepEqual((await explored(guarded)).found, []);
  });

  test("reports what Kubernetes refuses at a bound or an enum value", async () => {
    const policy = pod(`imagePullPolicy: parameter.pull`, `pull: *"Always" | "Sometimes"`);
    assert.deepEqual((await explored(policy)).examples, [["refused-object", { pull: "Sometimes" }]]);
    const port = pod(`ports: [{containerPort: parameter.port}]`, `port: *80 | int & >=1 & <=70000`);
    assert.deepEqual((await explored(port)).examples, [["refused-object", { port: 70000 }]]);
  });

  test("does not blame the template for a made-up string", async () => {
    const text = pod(
      `resources: limits: cpu: parameter.cpu, imagePullPolicy: parameter.pull, args: [strconv.Quote("\\(strconv.Atoi(parameter.count))")]`,
      `cpu: string, pull: string, count: *"1" | string`,
      { imports: `import "strconv"` },
    );
    assert.deepEqual((await explored(text)).found, []);
  });

  test("nor for a field that does not go with a made-up one", async () => {
    const profile = 'securityContext: seccompProfile: {type: parameter.type, localhostProfile: "a.json"}';
    assert.deepEqual((await explored(pod(profile, 'type: *"Localhost" | string'))).found, []);
    const chosen = await explored(pod(profile, 'type: *"Localhost" | "Unconfined"'));
    assert.deepEqual(chosen.examples, [["refused-object", { type: "Unconfined" }]]);
  });

  test("nor for a made-up string that is no percentage", async () => {
    const patch =
      'patch: spec: strategy: rollingUpdate: maxSurge: parameter.surge\nparameter: surge: *"25%" | string';
    assert.deepEqual((await explored(definition("trait", "pod", patch))).found, []);
  });

  test("runs the status blocks in each state", async () => {
    const attributes = `status: customStatus: "message: context.output.status.containerStatuses[0].name"`;
    const { problems } = await explored(pod("", "", { attributes }));
    assert.equal(problems.length, 1);
    assert.match(problems[0].message, /status.*without any properties/s);
  });

  test("reports the outermost branch that nothing reaches", async () => {
    const { found } = await explored(
      pod(`if parameter.mode == "c" {if parameter.mode != "d" {tty: true}}`, `mode: *"a" | "b"`),
    );
    assert.deepEqual(found, [
      { code: "unreached-branch", at: `if parameter.mode == "c"`, example: undefined },
    ]);
  });

  test("sees the branches inside a call's argument and an indexed list", async () => {
    const { branches, reached } = await explored(
      pod(
        `args: [json.Marshal({a: 1, if parameter.on {b: 2}}), [if parameter.on {"x"}, "y"][0]]`,
        `on: *false | bool`,
        { imports: `import "encoding/json"` },
      ),
    );
    assert.deepEqual([branches, reached], [2, 2]);
  });

  test("gives the same for the same seed", async () => {
    const text = pod(`if parameter.a + parameter.b > 9 {tty: parameter.c}`, `a: int, b: int, c?: bool`);
    const [first, second] = [await explored(text, 5), await explored(text, 5)];
    assert.deepEqual([first.inputs, first.problems], [second.inputs, second.problems]);
  });

  test("an input that runs away is a failure, beside the others", async function () {
    this.timeout(60_000);
    const { examples } = await explored(
      pod(
        `args: [for i in list.Range(0, parameter.count, 1) {"a"}], workingDir: parameter.folder`,
        `count: *1 | int & <=2147483647, folder?: string`,
        { imports: `import "list"` },
      ),
    );
    assert.deepEqual(
      examples.map(([code]) => code),
      ["evaluation-stopped", "unguarded-optional"],
    );
  });

  test("the case of a failure shows it again", async () => {
    const attributes = `status: customStatus: "message: context.output.status.containerStatuses[0].name"`;
    const texts = [
      pod("", "", { attributes }),
      definition(
        "trait",
        "pod",
        `patch: metadata: labels: first: context.output.spec.template.spec.containers[0].env[0].name`,
      ),
    ];
    for (const text of texts) {
      const [[found, draft]] = (await explored(text)).cases;
      const cases = JSON.stringify({ version: 1, definition: "pod", cases: [draft] });
      const { core, file } = projectOf({ "pod.cue": text, "pod.cases.yaml": cases });
      const [
        {
          cases: [testCase],
        },
      ] = file.suites!;
      const { problems } = await runCase(core, file.suites![0], testCase, {});
      assert.deepEqual(
        problems.map(({ code }) => code),
        [found.code],
      );
    }
  });

  const planted: Record<string, [fields: string, parameter: string, example: object]> = {
    "a table that lacks an enum value": [
      `_dirs: {a: "/a"}, workingDir: _dirs[parameter.size]`,
      `size: *"a" | "b"`,
      { size: "b" },
    ],
    "two branches that set one field": [
      `if parameter.a {securityContext: runAsUser: 1}, if parameter.b != _|_ {securityContext: runAsUser: parameter.b}`,
      `a: *false | bool, b?: int & >=1`,
      { a: true, b: 7 },
    ],
    "a text without the separator that it is split at": [
      `workingDir: strings.Split(parameter.image, ":")[1]`,
      `image: string`,
      { image: "example" },
    ],
    "a fault behind a prefix": [
      `tty: false, if strings.HasPrefix(parameter.image, "b.io/") {tty: true}`,
      `image: string`,
      { image: "b.io/a" },
    ],
  };
  for (const [title, [fields, parameter, example]] of Object.entries(planted)) {
    test(`finds ${title}`, async () => {
      const imports = fields.includes("strings.") ? `import "strings"` : "";
      const { examples } = await explored(pod(fields, parameter, { imports }));
      assert.deepEqual(examples, [["evaluation-error", example]]);
    });
  }
});
