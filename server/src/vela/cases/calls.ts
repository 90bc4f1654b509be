/** The calls that a template makes in a case. */
import {
  formatPath,
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  objectAt,
  stringAt,
  valueAt,
} from "../../base/json";
import type { Problem } from "../../base/problem";
import { locateKey } from "../../yaml/navigate";
import type { Stored } from "../definition/stored";
import { type Call, callName, namesOfCall, unknownArgument } from "../packages/calls";
import { unknownKey } from "./form";
import type { Case } from "./model";

export interface Calls {
  /** In order, up to and including `stoppedAt`. */
  readonly made: readonly Call[];
  /** The call that fails the step, ends the workflow or keeps the step waiting. */
  readonly stoppedAt?: Call;
  /** Why a call cannot be made, though all before it have answered. */
  readonly faults: readonly string[];
}

export function callsMade(calls: readonly Call[]): Calls {
  const made: Call[] = [];
  let anyIsUnanswered = false;
  let lastIsUnanswered = false;
  for (const call of calls) {
    made.push(call);
    // A call without an answer may explain any later hole.
    const hole = anyIsUnanswered ? undefined : holeIn(call.arguments);
    if (hole) {
      const fault = `The call ${callName(call)} has no value for ${formatPath(hole) || "its input"}.`;
      return { made, stoppedAt: call, faults: [fault] };
    }
    // What follows a call without an answer is a guess, so it does not end the list.
    if (!lastIsUnanswered && halts(call)) return { made, stoppedAt: call, faults: [] };
    if (call.action?.effect === "read" || call.action?.effect === "write") lastIsUnanswered = !call.ran;
    anyIsUnanswered ||= lastIsUnanswered || (isAction(call, "DoVar") && !call.ran);
  }
  return { made, faults: [] };
}

function isAction({ action }: Call, name: string): boolean {
  return action?.name.endsWith(`.#${name}`) ?? false;
}

function halts(call: Call): boolean {
  if (isAction(call, "ConditionalWait")) return valueAt(call.arguments, "continue") === false;
  return isAction(call, "Fail") || isAction(call, "Break");
}

function holeIn(value: Json, path: JsonPath = []): JsonPath | undefined {
  if (value === unknownArgument) return path;
  const children = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
  return children.map(([step, child]) => holeIn(child, [...path, step])).find(Boolean);
}

/** The last that a call has put in the step's status. */
export function stepMessage({ made }: Calls): string {
  const messages = made
    .filter((call) => call.action?.effect === "flow" && (halts(call) || !isAction(call, "ConditionalWait")))
    .flatMap((call) => stringAt(call.arguments, "message") ?? []);
  return messages.at(-1) ?? "";
}

/** The message with which the step fails itself. */
export function stepFailure({ made }: Calls): string | undefined {
  const call = made.find((each) => isAction(each, "Fail"));
  return call && (stringAt(call.arguments, "message") ?? "");
}

export function callData(call: Call): JsonObject {
  const { action, provider } = call;
  return {
    name: callName(call),
    call: action?.name ?? provider,
    effect: action?.effect ?? null,
    arguments: call.arguments,
  };
}

export function returnsProblems({ node }: Case, calls: readonly Call[], { definition }: Stored): Problem[] {
  const known = new Set(calls.flatMap(namesOfCall));
  return Object.keys(objectAt(node.value, "returns") ?? {})
    .filter((key) => !known.has(key))
    .map((key) => {
      const message = `${definition.name} makes no call ${key} in this case.`;
      return unknownKey(locateKey(node, ["returns", key]), key, calls.map(callName), message);
    });
}
