/** Tells which operation of a JSON patch has failed, and why, from the message of KubeVela's library. */
import { type JsonObject, type JsonPath, listAt, stringAt } from "../../base/json";

export interface FailedOperation {
  readonly message: string;
  /** Set if the operation is among the properties. */
  readonly property?: JsonPath;
}

const prefix = "failed to apply json patch: ";

export function isOfJsonPatch(error: string): boolean {
  return error.startsWith(prefix);
}

/** Undefined for any other error, and for one of a form that we do not know. */
export function failedOperation(
  error: string,
  properties: JsonObject | undefined,
): FailedOperation | undefined {
  const reason = isOfJsonPatch(error) ? error.slice(prefix.length) : "";
  const operations = listAt(properties, "operations");
  const find = (op: string, field: string, value: string): JsonPath | undefined => {
    const fits = operations.map((each) => stringAt(each, "op") === op && stringAt(each, field) === value);
    // Of two that remove the same field, it is the second that fails.
    const index = op === "remove" ? fits.lastIndexOf(true) : fits.indexOf(true);
    return index < 0 ? undefined : ["operations", index, field];
  };

  const stray = /^Unexpected kind: (.*)$/s.exec(reason)?.[1];
  if (stray !== undefined) {
    const message = "An operation's op must be add, remove, replace, move, copy or test.";
    return { message, property: find(stray, "op", stray) };
  }
  const op = /^(?:error in )?(add|remove|replace|move|copy|test)/.exec(reason)?.[1];
  const pointer = /(?:path|key|from|value):? ["']?(\/.*?)["']?(?::? failed)?(?:: |$)/.exec(reason)?.[1];
  if (op === undefined || pointer === undefined) return undefined;
  const property = find(op, "path", pointer) ?? find(op, "from", pointer);
  if (reason.startsWith("testing value"))
    return { message: `The test fails: the workload has another value at ${pointer}.`, property };
  const isTarget = op === "add" || /destination/.test(reason);
  const lack = isTarget ? `no place for ${pointer}. What it goes into must exist` : `nothing at ${pointer}`;
  return { message: `The ${op} operation fails: the workload has ${lack}.`, property };
}
