import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { writeYaml } from "../../server/src/yaml/write";
import { corpusFiles, corpusSuite } from "../support/corpus";
import { read, rootOf } from "../unit/yaml/support";

function documentsIn(folder: string) {
  const files = corpusFiles(folder).filter((file) => file.endsWith(".yaml"));
  assert.notEqual(files.length, 0);
  return files.flatMap((file) => read(readFileSync(file, "utf8")).map((document) => ({ file, ...document })));
}

corpusSuite("YAML of the corpus", () => {
  for (const folder of ["definitions", "applications", "awkward"]) {
    test(`reads ${folder} without a problem, and writes it back`, () => {
      for (const { file, root, problems } of documentsIn(folder)) {
        assert.deepEqual(problems, [], file);
        if (root) assert.deepEqual(rootOf(writeYaml(root.value)).value, root.value, file);
      }
    });
  }

  test("finds Helm expressions in the chart's files, and in no Application", () => {
    for (const { file, templated } of documentsIn("definitions/1.10")) assert.ok(templated, file);
    for (const { file, templated } of documentsIn("applications")) assert.ok(!templated, file);
  });
});
