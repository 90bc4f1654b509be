import assert from "node:assert/strict";
import { sampleProperties } from "../../../server/src/vela/sample";
import { engine } from "../../support/engine";

const workload = { kind: "Deployment", spec: { containers: [{ name: "web" }] } };

function sample(template: string, kind: "component" | "trait" | "step" = "component") {
  const context = { name: "web", ...(kind === "trait" ? { output: workload } : {}) };
  return engine.run((cue) =>
    sampleProperties(cue, { template, set: kind === "step" ? "workflow" : "template", context }),
  );
}

/** Checks the sample for a component that has just this `parameter`. */
async function checkParameter(body: string, expected: object) {
  const imports = ["list", "math", "strings", "struct", "time"].filter((name) => body.includes(`${name}.`));
  const template = `${imports.map((name) => `import "${name}"\n`).join("")}output: kind: "X"\nparameter: {${body}}`;
  assert.deepEqual(await sample(template), expected);
}

suite("sample properties", () => {
  test("only what is required and has no default", () =>
    checkParameter(
      `a: int, b?: int, c: *1 | int, d!: bool, e: "fixed", f: {g: *1 | int}, h: *[] | [...int]`,
      { a: 1, d: true },
    ));

  test("values follow the field's name and type", () =>
    checkParameter(
      "image: string, port: int, cpu: string, limits: cpu: number, apiVersion: string, containerName: string",
      {
        image: "nginx:1.27",
        port: 80,
        cpu: "500m",
        limits: { cpu: 0.5 },
        apiVersion: "v1",
        containerName: "web",
      },
    ));

  test("a map gets the keys that the template looks up", async () => {
    const output =
      'output: {kind: "X", a: parameter.per[context.name], b: parameter.tags["a-b"], c: parameter.more.z}';
    const parameter = "parameter: {per: [string]: int, tags: [string]: bool, more?: [string]: int}";
    assert.deepEqual(await sample(`${output}\n${parameter}`), {
      per: { key: 1, web: 1 },
      tags: { key: true, "a-b": true },
      more: { key: 1, z: 1 },
    });
  });

  test("but a struct that is merely open gets none", async () =>
    assert.deepEqual(await sample('output: {kind: "X", a: parameter.sise}\nparameter: {size: int, ...}'), {
      size: 1,
    }));

  test("a list or map gets one entry that shows something", () =>
    checkParameter("hosts: [...string], labels: [string]: string, rules: [...{path?: string, n?: int}]", {
      hosts: ["example.com"],
      labels: { key: "value" },
      rules: [{ path: "/" }],
    }));

  test("enums and bounds", () =>
    checkParameter(
      `protocol: "UDP" | "TCP", a: null | "x", port: int & >1024, b: float, c: >0.1 & <0.2, d: math.MultipleOf(8) & >20`,
      {
        protocol: "TCP",
        a: "x",
        port: 1025,
        b: 0.5,
        c: (0.1 + 0.2) / 2,
        d: 24,
      },
    ));

  test("validators", () =>
    checkParameter(
      `
      a: strings.MaxRunes(3)
      b: time.Duration
      c: [...int] & list.MinItems(2) & list.UniqueItems()
      d: struct.MinFields(2) & {[string]: int}`,
      { a: "exa", b: "30s", c: [1, 2], d: { key: 1, key2: 1 } },
    ));

  test("a regular expression, the same each time", async () => {
    const template = `parameter: id: =~"^[A-Z]{2}-\\\\d+$"`;
    const { id } = await sample(template);
    assert.match(String(id), /^[A-Z]{2}-\d+$/);
    assert.deepEqual(await sample(template), { id });
  });

  test("fields that a choice brings forth", () =>
    checkParameter(
      `
      disks: [...{type: "pvc" | "tmp", if type == "pvc" {claim: string}}]
      tls: bool
      if parameter.tls {secret: string}`,
      { disks: [{ type: "pvc", claim: "example" }], tls: true, secret: "example" },
    ));

  test("a field that others decide is left to them", () =>
    checkParameter(`url: "http://\\(host)", host: string`, { host: "example.com" }));

  test("an alternative is told apart from the others", () =>
    checkParameter(`a: {type: "x", n: int} | {type: "y", n: int}, b: close({x?: int}) | close({y?: int})`, {
      a: { type: "x", n: 1 },
      b: { x: 1 },
    }));

  test("an alternative gets all its required fields", () =>
    checkParameter("a: close({m!: int, n!: int}) | close({p: int})", { a: { m: 1, n: 1 } }));

  test("and those that a choice inside it brings forth", () =>
    checkParameter("a: {x: bool, if x {m: int}} | {y: bool, if y {n: int}}", {
      a: { x: true, m: 1 },
    }));

  test("recursion ends", () =>
    checkParameter("#Tree: {n: int, children: [...#Tree]}, tree: #Tree", { tree: { n: 1 } }));

  test("an optional field that is read without a guard", async () =>
    assert.deepEqual(
      await sample(`output: {kind: "X", n: parameter.b.n}\nparameter: {a?: int, b?: {m?: int, n?: int}}`),
      { b: { m: 1, n: 1 } },
    ));

  test("an optional field that `errs` asks for", async () =>
    assert.deepEqual(
      await sample(
        `output: kind: "X"\nerrs: [if parameter.b == _|_ {"give b"}]\nparameter: {a?: int, b?: int}`,
      ),
      { b: 1 },
    ));

  test("properties that are the object itself", async () =>
    assert.equal((await sample("output: parameter\nparameter: {}")).kind, "ConfigMap"));

  test("a trait that would do nothing gets the first fields that do something", async () =>
    assert.deepEqual(
      await sample(
        `
        patch: {for key, value in parameter if key != "unused" {(key): value}}
        parameter: {unused?: int, kind?: "Job", a?: int, b?: int, c?: int}`,
        "trait",
      ),
      { a: 1, b: 1 },
    ));

  test("so does a step", async () =>
    assert.deepEqual(
      await sample(
        `
        import "vela/builtin"
        if parameter.text != _|_ {say: builtin.#Message & {$params: message: parameter.text}}
        parameter: {unused?: int, text?: string}`,
        "step",
      ),
      { text: "Hello from KubeVela" },
    ));

  test("a broken template has an empty sample", async () =>
    assert.deepEqual(await sample("parameter: {a: "), {}));
});
