/** Reads what evaluation says. CUE's errors have no codes, so another release may need other patterns here. */
import type { Symptom } from "../../base/symptom";

/** Two things that do not unify. For a bound, the value comes first. */
interface Clash {
  readonly sides: readonly [string, string];
  readonly isBound: boolean;
}

export const notAllowed = "field not allowed";

/** The name that an error of CUE says is no field. */
export function absentKeyIn(message: string): { key: string; optional: boolean } | undefined {
  const [, kind, key] = /(undefined|optional) field: "?(.*?)"?$/s.exec(message) ?? [];
  return key === undefined
    ? undefined
    : { key: key.replace(/\\(["\\])/g, "$1"), optional: kind === "optional" };
}

/** The same name with its quotes, which tell the key `"#a"` from the definition `#a`. */
export function absentLabelIn(message: string): string | undefined {
  return /(?:undefined|optional) field: (\S+)$/.exec(message)?.[1];
}

export function unusedImportIn(message: string): string | undefined {
  return /^imported and not used: "(.+?)"/.exec(message)?.[1];
}

/** The optional field that an error says was read without a guard, unless it is a call's `$returns`. */
export function unguardedField(message: string): string | undefined {
  return /cannot reference optional field: "?([^\s"$][^\s"]*)/.exec(message)?.[1];
}

/** The parts of an error about a bound or a validator. Each of them may hold parentheses of its own. */
export function breachIn(message: string): { value: string; bound: string; reason?: string } | undefined {
  const lead = "invalid value ";
  if (!message.startsWith(lead)) return undefined;
  const tokens = [...message.matchAll(/"(?:[^"\\]|\\.)*"| \((?:out of bound|does not satisfy) |[()]/gs)];
  const opening = tokens.find(([text]) => text.startsWith(" ("));
  if (opening === undefined) return undefined;
  let depth = 1;
  for (const { 0: text, index } of tokens.slice(tokens.indexOf(opening) + 1)) {
    depth += text === "(" ? 1 : text === ")" ? -1 : 0;
    if (depth > 0) continue;
    return {
      value: message.slice(lead.length, opening.index),
      bound: message.slice(opening.index + opening[0].length, index),
      reason: message.slice(index + "): ".length) || undefined,
    };
  }
  return undefined;
}

export function clashOf(message: string): Clash | undefined {
  const breach = breachIn(message);
  if (breach) return { sides: [breach.value, breach.bound], isBound: true };
  const pair = /^conflicting values (.*?)(?: \(mismatched types \S+ and \S+\))?$/s.exec(message)?.[1];
  // The word that parts them is the first one outside a string.
  const parting = [...(pair?.matchAll(/"(?:[^"\\]|\\.)*"| and /g) ?? [])].find(([text]) => text === " and ");
  return pair && parting
    ? { sides: [pair.slice(0, parting.index), pair.slice(parting.index + 5)], isBound: false }
    : undefined;
}

/** The types of two values that clash, if they differ. */
export function mismatchedTypesIn(message: string): string[] | undefined {
  return /\(mismatched types (\S+) and (\S+)\)$/.exec(message)?.slice(1);
}

/** Also where it is only the reason for another error. */
export function isConflict(message: string): boolean {
  return message.includes("conflicting values");
}

/** The type or the bound that a field has in place of a value. */
export function incompleteValueIn(message: string): string | undefined {
  return /^incomplete value (.*)$/s.exec(message)?.[1];
}

/** As `incompleteValueIn`, and also where JSON or an operator needs the value. */
export function holeIn(message: string): { type: string; operator?: string } | undefined {
  const [, operand, operator] = /^non-concrete value (\S+) in operand to (\S+)$/.exec(message) ?? [];
  const inJson = /^cannot convert incomplete value "(.*)" to JSON$/s.exec(message)?.[1];
  const type = operand ?? inJson ?? incompleteValueIn(message);
  return type === undefined ? undefined : { type, operator };
}

/** A field that is marked with `!`. */
export function isUnsetRequired(message: string): boolean {
  return message.startsWith("field is required but not present");
}

/** More data, such as a longer list, may mend it. */
export function wantsMoreData(message: string): boolean {
  return /index out of range|incomplete|non-concrete/.test(message);
}

/** For the errors that have no parts to read. One message may quote another, so the order counts. */
const symptoms: readonly (readonly [RegExp, Symptom])[] = [
  [/unresolved disjunction/, "undecided"],
  [/want list or struct/, "not-indexable"],
  [/error in call to.*(Unmarshal|Decode|Parse|Validate|Atoi|\b(net|time|regexp)\.)/s, "failed-parse"],
  [/error in call to/, "failed-call"],
  [/index out of range|division by zero/, "bad-operand"],
  [/conflicting values (true|false) and (true|false)/, "false-assertion"],
  [/undefined field/, "absent-key"],
  [/conflicting values/, "conflict"],
];

export function symptomIn(messages: readonly string[]): Symptom | undefined {
  return symptoms.find(([pattern]) => messages.some((message) => pattern.test(message)))?.[1];
}
