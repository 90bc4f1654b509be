import { writeFileSync } from "node:fs";
import Mocha from "mocha";

/** Mocha's dots and failures, then one plain line of totals for CI to read. */
export default class TotalsReporter extends Mocha.reporters.Dot {
  override epilogue() {
    super.epilogue();
    const { passes, failures, pending } = this.stats;
    console.log(`${passes} passed, ${failures} failed${pending > 0 ? `, ${pending} skipped` : ""}`);

    const files = [...new Set(this.failures.map(({ file }) => file))];
    const list = process.env.FAILED_FILES;
    if (list && files.every(Boolean)) writeFileSync(list, files.map((file) => `${file}\n`).join(""));
  }
}
