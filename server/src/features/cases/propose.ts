/** Makes a case that passes today, from inputs. */
import type { JsonObject } from "../../base/json";
import { hasErrors, type Outcome } from "../../base/problem";
import { guarded } from "../../cue/engine/evaluator";
import type { CaseProposal, Refusable } from "../../protocol";
import { type CaseEvaluation, evaluateCase } from "../../vela/cases/evaluate";
import { readDraftCase } from "../../vela/cases/read";
import { withStored } from "../../vela/definition/stored";
import type { Definition } from "../../vela/model";
import { writeYaml } from "../../yaml/write";
import type { Core } from "../core";
import { expectationsOf } from "./expectations";
import { homeOf } from "./home";
import type { Source } from "./sources";

/** `folders` are the workspace's, and `near` is a file that the user is working on. */
export async function proposeCase(
  core: Core,
  { value: source, refusal }: Refusable<Source>,
  folders: readonly string[],
  near: string,
): Promise<Refusable<CaseProposal>> {
  if (source === undefined) return { refusal };
  const { definition, inputs } = source;
  const home = homeOf(definition, core.environment, folders, near);
  if (home.value === undefined) return home;
  const tried = await tryInputs(core, definition, inputs, home.value.file);
  if (tried.value === undefined) return tried;

  const expect = expectationsOf(tried.value, inputs.live !== undefined);
  const failure =
    `${definition.name} fails with these inputs, so the case expects that error. ` +
    "Remove expect.error to have the case fail until that is mended.";
  const item = { ...inputs, ...(Object.keys(expect).length > 0 && { expect }) };
  return {
    value: {
      ...home.value,
      uri: definition.location.uri,
      definition: definition.name,
      case: { yaml: writeYaml(item) },
      name: unused(source.name, home.value.taken),
      notes: [...(source.notes ?? []), ...("error" in expect ? [failure] : []), ...home.value.notes],
    },
  };
}

/** Evaluates them as a case in the file `uri`. A failure of the definition is a result, too. */
export async function tryInputs(
  { evaluator, environment }: Core,
  definition: Definition,
  inputs: JsonObject,
  uri = definition.location.uri,
): Promise<Refusable<CaseEvaluation>> {
  const { value: testCase, problems: faults } = readDraftCase(writeYaml(inputs), uri);
  const evaluate = (): Promise<Outcome<CaseEvaluation>> =>
    withStored(evaluator, definition, async (stored) => {
      if (testCase === undefined || hasErrors(testCase.problems))
        return { problems: testCase?.problems ?? faults };
      const value = await evaluateCase(evaluator, environment, stored, testCase);
      return { value, problems: value.problems };
    });
  const { value, problems } = await guarded(definition.location, evaluate);
  const reason = problems.find(({ severity, code }) => severity === "error" || code === "missing-built-ins");
  return value && !reason
    ? { value }
    : { refusal: (reason ?? problems[0])?.message ?? "It cannot be evaluated." };
}

function unused(wish: string, taken: readonly string[]): string {
  let name = wish;
  for (let number = 2; taken.includes(name); number++) name = `${wish} ${number}`;
  return name;
}
