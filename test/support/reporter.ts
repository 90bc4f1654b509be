import Mocha from "mocha";

/** Mocha's dots and failures, then one plain line of totals for CI to read. */
export default class TotalsReporter extends Mocha.reporters.Dot {
  override epilogue() {
    super.epilogue();
    const { passes, failures, pending } = this.stats;
    console.log(`${passes} passed, ${failures} failed${pending > 0 ? `, ${pending} skipped` : ""}`);
  }
}
