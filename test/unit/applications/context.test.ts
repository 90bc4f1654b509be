import assert from "node:assert/strict";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { placements } from "../../../server/src/features/placements";
import { Previews } from "../../../server/src/features/preview";
import { choicesOf } from "../../../server/src/features/preview-choices";
import { status } from "../../../server/src/features/status";
import { render } from "../../../server/src/features/render";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";
import { definitions } from "./support";

async function faultsOf(file: string, spec: string) {
  const project = projectOf({ ...definitions, "own.cue": file, "app.yaml": application(spec) });
  return (await diagnoseFile(project.core, project.file)).map(({ severity, code }) => `${severity} ${code}`);
}

const component = (value: string, rest = "") =>
  definition("component", "own", `output: {apiVersion: "v1", kind: "ConfigMap", data: a: ${value}}\n${rest}`);
const own = "\n  components: [{name: a, type: own}]";
const sentTo = (target: string) => `${own}\n  policies: [{name: t, type: topology, properties: {${target}}}]`;

suite("a template is judged in the controller's context", () => {
  const byCluster = component('{local: "1", east: "2"}[context.cluster]');

  test("which has a cluster", async () => {
    assert.deepEqual(await faultsOf(byCluster, own), []);
    assert.deepEqual(await faultsOf(byCluster, sentTo("clusters: [east]")), []);
    assert.deepEqual(await faultsOf(byCluster, sentTo("clusterLabelSelector: {a: b}")), []);
  });

  test("which a failing dry run says that it lacks", async () => {
    const { core, item } = projectOf({ "own.cue": byCluster, "app.yaml": application(own) });
    assert.match((await render(core, item)).problems[0].message, /A dry run has no context.cluster/);
  });

  test("so the previews show the placements instead", async () => {
    const files = { "own.cue": byCluster, "app.yaml": application(sentTo("clusters: [local, east]")) };
    const { core, file, item } = projectOf(files);
    const output = await new Previews(({ message }) => message).show(core, file, "output");
    assert.match(output.text, /^# vela dry-run fails/);
    assert.deepEqual(output.text.match(/ a: .*/g), [' a: "1"', ' a: "2"']);
    const states = await status(core, item);
    assert.deepEqual(states.problems, []);
    assert.deepEqual(
      (states.value.data as { placement: string }[]).map(({ placement }) => placement),
      ["local/default", "east/default"],
    );
  });

  test("but not if one of them fails, nor without the webhook's refusal", async () => {
    const outputOf = async (own: string, clusters: string) => {
      const { core, file } = projectOf({ "own.cue": own, "app.yaml": application(sentTo(clusters)) });
      return (await new Previews(({ message }) => message).show(core, file, "output")).text;
    };
    assert.match(await outputOf(byCluster, "clusters: [local, west]"), /^# Nothing can be shown/);
    assert.match(
      await outputOf(component('context.cluster & ("local" | "east")'), "clusters: [east]"),
      /^# KubeVela would refuse this[^]*webhook[^]*a: east/,
    );
  });

  test("nor for a mistake in a component that no step deploys", async () => {
    const spec = `
  components: [{name: a, type: own}, {name: b, type: own, properties: {size: x}}]
  workflow: {steps: [{name: s, type: apply-component, properties: {component: a}}]}`;
    const { core, item } = projectOf({
      "own.cue": component("context.namespace", "parameter: size?: int"),
      "app.yaml": application(spec),
    });
    assert.equal((await status(core, item)).value.partial, true);
  });

  test("and its traits are stepped through in a placement", async () => {
    const { core, item } = projectOf({ "own.cue": byCluster, "app.yaml": application(own) });
    assert.equal((await choicesOf(core, item)).components[0].variants[0].placement, "local/default");
    const plain = projectOf({ "own.cue": component("context.name"), "app.yaml": application(own) });
    assert.deepEqual((await choicesOf(plain.core, plain.item)).components[0].variants, [{ traits: [] }]);
  });

  test("and fails once for a cluster that it does not know", async () => {
    for (const clusters of ["west", "east, west"])
      assert.deepEqual(await faultsOf(byCluster, sentTo(`clusters: [${clusters}]`)), [
        "error evaluation-error",
      ]);
  });

  test("but a conflict that the webhook meets stays an error", async () => {
    const strict = component('context.cluster & ("local" | "east")');
    for (const target of ["clusters: [east]", "clusterLabelSelector: {a: b}"])
      assert.deepEqual(await faultsOf(strict, sentTo(target)), ["error evaluation-error"]);
  });

  test("which takes branches that a dry run does not", async () => {
    for (const condition of ['context.cluster == "local"', "context.clusterVersion.minor > 24"]) {
      const refusing = component('"1"', `if ${condition} {errs: ["no"]}`);
      assert.deepEqual(await faultsOf(refusing, own), ["error refused-by-definition"]);
    }
  });

  test("which has the topology's namespace", async () => {
    const byNamespace = component('{prod: "1"}[context.namespace]');
    assert.deepEqual(await faultsOf(byNamespace, sentTo("clusters: [local], namespace: prod")), []);
    assert.deepEqual(await faultsOf(byNamespace, own), ["error evaluation-error"]);
  });

  test("which has a version of Kubernetes", async () => {
    const refusing = (condition: string) => component('"1"', `if ${condition} {errs: ["no"]}`);
    assert.deepEqual(await faultsOf(refusing("context.clusterVersion.minor < 25"), own), []);
    assert.deepEqual(await faultsOf(refusing("true"), own), ["error refused-by-definition"]);
  });

  test("which a placement's preview names", async () => {
    const versioned = component('"\\(context.clusterVersion.minor)"');
    const { core, item } = projectOf({ "own.cue": versioned, "app.yaml": application(own) });
    assert.match((await placements(core, item)).value.text, /Kubernetes 1.34[^]*a: "34"/);
  });

  test("also under another name", async () => {
    const aliased = component('{local: "1"}[outer.cluster]', "let outer = context");
    assert.deepEqual(await faultsOf(aliased, own), []);
  });
});

suite("a step", () => {
  const step = (template: string) => definition("workflow-step", "own", template);
  const using = (properties: string) =>
    `\n  components: []\n  workflow: {steps: [{name: s, type: own, properties: {${properties}}}]}`;

  test("has a revision", async () =>
    assert.deepEqual(await faultsOf(step("a: div(1, context.appRevisionNum)"), using("")), []));

  test("fails only for want of a property that it reads", async () => {
    const branching = step(
      "if parameter.loud {a: text: parameter.text}\nparameter: {loud: bool, text: string}",
    );
    assert.deepEqual(await faultsOf(branching, using("loud: false")), ["warning missing-property"]);
    assert.deepEqual(await faultsOf(branching, using("loud: true")), ["error missing-property"]);
  });
});
