import assert from "node:assert/strict";
import { stringify } from "yaml";
import { parseCue } from "../../../server/src/cue/syntax/parser";
import { convert } from "../../../server/src/features/convert";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { brokenByController } from "../../../server/src/vela/definition/reformatting";
import { storeDefinition } from "../../../server/src/vela/definition/stored";
import { parseVersion } from "../../../server/src/vela/version";
import { projectOf } from "../../support/core";
import { definition } from "../../support/sources";

const patch = "patch: metadata: labels: a: context.name";
const aboveEllipsis = `${patch}\n_ports: [\n// each\n...int,\n]`;
const aloneInStruct = "_a: {}\npatch: metadata: _a & {\n  // name: 1\n}";
const afterArgument = `${patch}\n_n: len(\ncontext.name, // the name\n)`;
const likeLet = `let name = context.name\npatch: metadata: labels: {"name": "a"}\npatch: metadata: labels: b: name`;

const cueForm = (template: string) => projectOf({ "a.cue": definition("trait", "a", template) });
const yamlForm = (template: string) =>
  projectOf({
    "a.yaml": stringify({
      apiVersion: "core.oam.dev/v1beta1",
      kind: "TraitDefinition",
      metadata: { name: "a" },
      spec: { schematic: { cue: { template } } },
    }),
  });

async function errorsOf({ core, file }: ReturnType<typeof projectOf>) {
  const errors = (await diagnoseFile(core, file)).filter(({ severity }) => severity === "error");
  return errors.map(({ code, message }) => `${code}: ${message}`).join("\n");
}

suite("code that KubeVela's formatting breaks", () => {
  test("is one error, which blames the comment", async () => {
    for (const form of [cueForm, yamlForm])
      for (const template of [aboveEllipsis, afterArgument, aloneInStruct])
        assert.match(await errorsOf(form(template)), /^unsupported-syntax: KubeVela .*Move the comment.*$/);
  });

  test("or an ellipsis that is not last", async () =>
    assert.match(
      await errorsOf(cueForm("patch: {..., a: 1}")),
      /^unsupported-syntax: .*Put \.\.\. last in its struct.$/,
    ));

  test("or the label, which only a CUE file loses the quotes of", async () => {
    assert.match(await errorsOf(cueForm(likeLet)), /^unsupported-syntax: .*Rename the let or alias.$/);
    assert.doesNotMatch(await errorsOf(yamlForm(likeLet)), /unsupported-syntax/);
  });

  test("also where a pattern uses its name", async () => {
    const template = `name: "a"\n${patch}\n_x: {"name": 1, [name]: int} // one`;
    assert.match(await errorsOf(cueForm(template)), /^unsupported-syntax: .*through a let.$/);
  });

  test("works in a resource that has a + or *", async () => {
    assert.equal(await errorsOf(yamlForm(`${aboveEllipsis}\n_a: *1 | int`)), "");
    assert.equal(await errorsOf(yamlForm(`// +patchStrategy=retainKeys\n${aboveEllipsis}`)), "");
  });

  test("and in a resource for 1.10", async () => {
    const { core, item } = yamlForm(aboveEllipsis);
    const { value: stored } = await storeDefinition(core.evaluator, item as never);
    assert.deepEqual(await brokenByController(core.evaluator, stored!, parseVersion("1.10")!), []);
  });

  test("is not converted to a resource", async () => {
    const { core, item } = cueForm(aboveEllipsis);
    assert.equal((await convert(core, item as never)).value, undefined);
  });

  test("is converted to a CUE file as it is, with a warning", async () => {
    const { core, item } = yamlForm(`${afterArgument}\n_a: *1 | int`);
    const { value, problems } = await convert(core, item as never);
    assert.deepEqual(parseCue(value!.text).errors, []);
    assert.match(
      problems.map(({ message }) => message).join("\n"),
      /^The CUE form does not work.*Move the comment.*$/,
    );
  });
});

suite("a name that KubeVela's formatting gives another meaning", () => {
  const labels = (fields: string) => `name: "outer"\npatch: metadata: labels: {"name": "inner", ${fields}}`;
  const warned = async ({ core, file }: ReturnType<typeof projectOf>) =>
    (await diagnoseFile(core, file))
      .filter(({ code }) => code === "unsupported-syntax")
      .map(
        ({ severity, location: { span } }) =>
          `${severity} ${file.source.text.slice(span.start - 2, span.end)}`,
      );

  test("is warned of in a CUE file", async () => {
    assert.deepEqual(await warned(cueForm(labels('"\\(name)-x": "a"'))), ["warning \\(name"]);
    assert.deepEqual(await warned(yamlForm(labels('"\\(name)-x": "a"'))), []);
  });

  test("unless the label keeps its quotes", async () =>
    assert.deepEqual(await warned(cueForm(labels('"\\(name)-x": name, [string]: _'))), []));

  test("and when a resource is converted", async () => {
    const { core, item } = yamlForm(labels('(name): "a"'));
    const { problems } = await convert(core, item as never);
    assert.match(problems.map(({ message }) => message).join("\n"), /^The CUE form renders differently.*$/);
  });
});
