import assert from "node:assert/strict";
import { packageWork } from "../../../scripts/licences/npm";
import { folderWith } from "../../support/cli";

const manifest = { "package.json": JSON.stringify({ name: "lone", version: "1.0.0", license: "MIT" }) };

suite("licences", () => {
  test("a package's notices follow its licence", () => {
    const folder = folderWith({ ...manifest, NOTICE: "Notice\n", "License.md": "Terms\n" });
    assert.deepEqual(packageWork(folder), { name: "lone 1.0.0", text: "Terms\n\nNotice" });
  });

  test("a package without the text of a licence fails the build", () => {
    const folder = folderWith({ ...manifest, NOTICE: "Notice", LICENSE: "" });
    assert.throws(() => packageWork(folder), /lone 1\.0\.0 is bundled, but .* has no licence file/);
  });
});
