/** The results of a run, and how a terminal shows them. */
import { structuredPatch } from "diff";
import type { Verdict } from "../../features/cases/run";
import type { Case, Suite } from "../../vela/cases/model";
import { writeYaml } from "../../yaml/write";
import { printable } from "../printable";

export interface CaseResult {
  readonly testCase: Case;
  readonly verdict: Verdict;
  readonly seconds: number;
}

export interface SuiteResult {
  readonly suite: Suite;
  readonly results: readonly CaseResult[];
}

export function tally(results: readonly CaseResult[]): { passed: number; failed: number } {
  const passed = results.filter(({ verdict }) => verdict.outcome === "passed").length;
  return { passed, failed: results.length - passed };
}

export function caseText(suite: Suite, { testCase, verdict }: CaseResult): string {
  const name = suite.name === "" ? testCase.name : `${suite.name}: ${testCase.name}`;
  const title = `${verdict.outcome === "passed" ? "ok  " : "FAIL"} ${name}`;
  return linesOf([title, ...diffOf(verdict).map((line) => `     ${line}`)]);
}

/** Between `expect` and as much of the result as it asks about. */
export function diffOf({ mismatches, expected, accepted }: Verdict): string[] {
  if (mismatches.length === 0 || accepted === undefined) return [];
  const [before, after] = [expected, accepted].map((each) =>
    Object.keys(each).length > 0 ? writeYaml(each) : "",
  );
  const { hunks } = structuredPatch("", "", before ?? "", after ?? "", "", "", { context: 6 });
  return [
    "- expected",
    "+ actual",
    ...hunks.flatMap(({ lines }, index) => [index > 0 ? " …" : "", ...lines]),
  ];
}

export function linesOf(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line).trimEnd()}\n`).join("");
}
