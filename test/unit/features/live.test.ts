import assert from "node:assert/strict";
import { LiveSource } from "../../../server/src/features/live";
import type { Annotations } from "../../../server/src/features/live/annotations";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";

/** Hints are written «so», and what is dimmed ⟦so⟧. */
const unmarked = (text: string) => text.replace(/«[^»]*»|[⟦⟧]/g, "");

function marked(text: string, { hints, skipped }: Annotations) {
  const marks = [
    ...hints.map(({ span, label }) => ({ at: span.end, mark: `«${label.slice(2)}»` })),
    ...skipped.flatMap(({ start, end }) => [
      { at: start, mark: "⟦" },
      { at: end, mark: "⟧" },
    ]),
  ];
  for (const { at, mark } of marks.sort((a, b) => b.at - a.at))
    text = text.slice(0, at) + mark + text.slice(at);
  return text;
}

async function check(expected: string, name = "a.cue", live = new LiveSource()) {
  const { core, file } = projectOf({ [name]: unmarked(expected) });
  assert.equal(marked(file.source.text, await live.annotations(core, file)), expected);
}

async function lenses(text: string, name = "a.cue", live = new LiveSource()) {
  const { core, file } = projectOf({ [name]: text });
  return (await live.lenses(core, file)).map(
    ({ span, title }) => `${text.slice(span.start, span.end)}> ${title}`,
  );
}

const component = (body: string, status = "", imports = "") =>
  definition("component", "web", `output: {apiVersion: "apps/v1", kind: "Deployment"}\n${body}`, {
    attributes: `status: {\n${status}\n}`,
    imports,
  });

const yamlDefinition = `apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: web}
spec:
  status:
    healthPolicy: |
      isHealth: context.output.status.readyReplicas > 1«true»
  schematic:
    cue:
      template: |
        output: {apiVersion: "apps/v1", kind: "Deployment", spec: replicas: parameter.copies«2»}
        if parameter.copies > 5«false» {⟦
          output: spec: paused: true⟧
        }
        parameter: copies: *2 | int
`;

