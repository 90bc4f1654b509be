import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv, { type ValidateFunction } from "ajv";
import { type Json, type JsonPath, stringifyJson, withValueAt } from "../../server/src/base/json";
import { applicationSchema, definitionsAtHand } from "../../server/src/features/application-schema";
import { readVelaFile } from "../../server/src/vela/read";
import { projectOn } from "../support/core";
import { corpusPath, corpusRows, corpusSuite } from "../support/corpus";

const validators = new Map<string, ValidateFunction>();

async function validatorFor(folders: string[]) {
  if (!validators.has(folders.join())) {
    const { core } = await projectOn(
      [],
      folders.map((folder) => corpusPath(folder)),
    );
    const { value } = await applicationSchema(core, definitionsAtHand(core.environment, "file:///app.yaml"));
    validators.set(folders.join(), new Ajv({ strictTypes: false }).compile(plain(value)));
  }
  return validators.get(folders.join())!;
}

function plain(value: Json) {
  return JSON.parse(stringifyJson(value));
}

function refusal(validate: ValidateFunction, application: Json) {
  if (validate(plain(application))) return [];
  return validate.errors!.slice(0, 1).map(({ instancePath, message }) => `${instancePath} ${message}`);
}

corpusSuite("the Application schema on the corpus", function () {
  this.timeout(120_000);

  test("takes every Application that KubeVela renders, unless a cluster would refuse a step", async () => {
    const refused: string[] = [];
    const rows = corpusRows("renders").filter(({ error }) => !error);
    for (const { application: name, definitions } of rows) {
      const validate = await validatorFor(definitions);
      const file = readVelaFile(`file:///${name}`, readFileSync(corpusPath(name), "utf8"), "yaml");
      for (const { form } of file.applications)
        refused.push(...refusal(validate, form.node.value).map((reason) => `${name}: ${reason}`));
    }
    // A dry run looks at no step. The API server refuses two of these, and the third has a placeholder for a port.
    assert.deepEqual(refused, [
      "applications/1.11/doc-create-config.yaml: /spec/workflow/steps/1/outputs/0 must have required property 'valueFrom'",
      "applications/1.11/doc-notification.yaml: /spec/workflow/steps/2/properties/email/from/port must be integer",
      "applications/1.11/doc-read-config.yaml: /spec/workflow/steps/0/outputs/0 must have required property 'valueFrom'",
    ]);
    assert.ok(rows.length > 100);
  });

  test("takes every generated Application that KubeVela renders", async () => {
    const validate = await validatorFor(["definitions/1.11"]);
    const rows = corpusRows("generated").filter(({ error }) => !error);
    assert.deepEqual(
      rows.flatMap(({ application }) => refusal(validate, application)),
      [],
    );
    assert.ok(rows.length > 100);
  });

  test("refuses a value of another type in any top-level property of a component", async () => {
    const validate = await validatorFor(["definitions/1.11"]);
    const missed = new Set<string>();
    let tried = 0;
    for (const { application } of corpusRows("generated").filter(({ error }) => !error)) {
      const { type, properties = {} } = application.spec.components[0];
      for (const [name, value] of Object.entries(properties)) {
        const path: JsonPath = ["spec", "components", 0, "properties", name];
        const wrong = withValueAt(application, path, typeof value === "boolean" ? "yes" : true);
        if (refusal(validate, wrong).length === 0) missed.add(`${type}.${name}`);
        tried++;
      }
    }
    assert.deepEqual([...missed], []);
    assert.ok(tried > 100);
  });
});
