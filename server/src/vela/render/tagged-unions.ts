/**
 * CUE reports why each alternative failed. Where a tag such as `kind: "pvc"` picks one, only that one's
 * errors are news.
 */
import { isObject, type Json, type JsonObject, startsWith, stringifyJson, valueAt } from "../../base/json";
import { byteOffsetOf, type Code } from "../../cue/engine/code";
import type { CueError } from "../../cue/engine/engine";
import { isDisjunctionHeading, readPath } from "../../cue/engine/faults";
import { mismatchedTypesIn, notAllowed } from "../../cue/engine/messages";
import { Shapes } from "../../cue/shapes/infer";
import { shapeAt } from "../../cue/shapes/members";
import { isEnum, literalsOf, type Shape, type Variant } from "../../cue/shapes/shape";
import { templateFile } from "./template";

interface Choice {
  readonly tag: string;
  /** Those that decide among the alternatives that the first has left. */
  readonly laterTags: readonly string[];
  readonly picked: Shape;
  readonly others: Shape;
}

interface Misfit extends CueError {
  /** That of the struct with the tag. */
  readonly depth: number;
}

/** It never leaves a failed union without an error. */
export function ofPickedAlternatives(
  errors: readonly CueError[],
  code: Code,
  properties: JsonObject | undefined,
): readonly CueError[] {
  const unions = errors.filter((error) => isDisjunctionHeading(error) && error.path[0] === "parameter");
  if (unions.length === 0 || properties === undefined) return errors;
  const dropped = new Set<CueError>();
  const misfits: Misfit[] = [];

  const visit = (shape: Shape, data: Json | undefined, path: readonly string[], below: CueError[]): void => {
    const isInUnion = unions.some((union) => startsWith(path, union.path));
    const choice = isInUnion && isObject(data) ? choiceOf(shape, data) : undefined;
    const foreign = new Set(choice && below.filter((error) => isForeign(error, path.length, choice, code)));
    const own = below.filter((error) => !foreign.has(error));
    for (const error of foreign) dropped.add(error);
    if (choice && isObject(data) && own.length === 0) misfits.push(misfit(choice, data, path));

    for (const label of new Set(own.flatMap((error) => error.path[path.length] ?? []))) {
      const step = readPath([label]);
      const inner = own.filter((error) => error.path[path.length] === label);
      visit(shapeAt(choice?.picked ?? shape, step), valueAt(data, ...step), [...path, label], inner);
    }
  };
  const parameter = shapeAt(new Shapes(code.text, code.syntax).of(code.syntax), ["parameter"]);
  const reasons = errors.filter((error) => error.path[0] === "parameter" && !isDisjunctionHeading(error));
  visit(parameter, properties, ["parameter"], reasons);

  const kept = errors.filter((error) => !dropped.has(error));
  const added = misfits.flatMap((error) => {
    const around = unions.map(({ path }) => path).filter((path) => startsWith(error.path, path));
    const [outermost = error.path] = around.toSorted((a, b) => a.length - b.length);
    if (kept.some((each) => !isDisjunctionHeading(each) && startsWith(each.path, outermost))) return [];
    // A tag may lie deeper than its union, and then the fault can be anywhere in that.
    return [around.some((path) => path.length >= error.depth) ? error : { ...error, path: outermost }];
  });
  // By a place in the properties a fault is known to be theirs.
  const given = [...dropped]
    .flatMap(({ positions }) => positions)
    .find(({ file, offset }) => file === templateFile && !code.contains(offset));
  const isSifted = ({ path }: CueError): boolean =>
    unions.some(
      (union) =>
        startsWith(path, union.path) && [...dropped].some((each) => startsWith(each.path, union.path)),
    );
  return [...kept, ...added].map((error) =>
    given && isSifted(error) ? { ...error, positions: [...error.positions, given] } : error,
  );
}

/** The tag is the first field whose value some alternatives spell out and others rule out. */
function choiceOf(shape: Shape, data: JsonObject): Choice | undefined {
  const structs = shape.filter(({ kind }) => kind === "struct");
  for (const tag of new Set(structs.flatMap(({ fields }) => [...(fields?.keys() ?? [])]))) {
    const shapeIn = (variant: Variant): Shape => shapeAt([variant], [tag]);
    const names = (variant: Variant): boolean =>
      literalsOf(shapeIn(variant)).some((each) => each === data[tag]);
    const others = structs.filter((variant) => isEnum(shapeIn(variant)) && !names(variant));
    if (others.length === 0 || !structs.some(names)) continue;
    const picked = structs.filter((variant) => !others.includes(variant));
    const later = choiceOf(picked, data);
    return later
      ? {
          tag,
          laterTags: [later.tag, ...later.laterTags],
          others: [...others, ...later.others],
          picked: later.picked,
        }
      : { tag, laterTags: [], others, picked };
  }
  return undefined;
}

/** Whether the error comes from an alternative that the tag rules out. `depth` is that of the struct. */
function isForeign(
  error: CueError,
  depth: number,
  { tag, laterTags, picked, others }: Choice,
  code: Code,
): boolean {
  const [step] = readPath(error.path.slice(depth));
  // An alternative that is no struct at all.
  if (step === undefined) return mismatchedTypesIn(error.message) !== undefined;
  const key = String(step);
  if (key === tag || laterTags.includes(key)) return true;
  const lists = ({ fields }: Variant): boolean => fields?.has(key) ?? false;
  if (error.message === notAllowed && error.path.length === depth + 1) return picked.every(lists);
  if (others.some(lists) && !picked.some((variant) => lists(variant) || variant.patterns?.length))
    return true;
  const standsIn = ({ fields }: Variant): boolean =>
    (fields?.get(key) ?? []).some(
      ({ syntax }) =>
        syntax &&
        error.positions.some(
          ({ file, offset }) =>
            file === templateFile &&
            offset >= byteOffsetOf(code.text, syntax.start) &&
            offset < byteOffsetOf(code.text, syntax.end),
        ),
    );
  return others.some(standsIn) && !picked.some(standsIn);
}

/** CUE loses an alternative's error if the field that fails has alternatives of its own. */
function misfit({ tag, picked }: Choice, data: JsonObject, path: readonly string[]): Misfit {
  const key = Object.keys(data).find(
    (name) =>
      picked.every(({ fields }) => fields?.has(name)) &&
      !shapeAt(picked, [name]).some((variant) => mayTake(variant, data[name])),
  );
  return {
    message: `does not fit the alternative with ${tag} ${stringifyJson(data[tag])}`,
    path: key === undefined ? path : [...path, JSON.stringify(key)],
    positions: [],
    depth: path.length,
  };
}

function mayTake({ kind, literal }: Variant, value: Json | undefined): boolean {
  if (literal !== undefined) return literal === value;
  if (kind === "string") return typeof value === "string";
  if (kind === "bool") return typeof value === "boolean";
  return !["int", "float", "number"].includes(kind) || typeof value === "number" || typeof value === "bigint";
}
