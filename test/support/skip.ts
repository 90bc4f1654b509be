import assert from "node:assert/strict";

/** A suite that cannot run while `missing` names something. It then skips, saying why; under CI it fails. */
export function suiteNeeding(title: string, missing: string | undefined, body: (this: Mocha.Suite) => void) {
  if (missing === undefined) {
    suite(title, body);
    return;
  }
  suite(title, () => {
    test(`needs ${missing}`, function () {
      if (process.env.CI) assert.fail(`Under CI nothing may be skipped, and this needs ${missing}.`);
      console.log(`\n  Skipping "${title}": it needs ${missing}.`);
      this.skip();
    });
  });
}
