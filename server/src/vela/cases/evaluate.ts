/** What a case's inputs give, whatever it expects. */
import { formatPath, type Json, type JsonObject, mergedOver, objectAt, valueAt } from "../../base/json";
import { hasErrors, type Problem, problem } from "../../base/problem";
import type { Evaluator } from "../../cue/engine/evaluator";
import { locateKey, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlMap } from "../../yaml/node";
import { locateProperty, locateType } from "../application/spec";
import { isTerraform, type Stored } from "../definition/stored";
import type { Catalog } from "../model";
import { type Attempt, attemptAlone, type RenderedAlone, type Setting } from "../render/alone";
import type { RenderedObject } from "../render/component";
import type { StageFinding } from "../render/findings";
import { sampleOwner } from "../render/sample-context";
import { statusOf, type StatusResult } from "../status/status";
import { callsMade, type Calls, returnsProblems } from "./calls";
import { unknownKey } from "./form";
import { type Case, invalidCase } from "./model";
import { entriesOf, settingOf, workloadOf } from "./setting";

export interface CaseEvaluation {
  /** Absent if KubeVela would fail, or the case cannot be evaluated. */
  readonly rendered?: RenderedAlone;
  readonly refused?: Attempt["refused"];
  /** Those of the definition's own template. */
  readonly calls?: Calls;
  /** For a component or a trait. */
  readonly status?: StatusResult;
  readonly hasLive?: boolean;
  /** What the status blocks saw. */
  readonly statusContext?: JsonObject;
  /** Why the definition fails with these inputs, which `expect.error` may ask for. They stand in the case. */
  readonly errors: readonly Problem[];
  /** What is wrong with the case itself. */
  readonly problems: readonly Problem[];
}

export async function evaluateCase(
  evaluator: Evaluator,
  catalog: Catalog,
  stored: Stored,
  testCase: Case,
): Promise<CaseEvaluation> {
  const { node } = testCase;
  const { value: setting, problems: own } = await settingOf(evaluator, catalog, stored, testCase);
  const problems = [...testCase.problems, ...own];
  if (setting === undefined) return { errors: [], problems };

  const properties = objectAt(node.value, "properties") ?? {};
  const { result, findings, refused } = await attemptAlone(evaluator, stored, properties, setting);
  const ownStage = setting.workload?.uses.length ?? Number(stored.definition.kind === "trait");
  if (result === undefined) {
    const failures = findings.filter(({ severity }) => severity === "error");
    // A template without stages reports on stage 0.
    const isOwn = ({ stage }: StageFinding): boolean => stage === ownStage || !setting.workload;
    problems.push(...failures.filter((each) => !isOwn(each)).map((each) => inWorkload(each, testCase)));
    problems.push(...failures.flatMap((each) => inReturns(each, testCase) ?? []));
    const errors = failures.filter((each) => isOwn(each) && !inReturns(each, testCase));
    return { errors: errors.map((each) => inCase(each, testCase)), problems, refused };
  }

  const rendered = { ...result, sampled: false };
  const all = result.calls ?? result.stages?.[ownStage]?.calls ?? [];
  const calls = callsMade(all);
  problems.push(...returnsProblems(testCase, all, stored));
  const objects = result.objects.filter(({ stage }) => stage === ownStage);
  const hasStatus = !["policy", "workflow-step"].includes(stored.definition.kind);
  problems.push(...liveProblems(node, objects, hasStatus, stored));
  const errors = setting.returns ? calls.faults.map((each) => callFailure(each, testCase)) : [];
  if (!hasStatus || hasErrors(problems)) return { rendered, calls, errors, problems };

  const statusContext = contextWith(valueAt(node.value, "live"), objects, setting, properties);
  const status = isTerraform(stored)
    ? terraformStatus(statusContext)
    : await statusOf(evaluator, stored, statusContext, properties);
  return {
    rendered,
    calls,
    status,
    hasLive: nodeAt(node, "live") !== undefined,
    statusContext,
    errors,
    problems,
  };
}

function inCase({ code, message, property, places }: StageFinding, { node, location }: Case): Problem {
  const isWritten = property !== undefined && nodeAt(node, "properties") !== undefined;
  const related = places
    .slice(0, 3)
    .map((each) => ({ location: each, message: property ? "Declared here" : "It fails here" }));
  const place = isWritten ? locateValue(node, ["properties", ...property]) : location;
  return { ...problem("error", code, place, message), related, property };
}

function inWorkload(finding: StageFinding, testCase: Case): Problem {
  const workload = workloadOf(testCase.node);
  const entry = workload && entriesOf(workload)[finding.stage];
  const { property, message } = finding;
  const location = entry && (property ? locateProperty(entry, property) : locateType(entry));
  return {
    ...inCase(finding, testCase),
    location: location ?? locateKey(testCase.node, ["workload"]),
    message: property ? message : `The workload does not render: ${message}`,
  };
}

function inReturns({ returns, message }: StageFinding, { node }: Case): Problem | undefined {
  return returns === undefined ? undefined : invalidCase(locateKey(node, ["returns", returns]), message);
}

function callFailure(message: string, { location }: Case): Problem {
  return problem("error", "call-failed", location, message);
}

function liveProblems(
  testCase: YamlMap,
  objects: readonly RenderedObject[],
  hasStatus: boolean,
  { definition: { kind, name } }: Stored,
): Problem[] {
  if (objectAt(testCase.value, "live") === undefined) return [];
  if (!hasStatus)
    return [
      invalidCase(locateKey(testCase, ["live"]), `A ${kind} has no status blocks, so nothing reads live.`),
    ];
  const keys = objects.flatMap(({ key }) => key ?? []);
  const problems = Object.keys(objectAt(testCase.value, "live", "outputs") ?? {})
    .filter((key) => !keys.includes(key))
    .map((key) => {
      const message = `${name} renders no ${formatPath(["outputs", key])} in this case.`;
      return unknownKey(locateKey(testCase, ["live", "outputs", key]), key, keys, message);
    });
  if (kind !== "trait" || nodeAt(testCase, "live", "output") === undefined) return problems;
  const message = "The status blocks of a trait see only its own outputs, so nothing reads live.output.";
  return [...problems, problem("warning", "invalid-case", locateKey(testCase, ["live", "output"]), message)];
}

function contextWith(
  live: Json | undefined,
  objects: readonly RenderedObject[],
  { owner = sampleOwner }: Setting,
  properties: JsonObject,
): JsonObject {
  const workload = objects.find(({ key }) => key === undefined);
  const outputs = objects.flatMap(({ key, resource }) =>
    key === undefined ? [] : [[key, mergedOver(resource, objectAt(live, "outputs", key) ?? {})] as const],
  );
  return {
    name: owner.name,
    appName: owner.application.name,
    appRevision: owner.application.revision,
    parameter: properties,
    ...(workload && { output: mergedOver(workload.resource, objectAt(live, "output") ?? {}) }),
    ...(outputs.length > 0 && { outputs: Object.fromEntries(outputs) }),
  };
}

/** The controller judges a Terraform component itself. */
function terraformStatus(context: JsonObject): StatusResult {
  const { state, message } = objectAt(context, "output", "status", "apply") ?? {};
  const status = {
    healthy: state === "Available",
    message: typeof message === "string" ? message : "",
    details: {},
  };
  return { status, faults: [] };
}