suite("inlay hints and dimmed branches", () => {
  test("references, interpolations and calls get hints; literals, structs and parameters none", () =>
    check(
      component(
        `let shout = strings.ToUpper(context.name)«"MY-COMPONENT"»
        output: spec: {
          replicas: parameter.copies«2»
          text: "é \\(shout)!"«"é MY-COMPONENT!"»
          args: ["a", context.appName«"my-app"»]
          whole: parameter.limits
          fixed: 1 + 2
        }
        parameter: {copies: *2 | int, twice: *(copies * 2) | int, limits: cpu: *1 | int}`,
        "",
        'import "strings"',
      ),
    ));

  test("a branch that is not taken is dimmed once, with all that is in it", () =>
    check(
      component(`output: spec: {
        if parameter.cpu != _|_«false» {⟦
          cpu: parameter.cpu
          if true {a: context.name}
        ⟧}
        if parameter.cpu == _|_«true» {b: context.name«"my-component"»}
        for x in [] {⟦c: x⟧}
        size: [if parameter.big«false» {⟦"large"⟧}, "small"][0]«"small"»
      }
      parameter: {cpu?: string, big: *false | bool}`),
    ));

  test("a loop's body shows its first values, and a branch taken in any round stays bright", () =>
    check(
      component(`output: spec: {
        for _, n in [1, 2, 3, 4] {"f\\(n)": n * 10«10, 20, 30, …»}
        for k, v in {a: 1, b: 2} for k, w in [5] {"g\\(v)": v + w«6, 7»}
        items: [for n in [1, 2] if n > 1«false, true» {name: "n\\(n)"«"n2"»}]
        names: [for n in [1, 2] {n + 1«2, 3»}]
      }`),
    ));

  test("a pattern shows the values of its uses, not its own defaults", () =>
    check(
      component(`_port: {
        number: *80 | int
        name: "p\\(number)"«"p443"»
        if number == 80«false» {⟦plain: true⟧}
      }
      output: spec: port: _port & {number: 443}`),
    ));

  test("what is out of sight is not dimmed", () =>
    check(
      component(`#Pick: {on: bool, if on {out: 1}}
      let hidden = {a: 1, if a == 1 {b: 2}}
      output: spec: {x: (#Pick & {on: true}).out«1», y: hidden.b«2»}`),
    ));

  test("a branch that waits for a cluster is not dimmed", () =>
    check(
      definition(
        "workflow-step",
        "look",
        `read: kube.#Read & {$params: value: {apiVersion: "v1", kind: "Pod", metadata: name: context.name«"my-app"»}}
        seen: {if read.$returns.value.status.phase == "Running" {running: true}}`,
        { imports: 'import "vela/kube"' },
      ),
    ));

  test("a trait sees the stand-in workload", () =>
    check(definition("trait", "tag", `patch: metadata: labels: kind: context.output.kind«"Deployment"»`)));

  test("a long value is cut short", () =>
    check(component(`_a: "${"x".repeat(60)}"\noutput: spec: a: _a«"${"x".repeat(40)}…»`)));

  test("status strings and structs show the ready state", () =>
    check(
      component(
        "output: spec: replicas: 3",
        `healthPolicy: {isHealth: context.output.status.readyReplicas == 3«true»}
        customStatus: """
          if !context.status.healthy«false» {⟦message: "no"⟧}
          message: "\\\\(context.output.status.readyReplicas) up"«"3 up"»
          """`,
      ),
    ));

  test("block scalars have them too", () => check(yamlDefinition, "a.yaml"));

  test("and so do block scalars with CRLF", () => check(yamlDefinition.replaceAll("\n", "\r\n"), "a.yaml"));

  test("through a syntax error they move with their text, and leave the changed line", async () => {
    const live = new LiveSource();
    const text = (middle: string) =>
      component(`a: context.name«"my-component"»\n${middle}\nif a == ""«false» {⟦c: 1⟧}`);
    await check(text(`b: context.appName«"my-app"»`), "a.cue", live);
    await check(text("b: context.appName + )\n\n"), "a.cue", live);
    await check(unmarked(text("b: 1 & 2")), "a.cue", live);
  });
});

suite("status lenses", () => {
  test("each block has its result in each state, or its error", async () => {
    const [failing] = await lenses(unmarked(yamlDefinition), "a.yaml");
    assert.match(failing, /^healthPolicy> ready: healthy · just created.*: fails \(.*does not exist\)/);
    const status = `details: {a: 1}
      healthPolicy: {isHealth: context.output.status.readyReplicas != _|_}
      customStatus: {message: "hi"}`;
    assert.deepEqual(await lenses(component("", status)), [
      "details> always: a=1",
      "healthPolicy> ready: healthy · otherwise: unhealthy",
      'customStatus> always: "hi"',
    ]);
  });

  test("a message stays one line of text", async () => {
    assert.deepEqual(await lenses(component("", String.raw`customStatus: {message: "$(bug)\nx"}`)), [
      'customStatus> always: "$\u200b(bug) x"',
    ]);
  });

  test("a broken file keeps the last result, marked", async () => {
    const live = new LiveSource();
    const text = (body: string) => component(body, 'customStatus: {message: "hi"}');
    assert.deepEqual(await lenses(text("a: )"), "a.cue", live), ["customStatus> No result yet"]);
    await lenses(text(""), "a.cue", live);
    assert.deepEqual(await lenses(`\n\n${text("a: )")}`, "a.cue", live), [
      'customStatus> (stale) always: "hi"',
    ]);
  });
});

suite("a hint on a default", () => {
  test("is left out where another declaration may overrule it", () =>
    check(component(`a: *context.name | string\na: "other"\nb: *context.namespace | string«"default"»`)));
});
