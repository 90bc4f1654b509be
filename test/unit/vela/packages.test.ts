import assert from "node:assert/strict";
import { findAction, type PackageSet, packagesFor, packageSources } from "../../../server/src/vela/packages";
import { runCalls } from "../../../server/src/vela/packages/calls";
import { engine } from "../../support/engine";

/** Runs the calls in `body`, which may use any package of the set. */
function run(set: PackageSet, body: string) {
  const packages = packageSources(set);
  const imports = Object.keys(packages).filter((path) => body.includes(`${path.slice("vela/".length)}.#`));
  const text = `${imports.map((path) => `import "${path}"\n`).join("")}${body}`;
  return engine.run(async (cue) => {
    const compiled = await cue("compile", { name: "template", text, packages: packagesFor(set, text) });
    const { value, calls, failure } = await runCalls(cue, compiled.value!, set);
    const { errors } = await cue("validate", { value });
    const result = JSON.parse((await cue("marshalPartly", { value })).json)?.result;
    return { result, calls, failure, errors: errors.map((error) => error.message) };
  });
}

async function checkResult(set: PackageSet, body: string, expected: unknown) {
  const { result, failure, errors } = await run(set, body);
  assert.deepEqual({ result, failure, errors }, { result: expected, failure: undefined, errors: [] });
}

async function checkFailure(set: PackageSet, body: string, expected: RegExp) {
  assert.match((await run(set, body)).failure?.message ?? "", expected);
}

async function checkCalls(set: PackageSet, body: string, expected: unknown[]) {
  const { calls, failure } = await run(set, body);
  assert.equal(failure, undefined);
  assert.deepEqual(
    calls.map((call) => [call.path, call.action?.name, call.ran, call.arguments]),
    expected,
  );
}

suite("vela packages", () => {
  for (const set of ["template", "application-policy", "workflow"] as const) {
    test(`each member of the ${set} set is documented and can be used`, async () => {
      for (const [path, source] of Object.entries(packageSources(set))) {
        if (path === "vela/terraform") continue;
        assert.doesNotMatch(source, /(?<!^\/\/.*\n)^#\w+:/m);
        const members = [...source.matchAll(/^(#\w+):/gm)].map(([, name]) => name);
        const body = members.map((name) => `${name}: ${path.slice("vela/".length)}.${name}`).join("\n");
        assert.deepEqual((await run(set, body)).errors, [], path);
      }
    });
  }

  test("vela/terraform does not compile, as in KubeVela", async () =>
    assert.match((await run("workflow", "a: terraform.#GetConnectionStatus")).errors.join(), /#Component/));

  test("one import path means different things to templates and steps", () => {
    assert.equal(findAction("template", "kube", "get")?.name, "kube.#Get");
    assert.equal(findAction("workflow", "kube", "get"), undefined);
    assert.equal(findAction("application-policy", "helm", "render"), undefined);
  });

  test("`$params` is closed", async () =>
    assert.deepEqual((await run("workflow", `a: builtin.#Fail & {$params: mesage: "x"}`)).errors, [
      "field not allowed",
    ]));
});

suite("pure calls", () => {
  test("base64 goes both ways, and a call sees the result before it", () =>
    checkResult(
      "template",
      `
      a: base64.#Encode & {$params: "héllo"}
      b: base64.#Decode & {$params: a.$returns}
      result: [a.$returns, b.$returns]`,
      ["aMOpbGxv", "héllo"],
    ));

  test("unpadded base64 fails", () =>
    checkFailure("template", `a: base64.#Decode & {$params: "aGk"}`, /not padded base64/));

  test("a call does not see a result after it", () =>
    checkFailure(
      "template",
      `
      b: base64.#Decode & {$params: a.$returns}
      a: base64.#Encode & {$params: "x"}`,
      /base64.#Decode.*no value yet/,
    ));

  test("a call that a result brings forth runs too", () =>
    checkResult(
      "template",
      `
      a: base64.#Encode & {$params: "x"}
      more: {if a.$returns != _|_ {b: base64.#Encode & {$params: a.$returns}}}
      result: more.b.$returns`,
      "ZUE9PQ==",
    ));

  test("StrategyUnify heeds patch keys", () =>
    checkResult(
      "template",
      `
      a: cue.#StrategyUnify & {$params: {
        value: list: [{n: "a"}, {n: "b"}]
        patch: {
          // +patchKey=n
          list: [{n: "b", x: 1}]
        }
      }}
      result: a.$returns.list`,
      [{ n: "a" }, { n: "b", x: 1 }],
    ));

  test("dates follow Go's layouts", () =>
    checkResult(
      "workflow",
      `
      a: time.#DateToTimestamp & {$params: date: "2021-11-07T03:47:51+02:00"}
      b: time.#TimestampToDate & {$params: {timestamp: a.$returns.timestamp, layout: "Mon, 2 Jan 06 3:04PM"}}
      c: op.#DateToTimestamp & {date: "02/01/1970", layout: "02/01/2006"}
      d: op.#TimestampToDate & {timestamp: c.timestamp}
      result: [a.$returns.timestamp, b.$returns.date, d.date]`,
      [1636249671, "Sun, 7 Nov 21 1:47AM", "1970-01-02T00:00:00Z"],
    ));

  test("a date in another layout fails", () =>
    checkFailure("workflow", `a: op.#DateToTimestamp & {date: "today"}`, /"today" is no date/));

  test("bytes become text", () =>
    checkResult(
      "workflow",
      `
      a: util.#ConvertString & {$params: bt: 'a'}
      b: op.#ConvertString & {bt: 'b'}
      result: a.$returns.str + b.str`,
      "ab",
    ));

  test("PatchK8sObject gives the object, or hands back its failure", () =>
    checkResult(
      "workflow",
      `
      a: util.#PatchK8sObject & {$params: {value: x: 1, patch: y: 2}}
      b: op.#PatchK8sObject & {value: x: 1, patch: x: 2}
      result: [a.$returns.result, b.err =~ "conflicting"]`,
      [{ x: 1, y: 2 }, true],
    ));
});

suite("other calls", () => {
  test("are listed unrun, as is a pure call that awaits one", () =>
    checkCalls(
      "workflow",
      `
      read: kube.#Read & {$params: value: kind: "Secret"}
      text: util.#ConvertString & {$params: bt: read.$returns.value.data}
      now: util.#ConvertString & {$params: bt: 'a'}`,
      [
        ["read", "kube.#Read", false, { cluster: "", value: { kind: "Secret" } }],
        ["text", "util.#ConvertString", false, { bt: "<unknown>" }],
        ["now", "util.#ConvertString", true, { bt: "YQ==" }],
      ],
    ));

  test("a flat call's outputs are no arguments, and a container is no call", () =>
    checkCalls("workflow", `all: op.#Steps & {post: op.#HTTPPost & {url: "u"}}`, [
      ["all.post", "op.#HTTPDo", false, { method: "POST", url: "u" }],
    ]));

  test("a composite is one call", () =>
    checkCalls("workflow", `rest: op.#ApplyRemaining & {exceptions: ["db"]}`, [
      ["rest", "op.#ApplyRemaining", false, { exceptions: ["db"] }],
    ]));

  test("an unknown provider or function fails", async () => {
    await checkFailure("template", `a: {#provider: "op", #do: "apply"}`, /no provider "op"/);
    await checkFailure(
      "workflow",
      `a: multicluster.#GetPlacementsFromTmulticlusterologyPolicies`,
      /has no function/,
    );
  });
});
