/** Boils CUE's errors down to one fault for each cause, in plainer words. */
import type { ProblemCode } from "../../base/codes";
import { type JsonPath, startsWith } from "../../base/json";
import { maxFindings, type Problem, problem } from "../../base/problem";
import type { Location } from "../../base/span";
import type { Field, Node } from "../syntax/ast";
import { children, labelName } from "../syntax/tree";
import type { Code } from "./code";
import type { CueError } from "./engine";
import { notAllowed } from "./messages";
import { describeFault, foundIn } from "./wording";

export interface Fault {
  readonly path: JsonPath;
  /** One error; or, where no alternative fitted, the error of each. */
  readonly errors: readonly CueError[];
  /** Byte offsets in the compiled file, the most telling first. */
  readonly offsets: readonly number[];
}

/** `file` is the name under which the text was compiled. */
export function faultsOf(reported: readonly CueError[], file: string): Fault[] {
  // An error is repeated, with this prefix, for each string that it spoils.
  const errors = reported.map((error) => ({
    ...error,
    message: error.message.replace(/^(invalid interpolation: )+/, ""),
  }));
  const headings = errors.filter(isDisjunctionHeading).map((error) => error.path);
  const groups = new Map<string, { path: readonly string[]; errors: CueError[] }>();
  for (const error of errors.filter((each) => !isDisjunctionHeading(each))) {
    const heading = headings
      .filter((path) => startsWith(error.path, path))
      .sort((a, b) => a.length - b.length)[0];
    const key = JSON.stringify(
      heading ?? [error.message, error.positions, error.positions.length > 0 || error.path],
    );
    const group = groups.get(key) ?? { path: heading ?? error.path, errors: [] };
    if (heading !== undefined || group.errors.length === 0) group.errors.push(error);
    groups.set(key, group);
  }
  return [...groups.values()].slice(0, maxFindings).map((group) => {
    const nearest = nearestMisses(group.errors);
    const paths = new Set(nearest.map((error) => error.path.join(".")));
    const positions = nearest
      .flatMap((error) => error.positions)
      .filter((position) => position.file === file);
    return {
      path: readPath((paths.size === 1 && nearest[0]?.path) || group.path),
      errors: nearest,
      offsets: [...new Set(positions.map((position) => position.offset))],
    };
  });
}

export function isDisjunctionHeading(error: CueError): boolean {
  return /^\d+ errors in empty disjunction:?$/.test(error.message);
}

/** Of the alternatives that failed, the one that got furthest is the one that was meant. */
function nearestMisses(errors: readonly CueError[]): readonly CueError[] {
  const specific = errors.filter((error) => error.message !== notAllowed);
  const depth = Math.max(...specific.map((error) => error.path.length));
  const deepest = specific.find((error) => error.path.length === depth);
  if (deepest === undefined || errors.some((error) => error.path.length > depth + 1)) return errors;
  return specific.filter((error) => error.path.join(".") === deepest.path.join("."));
}

export function readPath(labels: readonly string[]): JsonPath {
  return labels.map((label) => {
    if (/^\d+$/.test(label)) return Number(label);
    return label.startsWith('"') ? label.slice(1, -1).replace(/\\(["\\])/g, "$1") : label;
  });
}

/** The places of a fault that lie in `code` itself, not in the input appended to it. */
export function locationsOf(fault: Fault, code: Code): Location[] {
  const found = foundIn(fault.errors);
  // The cause is the value that does not fit, not what it should have fitted.
  const isFound = (offset: number): number => Number(found !== undefined && code.isAt(offset, found));
  const offsets = fault.offsets.filter((offset) => code.contains(offset));
  const given = offsets.toSorted((a, b) => isFound(b) - isFound(a)).map((offset) => code.locate(offset));
  if (given.length > 0) return given;
  // Some errors have only a path.
  const label = deepestField(code.syntax, fault.path)?.label;
  return label ? [code.source.locate(label)] : [];
}

/** The field that declares as much of `path` as is written out below `node`. */
function deepestField(node: Node, path: JsonPath): Field | undefined {
  const [name, ...rest] = path.filter((step) => typeof step === "string");
  const fields = fieldsBelow(node).filter((field) => name !== undefined && labelName(field.label) === name);
  return fields.map((field) => deepestField(field.value, rest)).find(Boolean) ?? fields[0];
}

function fieldsBelow(node: Node): Field[] {
  return children(node).flatMap((child) => (child.kind === "field" ? [child] : fieldsBelow(child)));
}

/** An error at the fault's first place in `code`, linked to its others. */
export function faultProblem(ruleCode: ProblemCode, fault: Fault, code: Code, fallback: Location): Problem {
  const [location = fallback, ...others] = locationsOf(fault, code);
  const related = others.slice(0, 5).map((other) => ({ location: other, message: "Also involved" }));
  return { ...problem("error", ruleCode, location, describeFault(fault)), related };
}
