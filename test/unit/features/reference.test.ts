import assert from "node:assert/strict";
import { referencePage } from "../../../server/src/features/reference";
import type { Definition } from "../../../server/src/vela/model";
import { checkDiagnostics, projectOf } from "../../support/core";
import { definition, pod } from "../../support/sources";

async function pageOf(text: string, others = {}) {
  const { core, item } = projectOf({ ...others, "it.cue": text });
  return (await referencePage(core, item as Definition)).value!;
}

async function parametersOf(parameter: string) {
  const template = `output: {apiVersion: "v1", kind: "Note"}\n${parameter}`;
  const page = await pageOf(definition("component", "note", template));
  const lines = page.split(/^## .*/m)[1].split("\n");
  return lines.filter((line) => line !== "" && !/^\|(---| Name)/.test(line));
}

suite("the reference of a definition", () => {
  test("a row has type, need, default, constraints and usage, and +ignore has none", async () => {
    const rows = await parametersOf(`parameter: {
      // +usage=<b>a|b</b>
      word: string & =~"a|b"
      mode: *"x" | "y"
      // +ignore
      secret?: {key: string}
    }`);
    assert.deepEqual(rows, [
      '| `word` | `string` | yes |  | `=~"a\\|b"` | \\<b\\>a\\|b\\</b\\> |',
      '| `mode` | `string` | no | `"x"` | one of `"x"`, `"y"` |  |',
    ]);
  });

  test("a list with a first item is required, and so is what lacks a default under one condition", async () => {
    const rows = await parametersOf(`parameter: {
      hosts: [string, ...string]
      ports: [{port: *80 | int}]
      on: *false | bool
      if on {size: *1 | int, size: >0}
      if on {key: string}
      if !on {key: *"a" | string}
    }`);
    assert.deepEqual(
      rows.slice(0, 5).map((row) => / (yes|no|if it applies) \|/.exec(row)?.[1]),
      ["yes", "no", "no", "no", "if it applies"],
    );
  });

  test("the example of a step also deploys its component", async () => {
    const page = await pageOf(definition("workflow-step", "suspend", "parameter: {}"), { "pod.cue": pod });
    assert.match(page, /type: apply-component[^]*type: suspend/);
    assert.doesNotMatch(page, /No step deploys/);
  });

  test("structs in lists and maps get tables, and one that holds itself ends", async () => {
    const rows = await parametersOf(`#Tree: {leaves?: [...#Tree]}\nparameter: {trees: [string]: #Tree}`);
    assert.deepEqual(rows.slice(1), [
      "### `trees.*`",
      "| `leaves` | `[...#Tree]` | no |",
      "### `trees.*.leaves[]`",
      "The same fields as `trees.*`.",
    ]);
  });

  test("alternatives and conditions are told", async () => {
    const rows = await parametersOf(`parameter: {url: string} | {tls: bool, if tls {key: string}}`);
    assert.deepEqual(rows, [
      "Give one of these forms.",
      "**Form 1**",
      "| `url` | `string` | yes |",
      "**Form 2**",
      "| `tls` | `bool` | yes |  |",
      "| `key` | `string` | if it applies | applies if `tls` |",
    ]);
  });

  test("a trait says where it fits, and its example passes the check", async () => {
    const attributes = 'appliesToWorkloads: ["pod"], conflictsWith: ["other"]';
    const trait = definition(
      "trait",
      "host",
      "patch: spec: hostname: parameter.name\nparameter: name: string",
      { attributes },
    );
    const page = await pageOf(trait, { "pod.cue": pod });
    assert.match(page, /^- Applies to: `pod`\n- Conflicts with: `other`$/m);
    const example = /```yaml\n(.*)```/s.exec(page)![1];
    assert.match(example, /type: pod\n.*- type: host\n/s);
    await checkDiagnostics({ "pod.cue": pod, "host.cue": trait, "app.yaml": example });
  });

  test("an example that cannot work says so", async () => {
    assert.match(
      await pageOf(definition("policy", "idle", "parameter: {}"), { "pod.cue": pod }),
      /It needs more before it works/,
    );
  });
});
