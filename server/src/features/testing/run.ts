/** Runs one item of the Test Explorer, and words its result. */
import type { Problem } from "../../base/problem";
import type { Location } from "../../base/span";
import type { TestMessage, TestResult, TestTarget } from "../../protocol";
import type { VelaFile } from "../../vela/model";
import { rangeOf } from "../../workspace/positions";
import { runCase, type RunOptions, type Verdict } from "../cases/run";
import type { Core } from "../core";
import { diffOf } from "./diff";
import { faultsOf } from "./list";
import { casesIn } from "./listed";
import { stampOf } from "./stamp";

export async function runTest(
  core: Core,
  target: TestTarget,
  options: RunOptions,
): Promise<{ result: TestResult; verdict?: Verdict }> {
  const { environment } = core;
  const file = environment.file(target.uri);
  // An edit may come during the run, and offsets are those of the text that was run.
  const fileAt = (uri: string): VelaFile | undefined =>
    uri === file?.source.uri ? file : environment.file(uri);
  const place = (location: Location): TestMessage["location"] => ({
    uri: location.uri,
    range: rangeOf(fileAt(location.uri), location),
  });

  const listed = target.id === undefined ? undefined : casesIn(file).get(target.id);
  if (listed === undefined) {
    const faults = file?.suites && target.id === undefined ? faultsOf(file) : [];
    const messages = faults.map(({ message, location }) => ({ text: message, location: place(location) }));
    return { result: { ...target, state: faults.length > 0 ? "errored" : "skipped", messages } };
  }

  const stamp = stampOf(environment, listed);
  const verdict = await runCase(core, listed.suite, listed.testCase, options);
  const diffFor = ({ message }: Problem): Pick<TestMessage, "diff"> => {
    const mismatch = verdict.mismatches.find((each) => each.message === message);
    return mismatch ? { diff: diffOf(mismatch) } : {};
  };
  const messages = verdict.problems
    .filter(({ severity }) => severity === "error")
    .flatMap((each): TestMessage[] => [
      { text: each.message, location: place(each.location), ...diffFor(each) },
      ...causeOf(each).map((location) => ({ text: each.message, location: place(location) })),
    ]);
  const state = verdict.outcome === "broken" ? "errored" : verdict.outcome;
  return { result: { ...target, state, stamp, messages }, verdict };
}

/** The line of the definition that fails, where the message is shown once more. */
function causeOf({ related = [], property }: Problem): Location[] {
  // A wrong property is the case's fault, and not its declaration's.
  return property ? [] : related.slice(0, 1).map(({ location }) => location);
}
