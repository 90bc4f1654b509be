/** Keeping a template's tree leans on CUE's internals, so the results are held to those of the joined text. */
import assert from "node:assert/strict";
import { stringifyJson } from "../../server/src/base/json";
import { Evaluator } from "../../server/src/cue/engine/evaluator";
import { render } from "../../server/src/features/render";
import { uriOf } from "../../server/src/host/disk";
import { projectOn } from "../support/core";
import { corpusPath, corpusSuite } from "../support/corpus";
import { joiningEngine } from "../support/engine";

corpusSuite("kept syntax trees", () => {
  test("change no object, field order or problem of the 1.11 Applications", async () => {
    const folder = corpusPath("applications/1.11");
    const { core, workspace } = await projectOn([folder, corpusPath("definitions/1.11")]);
    const joining = { ...core, evaluator: new Evaluator(joiningEngine, core.evaluator.librariesFor) };
    const applications = workspace.filesWithin(uriOf(folder)).flatMap((file) => file.applications);
    assert.ok(applications.length > 50);
    for (const application of applications) {
      const joined = stringifyJson(await render(joining, application));
      // The second time, the engine has the values too.
      for (const evaluator of [core.evaluator, core.evaluator.apart()])
        assert.equal(
          stringifyJson(await render({ ...core, evaluator }, application)),
          joined,
          application.location.uri,
        );
    }
  }).timeout(120_000);
});
