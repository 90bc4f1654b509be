/** What a definition's previews, hints and lenses are made from: a chosen case, or else the sample. */
import { type JsonObject, objectAt, stringAt } from "../../base/json";
import { hasErrors, type Outcome, type Problem } from "../../base/problem";
import { evaluateCase } from "../../vela/cases/evaluate";
import type { Case } from "../../vela/cases/model";
import type { Stored } from "../../vela/definition/stored";
import { renderAlone, type RenderedAlone } from "../../vela/render/alone";
import { type Subject, subjectAlone } from "../../vela/status/states";
import type { StatusResult } from "../../vela/status/status";
import type { Core } from "../core";
import type { ChosenCase } from "./chosen";

export interface Scene {
  readonly rendered: RenderedAlone;
  /** For the status in each state of the objects. */
  readonly subject: Subject;
  /** The state that a case itself is about. */
  readonly own?: StatusResult & { readonly context: JsonObject };
}

export async function sceneOf(
  { evaluator, environment }: Core,
  stored: Stored,
  chosen?: ChosenCase,
): Promise<Outcome<Scene>> {
  if (chosen === undefined) {
    const { value: rendered, problems } = await renderAlone(evaluator, stored);
    return { value: rendered && { rendered, subject: subjectAlone(stored, rendered) }, problems };
  }
  const { testCase } = chosen;
  const faults = [...chosen.problems, ...(testCase?.problems ?? [])];
  if (testCase === undefined || hasErrors(faults)) return { problems: placed(faults, chosen) };

  const evaluation = await evaluateCase(evaluator, environment, stored, testCase);
  const { rendered, status, statusContext: context } = evaluation;
  const problems = placed([...evaluation.problems, ...evaluation.errors], chosen);
  if (rendered === undefined) return { problems };
  const { input, objects, properties } = rendered;
  const subject = input
    ? {
        stored,
        owner: input.owner,
        properties,
        objects: objects.filter(({ stage }) => stage === input.uses.length - 1),
      }
    : subjectAlone(stored, rendered);
  const own = status && context && isAboutStatus(testCase) ? { ...status, context } : undefined;
  return { value: { rendered, subject, own }, problems };
}

function isAboutStatus({ node: { value } }: Case): boolean {
  const expected = Object.keys(objectAt(value, "expect") ?? {});
  return (
    objectAt(value, "live") !== undefined ||
    expected.some((key) => ["healthy", "message", "details"].includes(key))
  );
}

/** A draft is in no file, so its problems stand in the definition. */
function placed(problems: readonly Problem[], { choice, definition }: ChosenCase): readonly Problem[] {
  if ("uri" in choice) return problems;
  return problems.map((each) => ({ ...each, location: each.related?.[0]?.location ?? definition.location }));
}

/** The error with which a case is meant to fail, if it is among `problems`. */
export function expectedError({ testCase }: ChosenCase, problems: readonly Problem[]): Problem | undefined {
  const wanted = stringAt(testCase?.node.value, "expect", "error");
  return wanted ? problems.find(({ message }) => message.includes(wanted)) : undefined;
}
