/** Runs a case to a verdict. */
import {
  formatPath,
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  objectAt,
  stringifyJson,
  valueAt,
} from "../../base/json";
import { distinct, hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { nearestTo } from "../../base/spelling";
import { guarded } from "../../cue/engine/evaluator";
import { actualOf } from "../../vela/cases/actual";
import { stepFailure } from "../../vela/cases/calls";
import { idleExpectations } from "../../vela/cases/idle-expectations";
import { branchesOf } from "../../vela/cases/coverage";
import { type CaseEvaluation, evaluateCase } from "../../vela/cases/evaluate";
import { definitionOf } from "../../vela/cases/lookup";
import { differences, inShapeOf } from "../../vela/cases/match";
import type { Case, Suite } from "../../vela/cases/model";
import { storeDefinition, type Stored } from "../../vela/definition/stored";
import type { Definition, StatusBlock } from "../../vela/model";
import { callName } from "../../vela/packages/calls";
import type { Branch } from "../../vela/probe/readings";
import { describeValue } from "../../vela/structure";
import { locateKey, locateValue } from "../../yaml/navigate";
import type { Core } from "../core";
import { lintCase, withCauses } from "./lint";

export interface Mismatch {
  /** Below `expect`. */
  readonly path: JsonPath;
  /** In the case file. */
  readonly location: Location;
  /** `null` if it should be absent. */
  readonly expected: Json;
  /** Absent if there is nothing at the path. */
  readonly actual?: Json;
  readonly message: string;
}

export interface Verdict {
  /** It is `broken` if it could not be judged, for a fault in the case, its file or the definition's text. */
  readonly outcome: "passed" | "failed" | "broken";
  /** All that there is to say, with a `case-failed` for each mismatch. Only a passed case has no error. */
  readonly problems: readonly Problem[];
  readonly mismatches: readonly Mismatch[];
  /** The case's `expect`. */
  readonly expected: JsonObject;
  /** All that came out, under the keys of `expect`. */
  readonly actual?: JsonObject;
  /** The `expect` with which it would pass: the actual values, in the shape of the one that is written. */
  readonly accepted?: JsonObject;
  readonly definition?: Definition;
  /** If `coverage` was asked for. */
  readonly branches?: readonly Branch[];
}

export interface RunOptions {
  readonly coverage?: boolean;
}

/** The definition of a suite, ready to evaluate. Without one there is an error, and it stands in the suite. */
export async function prepareSuite({ evaluator, environment }: Core, suite: Suite): Promise<Outcome<Stored>> {
  if (hasErrors(suite.problems)) return { problems: suite.problems };
  const { value: definition, problems } = definitionOf(suite, environment);
  if (definition === undefined) return { problems: [...suite.problems, ...problems.map(asError)] };
  const stored = await guarded(suite.location, () => storeDefinition(evaluator, definition));
  const errors = stored.problems.filter(({ severity }) => severity === "error");
  if (errors[0] === undefined) return { value: stored.value, problems: [...suite.problems, ...problems] };
  const message = `The definition of ${suite.name} has an error: ${errors[0].message}`;
  const related = errors.map(({ location, message }) => ({ location, message }));
  return { problems: [{ ...problem("error", "broken-definition", suite.location, message), related }] };
}

/** A definition that is not at hand is only a remark elsewhere, but a case cannot pass without it. */
function asError(each: Problem): Problem {
  return each.code === "missing-built-ins" ? { ...each, severity: "error" } : each;
}

export async function runCase(
  core: Core,
  suite: Suite,
  testCase: Case,
  options: RunOptions = {},
): Promise<Verdict> {
  const { evaluator, environment } = core;
  const { value: stored, problems: general } = await prepareSuite(core, suite);
  const expected = objectAt(testCase.node.value, "expect") ?? {};
  const broken = (problems: readonly Problem[]): Verdict => ({
    outcome: "broken",
    problems: distinct([...general, ...problems]),
    mismatches: [],
    expected,
    definition: stored?.definition,
  });
  if (stored === undefined || hasErrors(testCase.problems)) return broken(testCase.problems);

  const { value, problems } = await guarded(testCase.location, async (): Promise<Outcome<Verdict>> => {
    const evaluation = await evaluateCase(evaluator, environment, stored, testCase);
    const own = evaluation.problems.map(asError);
    const causes = lintCase(suite, testCase, stored.definition, environment);
    if (hasErrors(own)) return { problems: withCauses(causes, own) };
    const verdict = judge(testCase, expected, evaluation);
    const branches = options.coverage ? await branchesOf(evaluator, stored, evaluation) : undefined;
    const idle = evaluation.calls ? idleExpectations(testCase, evaluation.calls, stored) : [];
    const problems = distinct([...general, ...withCauses(causes, [...own, ...verdict.problems]), ...idle]);
    return { value: { ...verdict, problems, definition: stored.definition, branches }, problems: [] };
  });
  return value ?? broken(problems);
}

const resultOf: Readonly<Record<StatusBlock, string>> = {
  details: "details",
  healthPolicy: "healthy",
  customStatus: "message",
};

function judge(testCase: Case, expected: JsonObject, evaluation: CaseEvaluation): Verdict {
  const actual = actualOf(evaluation, expected);
  const { error: wanted = null, ...rest } = expected;
  const isExpected = (message: Json | undefined): boolean =>
    typeof wanted === "string" && typeof message === "string" && message.includes(wanted);
  const place = (path: JsonPath): Location => locateValue(testCase.node, ["expect", ...path]);

  // What follows from a failure to render is no news.
  const isSpoilt = evaluation.rendered === undefined && !isExpected(actual.error);
  const found = isSpoilt ? [] : differences(rest, actual);
  const wantsOtherError =
    wanted === null ? "error" in expected && "error" in actual : !isExpected(actual.error);
  if (wantsOtherError) found.push({ path: ["error"], expected: wanted, actual: actual.error });
  const mismatches = found.map((each): Mismatch => {
    const message = describe(each.path, each.expected, each.actual) + hintFor(each.path, actual, evaluation);
    return { ...each, location: place(each.path), message };
  });

  const unexpected =
    "error" in expected
      ? []
      : [
          ...evaluation.errors,
          ...stepProblems(testCase, expected, evaluation),
          ...statusProblems(testCase, expected, evaluation),
        ];
  const related = evaluation.errors.flatMap((each) => each.related ?? []);
  const problems = [
    ...unexpected,
    ...mismatches.map(({ path, location, message }) => ({
      ...problem("error", "case-failed", location, message),
      ...(path[0] === "error" && { related }),
    })),
  ];
  const keepsError = hasErrors(unexpected) || wanted !== null;
  const stillHolds = isExpected(actual.error) || (expected.error === null && actual.error === undefined);
  const error = stillHolds ? wanted : keepsError ? actual.error : undefined;
  const accepted = {
    ...(evaluation.rendered && (inShapeOf(rest, actual) as JsonObject)),
    ...(error !== undefined && { error }),
  };
  return {
    outcome: hasErrors(problems) ? "failed" : "passed",
    problems,
    mismatches,
    expected,
    actual,
    accepted,
  };
}

/** A step that fails itself passes only in a case that looks at how it ends. */
function stepProblems({ location }: Case, expected: JsonObject, { calls }: CaseEvaluation): Problem[] {
  const failure = calls && stepFailure(calls);
  if (failure === undefined || "calls" in expected || "message" in expected) return [];
  const message = `The step fails with ${stringifyJson(failure)}. If it should, expect that in error.`;
  return [problem("error", "case-failed", location, message)];
}

/** The fallback for a block that fails is what KubeVela reports, but is easily taken for the block's answer. */
function statusProblems({ node }: Case, expected: JsonObject, { status }: CaseEvaluation): Problem[] {
  return (status?.faults ?? []).flatMap(({ block, detail, location, message, fallback }) => {
    const path = [resultOf[block], ...(detail === undefined ? [] : [detail])];
    const isAsked = valueAt(expected, ...path) !== undefined;
    if (!isAsked && node.value.live === undefined) return [];
    const text = `${message}. KubeVela hides this error and reports ${fallback}.`;
    const place = locateKey(node, isAsked ? ["expect", ...path] : ["live"]);
    const related = [{ location, message: "It fails here" }];
    return [{ ...problem("warning", "status-error", place, text), related }];
  });
}

function describe(path: JsonPath, expected: Json, actual: Json | undefined): string {
  const subject = formatPath(path);
  if (subject === "error" && expected !== null) {
    const wanted = `An error with ${stringifyJson(expected)} was expected`;
    return typeof actual === "string"
      ? `${wanted}, but the error is: ${actual}`
      : `${wanted}, but there is none.`;
  }
  if (expected === null) return `${subject} should be absent, but is ${show(actual ?? null)}.`;
  if (actual === undefined) return `${subject} should be ${show(expected)}, but is absent.`;
  if (Array.isArray(expected) && Array.isArray(actual))
    return `${subject} should have ${expected.length} item${expected.length === 1 ? "" : "s"}, but has ${actual.length}.`;
  const say = typeof expected === typeof actual || typeof expected === "object" ? show : describeValue;
  return `${subject} should be ${say(expected)}, but is ${say(actual)}.`;
}

function show(value: Json): string {
  return typeof value === "object" ? describeValue(value) : stringifyJson(value);
}

function hintFor(path: JsonPath, actual: JsonObject, { calls }: CaseEvaluation): string {
  const [key, parent] = [path.at(-1), valueAt(actual, ...path.slice(0, -1))];
  if (valueAt(actual, ...path) !== undefined && path.join() !== "calls") return "";
  const meant =
    typeof key === "string" && path.length > 1 && isObject(parent) && nearestTo(key, Object.keys(parent));
  if (meant) return ` Did you mean ${meant}?`;
  const stop = path[0] === "calls" && path.length <= 2 && calls?.stoppedAt;
  return stop ? ` The step stops at ${callName(stop)}.` : "";
}
