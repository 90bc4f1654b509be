import assert from "node:assert/strict";
import { stringifyJson } from "../../server/src/base/json";
import { validate } from "../../server/src/kubernetes/validation";
import { errorsOf, projectOf } from "../support/core";
import { corpusRows, corpusSuite } from "../support/corpus";
import { bare, roundTrip } from "../support/import";

corpusSuite("importing KubeVela's objects", function () {
  this.timeout(600_000);

  test("each renders again, with no error that it did not have", async () => {
    const all = corpusRows("renders").flatMap(({ resources = [] }) => resources);
    const { kinds } = projectOf({ "empty.yaml": "" }).workspace;
    for (const [text, object] of new Map(all.map((each) => [stringifyJson(each), each]))) {
      const { objects, diagnose } = await roundTrip(text, object.metadata.name);
      assert.deepEqual(objects.map(bare), [bare(object)]);
      if (validate(object, kinds).length === 0) assert.deepEqual(errorsOf(await diagnose()), [], text);
    }
  });
});
