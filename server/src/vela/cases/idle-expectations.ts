/** That a call is not made proves nothing if there is no such call, or if it hangs on a result that is not given. */
import { objectAt } from "../../base/json";
import { type Problem, problem } from "../../base/problem";
import { encloses } from "../../base/span";
import { importsIn, type Name, namesIn } from "../../cue/names";
import { mergedFieldsNamed } from "../../cue/scopes";
import type { SourceFile } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { labelName, walk } from "../../cue/syntax/tree";
import { locateKey } from "../../yaml/navigate";
import type { Stored } from "../definition/stored";
import { awaitedCall } from "../packages/awaited";
import { callName } from "../packages/calls";
import type { Calls } from "./calls";
import type { Case } from "./model";

export function idleExpectations({ node }: Case, { made }: Calls, { template }: Stored): Problem[] {
  const absent = Object.entries(objectAt(node.value, "expect", "calls") ?? {}).filter(
    ([, expected]) => expected === null,
  );
  if (absent.length === 0) return [];
  const syntax = template?.syntax ?? parseCue("");
  const names = namesIn(syntax);
  const unanswered = awaitedCall(made, syntax);
  return absent.flatMap(([key]) => {
    const message = mayBeCall(key, syntax, names)
      ? unanswered &&
        `The call ${callName(unanswered)} has no result in returns, so what depends on it is not made either.`
      : `There is no call ${key}, so this always holds.`;
    const place = locateKey(node, ["expect", "calls", key]);
    return message ? [problem("warning", "invalid-case", place, message)] : [];
  });
}

/** A key is a call's path, or a function such as `http.#HTTPDo`, whose package may be imported under an alias. */
function mayBeCall(key: string, syntax: SourceFile, names: readonly Name[]): boolean {
  const packages = importsIn(syntax).flatMap(({ path }) => path.value.split("/"));
  const known = new Set([...names.flatMap(({ text }) => text.split(".")), ...packages]);
  const steps = key.replace(/"|\[\d+\]/g, "").split(".");
  const [first = ""] = steps;
  const startsAtTop = key.includes(".#") || mergedFieldsNamed(syntax, first).length > 0;
  return (startsAtTop && steps.every((step) => known.has(step))) || hasComputedCall(syntax, names);
}

/** Whether a field with a computed label may hold a call, which always takes a name with `#`. */
function hasComputedCall(syntax: SourceFile, names: readonly Name[]): boolean {
  const definitions = names.filter(({ text }) => text.startsWith("#"));
  let isFound = false;
  walk(syntax, (field) => {
    if (field.kind !== "field" || field.label.kind === "list" || labelName(field.label) !== undefined) return;
    isFound ||= definitions.some(({ node }) => encloses(field.value, node));
  });
  return isFound;
}
