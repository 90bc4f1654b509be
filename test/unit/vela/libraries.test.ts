import assert from "node:assert/strict";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { render } from "../../../server/src/features/render";
import { schema } from "../../../server/src/features/schema";
import { parseVersion } from "../../../server/src/vela/version";
import { errorsOf, objectsOf, projectOf } from "../../support/core";
import { application, definition, externalPackage } from "../../support/sources";

const imports = 'import "ext/shop"';
const library = (tier: string) =>
  externalPackage(
    "ext/shop",
    "#Labels: {tier: #Tier}\n#Port: int & >0",
    `import "strings"\n#Tier: strings.ToLower("${tier}")`,
    '#Price: {#provider: "shop", #do: "price", $params: item: string, $returns: amount: string}',
  );
const component = (data: string, rest = "") =>
  definition("component", "web", `output: {apiVersion: "v1", kind: "ConfigMap", data: ${data}}\n${rest}`, {
    imports,
  });

async function errorsIn(files: Record<string, string>, version?: string) {
  const { core, file } = projectOf(files, { version: parseVersion(version) });
  return errorsOf(await diagnoseFile(core, file));
}

suite("external packages", () => {
  test("a library of several files renders, and follows an edit", async () => {
    const { workspace, core, item } = projectOf({
      "shop.yaml": library("Gold"),
      "web.cue": component("shop.#Labels"),
    });
    assert.match((await render(core, item)).value!.text, /tier: gold/);
    workspace.open("file:///project/shop.yaml", library("Silver"), "yaml");
    assert.match((await render(core, item)).value!.text, /tier: silver/);
  });

  test("its types serve the sample and the schema", async () => {
    const files = {
      "shop.yaml": library("Gold"),
      "web.cue": component('port: "\\(parameter.port)"', "parameter: port: shop.#Port"),
    };
    const { core, item } = projectOf(files);
    assert.match(JSON.stringify((await schema(core, item)).value!.data), /"minimum":0/);
    assert.ok(Number((await objectsOf(files))[0].data.port) > 0);
  });

  test("a call does not run, and its result is unknown", async () => {
    const [object] = await objectsOf({
      "shop.yaml": library("Gold"),
      "web.cue": component("price: call.$returns.amount", 'call: shop.#Price & {$params: item: "tea"}'),
      "app.yaml": application("\n  components: [{name: web, type: web}]"),
    });
    assert.equal(object.data.price, "<unknown>");
  });

  test("a step's properties are checked against it", async () => {
    const errors = await errorsIn({
      "shop.yaml": library("Gold"),
      "open.cue": definition("workflow-step", "open", "parameter: port: shop.#Port", { imports }),
      "app.yaml": application(
        "\n  components: []\n  workflow:\n    steps: [{name: a, type: open, properties: {port: -1}}]",
      ),
    });
    assert.match(errors.join(), /^port must/);
  });

  test("a syntax error in it is blamed on the import", async () => {
    const errors = await errorsIn({
      "shop.yaml": externalPackage("ext/shop", "#Labels: {"),
      "web.cue": component("shop.#Labels"),
    });
    assert.match(errors.join(), /"ext\/shop" cannot be read/);
  });
});

suite("what only older releases have", () => {
  test("actions of vela/op", async () => {
    const step = definition("workflow-step", "a", 'send: op.#Slack & {slackUrl: "x"}', {
      imports: 'import "vela/op"',
    });
    assert.deepEqual(await errorsIn({ "a.cue": step }, "1.9"), []);
  });

  test("the packages of the cluster's kinds", async () => {
    const text = definition("component", "a", "output: apps.#Deployment & {spec: replicas: 1}", {
      imports: 'import apps "kube/apps/v1"',
    });
    const { core, item } = projectOf({ "a.cue": text }, { version: parseVersion("1.9") });
    assert.match((await render(core, item)).value!.text, /apiVersion: apps\/v1\nkind: Deployment/);
  });

  test("list arithmetic in a step, and an unused import", async () => {
    assert.deepEqual(
      await errorsIn({ "a.cue": definition("workflow-step", "a", "b: [1] + [2]") }, "1.10"),
      [],
    );
    const unused = definition("trait", "a", 'patch: metadata: labels: a: "b"', { imports: 'import "math"' });
    assert.deepEqual(await errorsIn({ "a.cue": unused }, "1.10"), []);
  });
});
