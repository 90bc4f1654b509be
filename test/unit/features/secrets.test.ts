import assert from "node:assert/strict";
import type { Json } from "../../../server/src/base/json";
import { hiddenMark, hideSecrets } from "../../../server/src/features/hide-secrets";
import { stepOutputs } from "../../../server/src/features/step-outputs";

const secret = {
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "keys" },
  data: { door: btoa("swordfish") },
};
const shown = (value: Json, related?: Json) => JSON.stringify(hideSecrets(value, related).value);

suite("hiding secrets", () => {
  const places: Record<string, Json> = {
    "a Secret": secret,
    "a last-applied annotation": {
      metadata: {
        annotations: { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(secret) },
      },
    },
    "a component's objects": { properties: { objects: [secret] } },
    "the storage trait": {
      properties: { secret: [{ name: "keys", data: secret.data }, { stringData: { a: "swordfish" } }] },
    },
    "an environment variable": { env: [{ name: "DB_PASSWORD", value: "swordfish" }] },
    "a property": { properties: { apiKey: "swordfish" } },
    "a URL": { dsn: "postgres://shop:swordfish@db/shop" },
    "a manifest as text": { manifest: "kind: Secret\nstringData: {door: swordfish}" },
    "a workflow's context": { kind: "ConfigMap", data: { vars: 'word: "swordfish"' } },
    "a file's text": { data: { "app.yaml": "db:\n  password: swordfish\n  port: 1\n" } },
    "a block in a file": { text: "password: |\n  first\n\n  swordfish\nport: 1" },
    "a list in a file": { text: "tokens:\r\n- first\r\n- swordfish\r\n" },
    "a properties file": { text: "db.password = a swordfish" },
    "broken JSON": { text: '{"user": "a", "apiKey":"swordfish"' },
    "a query": { url: "https://db/?user=a&token=swordfish" },
    "an argument": { args: ["--password=swordfish"] },
    "the next argument": { args: ["--password", "swordfish"] },
    "a command line": { command: "run --verbose --api-key swordfish" },
    "a list": { passwords: ["swordfish"], apiKeys: ["c3dvcmRmaXNo"] },
    "a map of passwords": { passwords: { ann: "swordfish" } },
    "a copy from a file": { text: 'password: "swordfish"', word: "swordfish" },
    "a copy elsewhere": { secret, args: ["--word=swordfish"] },
  };
  for (const [place, value] of Object.entries(places))
    test(`in ${place}`, () => assert.doesNotMatch(shown(value), /swordfish|c3dvcmRmaXNo/));

  test("in a property that a rendered Secret has", () => {
    assert.match(
      shown({ word: "swordfish", image: "shop" }, [secret]),
      /^{"word":"\(hidden \w+\)","image":"shop"}$/,
    );
  });

  test("keeps the rest of a file", () =>
    assert.equal(
      hideSecrets("db:\n- password: a\n  port: 1\n").value,
      `db:\n- password: ${hiddenMark("a")}\n  port: 1\n`,
    ));

  test("gets through long texts that nearly match", () => {
    for (const piece of ["a", "-", "--a ", "a:", " ", "a token: ", "token:\n", "\n"]) {
      const text = `x${piece.repeat(100_000)}`;
      assert.ok(hideSecrets(text).value === text, piece);
    }
  });

  test("leaves names, references and templates", () => {
    const value = {
      secretName: "keys",
      secret: "keys",
      imagePullSecrets: ["registry"],
      maxTokens: 100,
      args: ["--token-file=/run/token", "--password=$(DB_PASSWORD)", "--use-token", "--verbose"],
      file: "secretName: keys\nuseToken: true\nmaxTokens: 100\npassword:\nport: 1",
      message: "cannot fetch the token: timeout",
      automountServiceAccountToken: true,
      env: [{ name: "DB_PASSWORD", valueFrom: { secretKeyRef: { name: "keys", key: "door" } } }],
      objects: [{ kind: "ConfigMap", data: { text: '{ "a": 1 }', url: "http://db:5432/a@b" } }],
      cue: { template: 'output: kind: "Secret"' },
    };
    assert.deepEqual(hideSecrets(value), { value, hasSecrets: false });
  });

  test("still lets a diff tell a change", () => {
    assert.equal(shown({ token: "a" }), shown({ token: "a" }));
    assert.notEqual(shown({ token: "a" }), shown({ token: "b" }));
  });
});

suite("step outputs", () => {
  const steps = [
    { name: "read", outputs: [{ name: "login", valueFrom: "output.value.data" }] },
    {
      name: "group",
      subSteps: [
        {
          name: "serve",
          outputs: [
            { name: "ip", valueFrom: "output.status.ip" },
            { name: "late", valueFrom: "x" },
          ],
        },
      ],
    },
  ];
  const vars =
    'login: {"the-word": "swordfish", more: ["""\n\tswordfish\n\t""", \'swordfish\'], port: 5432}\nip: "10.0.0.1"\n';
  const show = (options, text = vars) => stepOutputs(text, { workflow: { steps } }, options).text;

  test("hides the strings that could come from a Secret, until asked", () => {
    assert.doesNotMatch(show({}), /swordfish/);
    assert.match(show({}), /"the-word": "\(hidden \w+\)".*port: 5432/);
    assert.match(show({ reveal: true }), /"the-word": "swordfish"/);
    assert.doesNotMatch(show({}, 'login: "swordfish'), /swordfish/);
  });

  test("shows a Service's address, and nothing else of a spec", () => {
    const shown = (valueFrom: string) =>
      stepOutputs('at: "10.0.0.1"', { components: [{ outputs: [{ name: "at", valueFrom }] }] }, {}).text;
    assert.match(shown("outputs.service.spec.clusterIP"), /10\.0\.0\.1/);
    assert.doesNotMatch(shown("outputs.service.spec.address"), /10\.0\.0\.1/);
  });

  test("narrows to a step or a group", () => {
    const expected =
      '// From serve: output.status.ip\nip: "10.0.0.1"\n\n// late, from serve, has no value yet.\n';
    assert.deepEqual([show({ step: "serve" }), show({ step: "group" })], [expected, expected]);
  });
});
