/** CUE says that a reference is not found, and the scopes say what was meant. */
import type { Problem } from "../base/problem";
import type { Span } from "../base/span";
import { nearestTo } from "../base/spelling";
import { builtins, predeclaredTypes } from "../cue/stdlib/predeclared";
import type { Node } from "../cue/syntax/ast";
import { type Mend, quoting } from "../cue/syntax/habits";
import { ancestorsOf } from "../vela/analysis/guards";
import { cursorAt, type Unit } from "../vela/analysis/unit";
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
  const advised = (span: Span, text: string, mend: Mend): Problem => {
    const edit = unit.code.editInFile({ span, text: mend.text });
    const more = edit ? [{ title: mend.title, edits: [edit] }] : [];
    return { ...problem, location: unit.locate(span), message: text, fixes: [...fixes, ...more] };
  };
  const word = bareWordAround(unit, node);
  const asText = "If it is text, put it in quotes.";
  if (word && word !== node) {
    const text = unit.textOf(word);
    return advised(word, `CUE reads ${text} as arithmetic on names. ${asText}`, quoting(text));
  }
  const meant = nearestTo(name, namesInReach(unit, path, node));
  if (meant !== undefined)
    return advised(node, `${message}. Did you mean ${meant}?`, { title: `Change to ${meant}`, text: meant });
  return word ? advised(node, `${message}. ${asText}`, quoting(name)) : problem;
}

function namesInReach(unit: Unit, path: readonly Node[], node: Node): string[] {
  // A field is not its own value.
  const declared = [...unit.shapes.scopes.visibleFrom(node)]
    .filter(([, binding]) => binding.kind !== "field" || !path.includes(binding.field))
    .map(([each]) => each);
  const supplied = [unit.parameter, unit.context].flatMap((member) => member?.name ?? []);
  return [...supplied, ...declared, ...predeclaredTypes.keys(), ...builtins.keys()];
}

/** The whole value of a field or item of a list, if it looks like text in YAML: `nginx`, `my-app` or `bitnami/redis`. */
export function bareWordAround(unit: Unit, name: Node): Node | undefined {
  const nodes = [name, ...ancestorsOf(unit, name)];
  const value = nodes[nodes.findIndex(({ kind }) => kind === "field" || kind === "list") - 1];
  return value && /^[a-z]\w*([-/][\w.]+)*$/i.test(unit.textOf(value)) ? value : undefined;
}
