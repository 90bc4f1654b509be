import assert from "node:assert/strict";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { status } from "../../../server/src/features/status";
import { projectOf } from "../../support/core";
import { application, definition } from "../../support/sources";

const note = (name: string) => `{apiVersion: "v1", kind: "ConfigMap", metadata: name: ${name}}`;
const definitions = {
  "note.cue": definition(
    "component",
    "note",
    `output: ${note('"\\(parameter.size.n)\\(parameter.text)"')}\nparameter: {size: n: int, text: *"" | string}`,
    {
      attributes: `status: {
        healthPolicy: isHealth: parameter.size.n > 0 // whatever parameter.text is
        customStatus: message: "\\(parameter.size.n) of \\(context.output.metadata.name)"
      }`,
    },
  ),
  "tag.cue": definition(
    "trait",
    "tag",
    `outputs: (parameter.name): ${note("parameter.name")}\nparameter: name: string`,
    {
      attributes: 'status: customStatus: message: "\\(len(context.outputs)) tags"',
    },
  ),
};

const project = (spec: string) => projectOf({ ...definitions, "app.yaml": application(spec) });
const overridden = (properties: string) =>
  project(`
  components: [{name: a, type: note, properties: {size: {"n": 1}}}]
  policies:
    - {name: here, type: topology, properties: {}}
    - {name: more, type: override, properties: {components: [{name: a, properties: ${properties}}]}}`);

async function messagesOf({ core, item }: ReturnType<typeof project>) {
  const { value } = await status(core, item);
  return (value!.data as { states: { message: string }[] }[]).map(({ states }) => states[0].message);
}

suite("the status of an Application", () => {
  test("has the overridden objects, and the properties as written", async () =>
    assert.deepEqual(await messagesOf(overridden('{size: {"n": 3}}')), ["1 of 3"]));

  test("and says so where that matters", async () => {
    const textOf = async ({ core, item }: ReturnType<typeof project>) =>
      (await status(core, item)).value!.text;
    assert.match(await textOf(overridden('{size: {"n": 3}}')), /# Once the workflow has finished/);
    assert.doesNotMatch(await textOf(overridden("{other: 1}")), /Once the workflow/);
  });

  test("so an override of what a healthPolicy reads is warned of, and no other", async () => {
    const warned = async ({ core, file }: ReturnType<typeof project>) =>
      (await diagnoseFile(core, file)).map(
        ({ code, location: { span } }) => `${code} ${file.source.text.slice(span.start, span.end + 3)}`,
      );
    assert.deepEqual(await warned(overridden('{size: {"n": 3}}')), ['status-error "n": 3']);
    assert.deepEqual(await warned(overridden('{size: {"n": 1}, text: b}')), []);
  });

  test("shows traits of one type each other's objects", async () => {
    const traits = "[{type: tag, properties: {name: b}}, {type: tag, properties: {name: c}}]";
    const spec = `\n  components: [{name: a, type: note, properties: {size: {"n": 1}}, traits: ${traits}}]`;
    assert.deepEqual(await messagesOf(project(spec)), ["1 of 1", "2 tags", "2 tags"]);
  });
});
