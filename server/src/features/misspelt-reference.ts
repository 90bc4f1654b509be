/** CUE says that a reference is not found, and the scopes say what was meant. */
import type { Problem } from "../base/problem";
import { nearestTo } from "../base/spelling";
import { builtins, predeclaredTypes } from "../cue/stdlib/predeclared";
import type { Node } from "../cue/syntax/ast";
import { adviceOnName, changing, fixesOf, quoting } from "../cue/syntax/habits";
import { bareWordAround } from "../vela/analysis/bare-words";
import { cursorAt, type Unit } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { lineBefore } from "./margins";

/** What JSON Schema, Go, Python and YAML call CUE's types and constants. */
const foreignWords = new Map(
  Object.entries({
    bool: "boolean",
    int: "integer",
    string: "str",
    "{...}": "object map dict",
    "[...]": "array",
    _: "any",
    true: "True yes",
    false: "False no",
    null: "nil",
    "list.Range": "range",
  }).flatMap(([ours, theirs]) => theirs.split(" ").map((word) => [word, ours] as const)),
);

export function withMeantReference(problem: Problem, file: VelaFile, environment: Environment): Problem {
  const { location, message, fixes = [] } = problem;
  const name = /reference "([^"]+)" not found$/.exec(message)?.[1];
  if (name === undefined || location.uri !== file.source.uri) return problem;
  const cursor = cursorAt(file, location.span.start, environment);
  const node = cursor?.path.at(-1);
  if (cursor === undefined || node?.kind !== "identifier" || node.name !== name) return problem;

  const { unit, path } = cursor;
  const advice = adviceOnName(lineBefore(unit.code.text, node.start));
  if (advice) return { ...problem, message: advice };
  const meant = foreignWords.get(name) ?? nearestTo(name, namesInReach(unit, path, node));
  if (meant !== undefined) {
    const change = fixesOf([changing(meant)], node, unit.code);
    return { ...problem, message: `${message}. Did you mean ${meant}?`, fixes: [...fixes, ...change] };
  }
  const word = bareWordAround(unit, node);
  if (word === undefined) return problem;
  const text = unit.textOf(word);
  const fact = word === node ? message : `CUE reads ${text} as arithmetic on names`;
  return {
    ...problem,
    location: unit.locate(word),
    message: `${fact}. If it is text, put it in quotes.`,
    fixes: [...fixes, ...fixesOf([quoting(text)], word, unit.code)],
  };
}

function namesInReach(unit: Unit, path: readonly Node[], node: Node): string[] {
  // A field is not its own value.
  const declared = [...unit.shapes.scopes.visibleFrom(node)]
    .filter(([, binding]) => binding.kind !== "field" || !path.includes(binding.field))
    .map(([each]) => each);
  const supplied = [unit.parameter, unit.context].flatMap((member) => member?.name ?? []);
  const parent = unit.shapes.scopes.parentOf(node);
  const isTarget = parent !== undefined && "target" in parent && parent.target === node;
  const predeclared = !isTarget ? predeclaredTypes.keys() : parent.kind === "call" ? builtins.keys() : [];
  return [...supplied, ...declared, ...predeclared];
}
