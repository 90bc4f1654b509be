/** CUE says that a reference is not found, and the scopes say what was meant. */
import type { Problem } from "../base/problem";
import { nearestTo } from "../base/spelling";
import { builtins, predeclaredTypes } from "../cue/stdlib/predeclared";
import { cursorAt } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";

export function withMeantReference(problem: Problem, file: VelaFile, environment: Environment): Problem {
  const { location, message, fixes = [] } = problem;
  const name = /reference "([^"]+)" not found$/.exec(message)?.[1];
  if (name === undefined || location.uri !== file.source.uri) return problem;
  const cursor = cursorAt(file, location.span.start, environment);
  const node = cursor?.path.at(-1);
  if (cursor === undefined || node?.kind !== "identifier" || node.name !== name) return problem;

  const { unit, path } = cursor;
  // A field is not its own value.
  const declared = [...unit.shapes.scopes.visibleFrom(node)]
    .filter(([, binding]) => binding.kind !== "field" || !path.includes(binding.field))
    .map(([each]) => each);
  const supplied = [unit.parameter, unit.context].flatMap((member) => member?.name ?? []);
  const meant = nearestTo(name, [...supplied, ...declared, ...predeclaredTypes.keys(), ...builtins.keys()]);
  const edit = meant === undefined ? undefined : unit.code.editInFile({ span: node, text: meant });
  if (edit === undefined) return problem;
  return {
    ...problem,
    message: `${message}. Did you mean ${meant}?`,
    fixes: [...fixes, { title: `Change to ${meant}`, edits: [edit] }],
  };
}
