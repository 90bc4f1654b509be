/** What the corpus gives beyond KubeVela's own results. */
import assert from "node:assert/strict";
import { itemsOf } from "../../server/src/features/core";
import { convert } from "../../server/src/features/convert";
import { diagnoseFile } from "../../server/src/features/diagnostics";
import { render } from "../../server/src/features/render";
import { status } from "../../server/src/features/status";
import { uriOf } from "../../server/src/host/disk";
import { velaLs } from "../support/cli";
import { errorsOf, projectOf, projectOn } from "../support/core";
import { corpusFiles, corpusPath, corpusSuite } from "../support/corpus";

corpusSuite("definitions of the corpus", () => {
  for (const file of ["1.11", "1.1", "pipeline", "terraform"].flatMap((set) =>
    corpusFiles(`definitions/${set}`),
  )) {
    test(`${file.slice(corpusPath("definitions").length + 1)} previews alone, with no error`, async () => {
      const { core, workspace } = await projectOn([file]);
      const read = workspace.file(uriOf(file))!;
      // 1.1 has definitions that call what later releases took out of vela/op.
      const problems = (await diagnoseFile(core, read)).filter(
        ({ code }) => !(file.includes("/1.1/") && code === "unknown-function"),
      );
      assert.deepEqual(errorsOf(problems), []);
      for (const view of [render, status]) {
        const { value, problems } = await view(core, itemsOf(read)[0]);
        assert.deepEqual(errorsOf(problems), []);
        assert.ok(value!.text);
      }
    });
  }

  test("the YAML forms keep their metadata and status through the CUE form", async () => {
    const { core, workspace } = await projectOn([corpusPath("definitions/1.10")]);
    const definitions = workspace
      .filesWithin(uriOf(corpusPath("definitions/1.10")))
      .flatMap((file) => file.definitions);
    assert.equal(definitions.length, 89);
    for (const definition of definitions) {
      const back = projectOf({ "a.cue": (await convert(core, definition)).value!.text }).file.definitions[0];
      const essence = ({ metadata, spec }) => [
        metadata.name,
        metadata.annotations,
        metadata.labels ?? {},
        { ...spec, schematic: null },
      ];
      assert.deepEqual(
        essence((await convert(core, back)).value!.data as never),
        essence(definition.form["node"].value),
        definition.name,
      );
    }
  });
});

corpusSuite("awkward files", () => {
  const files = () => corpusFiles("awkward").map((file) => file.slice(corpusPath().length + 1));
  const run = (command: string) =>
    velaLs([command, ...files(), "--defs", "definitions/1.11", "--json"], corpusPath());

  for (const command of ["check", "schema", "render", "status", "convert"]) {
    test(`${command} gives each a result or a reason`, () => {
      const { lines, stderr } = run(command);
      assert.equal(stderr, "");
      assert.deepEqual([...new Set(lines.map(({ file }) => file))], files());
      for (const { file, result, diagnostics } of lines)
        assert.ok(command === "check" || result !== null || diagnostics.length > 0, file);
    });
  }

  test("the only errors are types that an addon provides", () => {
    const errors = run("check").lines.flatMap(({ diagnostics }) =>
      diagnostics.filter(({ severity }) => severity === "error"),
    );
    assert.deepEqual([...new Set(errors.map(({ code }) => code))], ["unknown-type"]);
  });

  test("definitions nested in an Application inside a ConfigMap get their schemas", () => {
    const { lines } = velaLs(["schema", "awkward/addon-terraform.yaml", "--json"], corpusPath());
    assert.ok(lines.find(({ name }) => name === "aws-s3").result.properties.bucket);
  });
});
