/** What came out of a case, in the forms in which its `expect` is written. */
import {
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  objectAt,
  stringifyJson,
  valueAt,
  withValueAt,
} from "../../base/json";
import { pathOfKey } from "../application/parameter-key";
import { type Call, callName, namesOfCall } from "../packages/calls";
import { callData, stepFailure, stepMessage } from "./calls";
import type { CaseEvaluation } from "./evaluate";

/** All that `expect` could ask for. An empty `outputs`, `details` or `calls` is left out unless it does ask. */
export function actualOf(
  { rendered, calls, status, hasLive, errors }: CaseEvaluation,
  expect: JsonObject,
): JsonObject {
  const objects = rendered?.objects ?? [];
  const output = rendered?.transform ?? objects.find(({ key }) => key === undefined)?.resource;
  const outputs = objects.flatMap(({ key, resource }) =>
    key === undefined ? [] : [[key, resource] as const],
  );
  const isStep = rendered?.calls !== undefined;
  // Many a block fails without `live`, and that must not pass for the error which a case expects of the template.
  const isAboutStatus = hasLive === true || ["healthy", "message", "details"].some((key) => key in expect);
  const failures = [
    ...errors.map(({ message }) => message),
    ...(status && isAboutStatus ? status.faults : []).map(({ message }) => message),
    ...[(calls && stepFailure(calls)) ?? []].flat(),
  ];
  const wants = (key: string, count: number): boolean => count > 0 || (expect[key] ?? null) !== null;
  const details = status && detailsAs(objectAt(expect, "details"), status.status.details);
  return {
    ...(output !== undefined && { output }),
    ...(rendered && wants("outputs", outputs.length) && { outputs: Object.fromEntries(outputs) }),
    ...(status && { healthy: status.status.healthy, message: status.status.message }),
    ...(details && wants("details", Object.keys(details).length) && { details }),
    ...(calls && isStep && { message: stepMessage(calls) }),
    ...(calls && wants("calls", calls.made.length) && { calls: callsAs(expect.calls, calls.made) }),
    ...(failures.length > 0 && { error: failures.join("\n") }),
  };
}

/** KubeVela reports each detail as text, but `ready: 2` is what people write. */
function detailsAs(expected: JsonObject | undefined, details: Readonly<Record<string, string>>): JsonObject {
  return Object.fromEntries(
    Object.entries(details).map(([key, text]) => {
      const written = valueAt(expected, key) ?? null;
      return [
        key,
        written !== null && typeof written !== "object" && stringifyJson(written) === text ? written : text,
      ];
    }),
  );
}

function callsAs(expected: Json | undefined, calls: readonly Call[]): Json {
  if (!isObject(expected)) {
    const written = Array.isArray(expected) ? expected : [];
    return calls.map((call, index) => listed(written[index] ?? written[0], call));
  }
  // Of several calls to one function, the first answers to its name.
  return calls.reduce<Json>((all, call) => {
    const path = placeIn(expected, call);
    return valueAt(all, ...path) === undefined
      ? withValueAt(all, path, keyed(valueAt(expected, ...path), call))
      : all;
  }, {});
}

/** A case may nest a call as the template does. Otherwise `fail: null` would hold while `fail.stop` is made. */
function placeIn(expected: JsonObject, call: Call): JsonPath {
  const key = namesOfCall(call).find((name) => Object.hasOwn(expected, name));
  const path = pathOfKey(call.path).map(String);
  return key === undefined && Object.hasOwn(expected, path[0] ?? "") ? path : [key ?? callName(call)];
}

/** An item is a name, a function, or a map as `vela-ls render` prints it. */
function listed(written: Json | undefined, call: Call): Json {
  if (typeof written === "string") return namesOfCall(call).includes(written) ? written : callName(call);
  const aliases = ["$params", "params"].filter((key) => valueAt(written, key) !== undefined);
  return { ...callData(call), ...Object.fromEntries(aliases.map((key) => [key, call.arguments])) };
}

/** A value is the arguments, unless all its keys are those of an item. */
function keyed(written: Json | undefined, call: Call): Json {
  const keys = isObject(written) ? Object.keys(written) : [];
  const isItem = keys.some(
    (key) => /^(call|arguments|\$?params)$/.test(key) && valueAt(call.arguments, key) === undefined,
  );
  return isItem ? listed(written, call) : call.arguments;
}
