import assert from "node:assert/strict";
import { applyEdits } from "../../../server/src/base/edit";
import { addCase } from "../../../server/src/features/cases/add";
import { homeOf } from "../../../server/src/features/cases/home";
import { liveSource } from "../../../server/src/features/cases/live-source";
import { proposeCase } from "../../../server/src/features/cases/propose";
import { runCase } from "../../../server/src/features/cases/run";
import type { LiveInput } from "../../../server/src/features/live-status";
import { projectOf } from "../../support/core";

suite("adding a case to a file", () => {
  const attempt = (text: string, name = "new") =>
    addCase({ text, definition: "web", name, case: { yaml: "name: draft\nproperties: {a: 1}" } });
  const added = (text: string) => applyEdits(text, attempt(text).value!.edits);
  const item = "  - name: new\n    properties:\n      a: 1\n";
  const head = "version: 1\ndefinition: web\ncases:\n";

  test("starts an empty file, or one with only comments", () => {
    assert.equal(added(""), head + item);
    assert.equal(added("# Mine"), `# Mine\n${head}${item}`);
  });

  test("keeps a byte-order mark, line breaks and comments, and gives the new line", () => {
    const text = `\uFEFF${head}  - {name: old}   # as it was\n`.replaceAll("\n", "\r\n");
    assert.ok(added(text).startsWith(text));
    assert.doesNotMatch(added(text), /[^\r]\n/);
    assert.equal(attempt(text).value?.line, 4);
  });

  test("keeps the last line's break in a file with both kinds", () => {
    const text = `# Mine\r\n${head}  - name: old\n`;
    assert.equal(added(text), text + item);
  });

  test("finds its definition's document, or starts another", () => {
    const other = `${head.replace("web", "api")}  - name: new\n`;
    assert.equal(added(other), `${other}---\n${head}${item}`);
    const own = `${head}  - name: old\n`;
    assert.equal(added(`${own}---\n${other}`), `${own}${item}---\n${other}`);
  });

  test("refuses a taken name, no name, and a broken file", () => {
    assert.match(attempt(head + item).refusal!, /named "new" already/);
    assert.match(attempt(head.replace("1", "2")).refusal!, /of version 2/);
    assert.match(attempt("", " ").refusal!, /needs a name/);
    assert.match(attempt(`${head}  - {name: [}\n`).refusal!, /Mend line \d first/);
  });
});

const database = `db: {
	type: "component"
	attributes: status: customStatus: #"message: "\\(context.output.READ)""#
}
template: {
	output: {apiVersion: "apps/v1", kind: "Deployment", spec: {env: parameter.env}}
	outputs: login: {apiVersion: "v1", kind: "Secret", stringData: url: "root:\\(parameter.word)@db"}
	parameter: {word: string, env: [...]}
}`;

suite("where a first case goes", () => {
  function homeFor(name: string, folders = ["file:///project"]) {
    const { workspace, file } = projectOf({ [name]: database });
    return homeOf(file.definitions[0]!, workspace, folders, file.source.uri).value!;
  }

  test("in vela-tests at the top, outside the definitions", () => {
    assert.deepEqual(homeFor("addon/definitions/db.cue"), {
      file: "file:///project/vela-tests/db.cases.yaml",
      kind: undefined,
      taken: [],
      notes: [],
    });
  });

  test("with a warning, if the top folder is that of the definitions", () => {
    assert.match(homeFor("db.cue").notes.join(), /vela def apply/);
    assert.match(homeFor("db.cue", []).notes.join(), /vela def apply/);
  });

  test("with a kind, if a trait has the same name", () => {
    const { workspace, file } = projectOf({
      "defs/trait.cue": 'db: type: "trait"\ntemplate: patch: {}',
      "defs/db.cue": database,
    });
    assert.equal(homeOf(file.definitions[0]!, workspace, ["file:///project"], "").value?.kind, "component");
  });
});

suite("a case from live objects", function () {
  this.timeout(60_000);
  const env = [
    { name: "API_TOKEN", value: "tok-123456" },
    { name: "MODE", value: "fast" },
  ];
  const input: LiveInput = {
    kind: "component",
    name: "db",
    origin: "",
    namespace: "prod",
    properties: { word: "hunter22", env },
    context: {
      name: "store",
      appName: "shop",
      output: {
        kind: "Deployment",
        metadata: { uid: "u-1", annotations: { copy: JSON.stringify({ env }) } },
        spec: { env, strategy: "Recreate" },
        status: { phase: "Up", echo: "tok-123456 was refused" },
      },
      outputs: { login: { kind: "Secret", data: { url: "" } }, gone: { status: { phase: "Up" } } },
    },
  };

  async function saved(read: string, live = input) {
    const { core, workspace, file } = projectOf({ "defs/db.cue": database.replace("READ", read) });
    const source = await liveSource(core, file.definitions[0]!, live);
    const { value, refusal } = await proposeCase(core, source, ["file:///project"], file.source.uri);
    if (value === undefined) return refusal;
    const text = applyEdits("", addCase({ ...value, text: "" }).value!.edits);
    const suite = workspace.open(value.file, text, "yaml").suites![0]!;
    assert.equal((await runCase(core, suite, suite.cases[0]!)).outcome, "passed");
    assert.doesNotMatch(text, /hunter22|tok-123456|error:/);
    assert.match(value.notes.join(), /secret was replaced/);
    return text;
  }

  test("has the status, passes, and has no secret", async () => {
    const text = await saved("status.phase");
    assert.match(text, /name: store in shop, live[^]*value: fast[^]*namespace: prod[^]*message: Up/);
    assert.doesNotMatch(text, /Recreate|u-1|gone/);
  });

  test("has as much more as the status blocks read", async () => {
    const text = await saved("spec.strategy");
    assert.match(text, /message: Recreate/);
    assert.doesNotMatch(text, /u-1/);
    assert.match(await saved("metadata.uid"), /message: u-1/);
    assert.match(await saved("status.echo"), /message: \(hidden/);
  });

  test("is refused when out of date, or when the objects cannot tell what is secret", async () => {
    assert.equal(await saved("status.phase", { ...input, trouble: "No answer." }), "No answer.");
    assert.match(
      await saved("status.phase", { ...input, properties: { word: 1 } }),
      /fails with the cluster's/,
    );
  });
});
