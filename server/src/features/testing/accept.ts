/** Makes cases expect what they give. */
import { applyEdits, type Edit } from "../../base/edit";
import type { JsonObject } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import type { AcceptResultsParams } from "../../protocol";
import { evaluateCase } from "../../vela/cases/evaluate";
import { readCaseFile } from "../../vela/cases/read";
import type { VelaFile } from "../../vela/model";
import { readYaml } from "../../yaml/read";
import { rewriteValue } from "../../yaml/rewrite";
import { expectationsOf } from "../cases/expectations";
import { prepareSuite, runCase, type Verdict } from "../cases/run";
import type { Core } from "../core";
import { editsBetween } from "../format/edits";
import { casesIn, type Listed } from "./listed";
import { stampOf } from "./stamp";

/** All of the cases or none: each must still give what the user saw, and pass once it is rewritten. */
export async function acceptResults(
  core: Core,
  file: VelaFile,
  cases: AcceptResultsParams["cases"],
): Promise<{ edits: Edit[] } | { refusal: string }> {
  let current = file;
  for (const { id, stamp } of cases) {
    const listed = casesIn(current).get(id);
    if (listed === undefined) return { refusal: "The case is no longer in its file." };
    const name = JSON.stringify(listed.testCase.name);
    if (stamp !== undefined && stamp !== stampOf(core.environment, listed))
      return { refusal: `The case ${name} or its definition has changed since it ran. Run it again first.` };

    const verdict = await runCase(core, listed.suite, listed.testCase);
    const expectation = await expectationOf(core, listed, verdict);
    if (expectation === undefined) return { refusal: `The case ${name} cannot run. ${errorOf(verdict)}` };
    const rewritten = withExpectation(current, listed, expectation);
    const after = casesIn(rewritten).get(id);
    if (rewritten === undefined || after === undefined)
      return { refusal: `The expectation of ${name} cannot be rewritten without changing more of the file.` };
    const check = await runCase(core, after.suite, after.testCase);
    if (check.outcome !== "passed")
      return { refusal: `The case ${name} would still fail. ${errorOf(check)}` };
    current = rewritten;
  }
  return { edits: editsBetween(file.source.text, current.source.text) };
}

/** A case that expects nothing yet gets what "Save as Case" would write. */
async function expectationOf(
  core: Core,
  { suite, testCase }: Listed,
  { expected, accepted }: Verdict,
): Promise<JsonObject | undefined> {
  if (accepted === undefined || Object.keys(expected).length > 0) return accepted;
  const { value: stored } = await prepareSuite(core, suite);
  const evaluation = stored && (await evaluateCase(core.evaluator, core.environment, stored, testCase));
  return evaluation && expectationsOf(evaluation, testCase.node.value.live !== undefined);
}

function errorOf({ problems }: Verdict): string {
  return problems.find(({ severity }) => severity === "error")?.message ?? "";
}

function withExpectation(
  { source }: VelaFile,
  { suite, testCase }: Listed,
  expectation: JsonObject,
): VelaFile | undefined {
  const { start } = suite.node.location.span;
  const span = readYaml(source).findLast(({ location }) => location.span.start <= start)?.location.span;
  if (span === undefined) return undefined;
  const path = ["cases", suite.cases.indexOf(testCase), "expect"];
  const text = rewriteValue(source.text.slice(span.start, span.end), path, expectation);
  if (text === undefined) return undefined;
  return readCaseFile(MappedText.ofFile(source.uri, applyEdits(source.text, [{ span, text }])));
}
