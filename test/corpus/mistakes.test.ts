import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { diagnoseFile } from "../../server/src/features/diagnostics";
import { uriOf } from "../../server/src/host/disk";
import { rangeOf } from "../../server/src/workspace/positions";
import { projectOn } from "../support/core";
import { corpusPath, corpusSuite } from "../support/corpus";

async function diagnosticsIn(folder: string) {
  const { core, workspace } = await projectOn([folder]);
  const found = [];
  for (const file of workspace.filesWithin(uriOf(folder))) {
    for (const { location, severity, message } of await diagnoseFile(core, file)) {
      const line = rangeOf(workspace.file(location.uri), location).start.line + 1;
      found.push({ file: location.uri.split("/").at(-1), line, severity, message });
    }
  }
  return found;
}

corpusSuite("known mistakes", () => {
  for (const name of readdirSync(corpusPath("mistakes"))) {
    const { expect } = JSON.parse(readFileSync(corpusPath("mistakes", name, "expect.json"), "utf8"));
    test(name, async () => {
      const found = await diagnosticsIn(corpusPath("mistakes", name));
      if (expect.length === 0)
        assert.deepEqual(
          found.filter(({ severity }) => severity === "error" || severity === "warning"),
          [],
        );
      for (const { file, line, severity, mentions } of expect) {
        const matches = (each) =>
          each.file === file &&
          each.line === line &&
          each.severity === severity &&
          each.message.includes(mentions);
        assert.ok(found.some(matches), JSON.stringify(found, null, 2));
      }
    });
  }

  test("the built-in gateway misspells loadBalancer", async () => {
    const found = await diagnosticsIn(corpusPath("definitions/1.11/gateway.cue"));
    assert.ok(found.some(({ message }) => /loadbalancer.*loadBalancer/.test(message)));
  });

  test("an addon may read clusters without declaring it", async () => {
    const found = await diagnosticsIn(corpusPath("awkward/addons/ingress-nginx"));
    assert.deepEqual(
      found.filter(({ code }) => code === "unknown-parameter"),
      [],
    );
  });
});
