/** Says what a validator such as `list.MinItems(1)` or `matchN` wants of a property. */
import { isObject, type Json, startsWith } from "../../base/json";
import { clipped } from "../../base/text";
import { type Code, offsetOfByte } from "../../cue/engine/code";
import type { CueError } from "../../cue/engine/engine";
import { breachIn, incompleteValueIn } from "../../cue/engine/messages";
import type { Call, Node } from "../../cue/syntax/ast";
import { children } from "../../cue/syntax/tree";
import { templateFile } from "./template";

/** CUE also lists why each schema of a failed `matchN` did not match, though none of them had to. */
export function withoutUnmatched(errors: readonly CueError[], code: Code): readonly CueError[] {
  const failed = errors.flatMap((error) => {
    const call = breachIn(error.message)?.bound === "matchN" ? callOf(error, "matchN", code) : undefined;
    return call ? [{ path: error.path, call }] : [];
  });
  const isReason = (error: CueError, { path, call }: (typeof failed)[number]): boolean => {
    if (!startsWith(error.path, path) || breachIn(error.message)?.bound === "matchN") return false;
    const isInside = offsetsIn(error, code)
      .map((offset) => offsetOfByte(code.text, offset))
      .some((offset) => offset >= call.start && offset < call.end);
    // The errors of a schema that is only named lie elsewhere.
    return isInside || (namesSchemas(call) && !incompleteValueIn(error.message));
  };
  return errors.filter((error) => !failed.some((each) => isReason(error, each)));
}

function namesSchemas({ args: [, schemas] }: Call): boolean {
  return (
    schemas?.kind !== "list" ||
    children(schemas).some(({ kind }) => kind === "identifier" || kind === "selector")
  );
}

/**
 * Words to follow "must". There are none for a scalar under a plain bound or validator, since it is best
 * explained by quoting it.
 */
export function demandOf(
  errors: readonly CueError[],
  found: Json | undefined,
  code: Code,
): string | undefined {
  const [error] = errors;
  const breach = error && breachIn(error.message);
  if (error === undefined || breach === undefined || errors.some(({ message }) => message !== error.message))
    return undefined;
  const { bound, reason } = breach;
  const call = /^match(N|If)$/.test(bound) ? callOf(error, bound, code) : undefined;
  const [count, schemas] = call?.args ?? [];
  if (bound === "matchN" && count && schemas) {
    const wanted = textOf(count, code).replace(/^0$/, "none").replace(/^\d+$/, "exactly $&");
    const matched = /^(\d+) matched/.exec(reason ?? "")?.[1]?.replace(/^0$/, "none");
    return `match ${wanted} of ${textOf(schemas, code)}${matched ? `, but matches ${matched}` : ""}`;
  }
  const size = Array.isArray(found) ? found.length : isObject(found) ? Object.keys(found).length : undefined;
  if (call === undefined && found !== undefined && size === undefined) return undefined;
  const demand = `satisfy ${call ? textOf(call, code) : bound}`;
  if (!/^(list|struct)\.M(in|ax)(Items|Fields)\(/.test(bound))
    return reason === undefined ? demand : `${demand}: ${clipped(reason, 160)}`;
  if (size === undefined) return demand;
  return `${demand}, but has ${size} ${Array.isArray(found) ? "item" : "key"}${size === 1 ? "" : "s"}`;
}

/** CUE's message leaves out the arguments of `matchN` and `matchIf`. */
function callOf(error: CueError, name: string, code: Code): Call | undefined {
  return offsetsIn(error, code)
    .filter((offset) => code.isAt(offset, `${name}(`))
    .map((offset) => code.nodesAt(offset).findLast((node) => node.kind === "call"))
    .find(Boolean);
}

function offsetsIn({ positions }: CueError, code: Code): number[] {
  return positions.flatMap(({ file, offset }) =>
    file === templateFile && code.contains(offset) ? [offset] : [],
  );
}

/** On one line. */
function textOf({ start, end }: Node, code: Code): string {
  const line = code.text
    .slice(start, end)
    .replace(/\n\s*\/\/.*/g, "")
    .replace(/(?<=[[{(])\s*\n\s*|,?\s*\n\s*(?=[\]})])/g, "")
    .replace(/(?<=[|&])\s*\n\s*/g, " ")
    .replace(/,?\s*\n\s*/g, ", ");
  return clipped(line, 120);
}
