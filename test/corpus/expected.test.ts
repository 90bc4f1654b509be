/** Every row of KubeVela's recorded results. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isObject, type Json, stringifyJson } from "../../server/src/base/json";
import { MappedText } from "../../server/src/base/mapped-text";
import { convert } from "../../server/src/features/convert";
import { render } from "../../server/src/features/render";
import { schema } from "../../server/src/features/schema";
import { statusInContext } from "../../server/src/features/status";
import { uriOf } from "../../server/src/host/disk";
import type { Application } from "../../server/src/vela/model";
import { readYaml } from "../../server/src/yaml/read";
import { errorsOf, projectOn } from "../support/core";
import { corpusPath, corpusRows, corpusSuite } from "../support/corpus";

async function definitionAt(file: string) {
  const { core, workspace } = await projectOn([corpusPath(file)]);
  return { core, definition: workspace.file(uriOf(corpusPath(file)))!.definitions[0] };
}

/** An `enum` may drop repeats, and a Terraform schema's `required` has no order. */
function comparable(value: Json, sortRequired: boolean): Json {
  if (Array.isArray(value)) return value.map((item) => comparable(item, sortRequired));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, field]) => {
    if (key === "enum" && Array.isArray(field))
      return [key, [...new Set(field.map((item) => stringifyJson(item)))]];
    if (key === "required" && Array.isArray(field) && sortRequired) return [key, field.toSorted()];
    return [key, comparable(field, sortRequired)];
  });
  return Object.fromEntries(entries);
}

corpusSuite("KubeVela's schemas", () => {
  for (const row of corpusRows("schemas")) {
    test(row.definition, async () => {
      const { core, definition } = await definitionAt(row.definition);
      const { value, problems } = await schema(core, definition);
      const warns = problems.some(
        ({ severity, code }) => severity === "warning" && code === "schema-unavailable",
      );
      assert.deepEqual(errorsOf(problems), []);
      assert.equal(warns, row.error !== undefined);
      const isTerraform = definition.template === undefined;
      if (row.error === undefined)
        assert.deepEqual(comparable(value!.data, isTerraform), comparable(row.schema, isTerraform));
      else assert.match(stringifyJson(value!.data), /"properties":\{"/);
    });
  }
});

corpusSuite("KubeVela's conversions", () => {
  for (const row of corpusRows("resources")) {
    test(row.definition, async () => {
      const { core, definition } = await definitionAt(row.definition);
      const { value, problems } = await convert(core, definition);
      assert.deepEqual(problems, []);
      assert.deepEqual(value!.data, row.resource);
    });
  }
});

corpusSuite("KubeVela's renders", () => {
  const projects = new Map<string, ReturnType<typeof projectOn>>();
  function projectWith(folders: string[]) {
    const key = folders.join();
    if (!projects.has(key))
      projects.set(
        key,
        projectOn(
          [],
          folders.map((folder) => corpusPath(folder)),
        ),
      );
    return projects.get(key)!;
  }

  async function check(row: { error?: string; resources?: Json }, folders: string[], text: string) {
    const { core, workspace } = await projectWith(folders);
    const application: Application = workspace.open("file:///app.yaml", text, "yaml").applications[0];
    const { value, problems } = await render(core, application);
    if (row.error === undefined) {
      assert.deepEqual(errorsOf(problems), []);
      assert.deepEqual(value!.data, row.resources);
    } else {
      assert.ok(value?.partial ?? true);
      assert.notDeepEqual(errorsOf(problems), []);
      assert.ok(problems.every(({ location }) => location.uri === "file:///app.yaml"));
    }
  }

  for (const row of corpusRows("renders")) {
    test(row.application, () =>
      check(row, row.definitions, readFileSync(corpusPath(row.application), "utf8")),
    );
  }
  for (const row of corpusRows("generated")) {
    test(row.application.metadata.name, () =>
      check(row, ["definitions/1.11"], stringifyJson(row.application, 2)),
    );
  }
});

corpusSuite("KubeVela's statuses", () => {
  for (const [index, row] of corpusRows("statuses").entries()) {
    test(`${index + 1}: ${row.definition}, ${row.state}`, async () => {
      const { core, definition } = await definitionAt(row.definition);
      const properties = readYaml(
        MappedText.ofFile("file:///properties.json", stringifyJson(row.properties)),
      )[0].root;
      const { value, problems } = await statusInContext(core, definition, row.context, properties);
      assert.deepEqual(errorsOf(problems), []);
      assert.deepEqual(value!.data, row.status);
    });
  }
});
