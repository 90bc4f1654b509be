/** Tells a value that only a cluster can know from one that a mistake left incomplete. */
import { type Json, type JsonPath, parseJson, startsWith, valueAt, withValueAt } from "../../base/json";
import { offsetOfByte } from "../../cue/engine/code";
import type { Cue, CueError, Value } from "../../cue/engine/engine";
import { readPath } from "../../cue/engine/faults";
import { absentLabelIn, incompleteValueIn } from "../../cue/engine/messages";
import type { Expr } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { labelName, pathTo, walk } from "../../cue/syntax/tree";
import { unknownArgument } from "../packages/calls";
import { lookupOf } from "../lookups";
import { errsReadStatus } from "./errs-status";
import { isOfJsonPatch } from "./json-patch";
import { type Failure, lookup, Stop, type Template, templateFile, type TemplateInput } from "./template";

/** Stands in the result for a value that only a cluster can know. */
export const placeholder = unknownArgument;

/** Throws `Stop` unless what the template waits on can explain each of these incomplete values. */
export async function stopUnlessAwaited(
  cue: Cue,
  template: Template,
  errors: readonly CueError[],
): Promise<void> {
  const { awaited, missing } = await sortHoles(cue, template);
  if (!(await awaitsCluster(cue, template))) throw new Stop({ type: "incomplete", errors, missing });
  const isOwnHole = (error: CueError): boolean =>
    incompleteValueIn(error.message) !== undefined &&
    error.positions.length > 0 &&
    error.positions.every(({ file }) => file === templateFile) &&
    !awaited.some((each) => sharePosition(each, error)) &&
    isOnlyTyped(template, readPath(error.path).at(-1));
  stopOn(errors, missing, (error) => isOwnHole(error) || readsAbsentMember(template, error));
}

/** For a step, which may leave any field incomplete: throws `Stop` only on what no result can ever supply. */
export async function stopOnStepMistakes(
  cue: Cue,
  template: Template,
  errors: readonly CueError[],
): Promise<void> {
  // A parameter that nothing reads is among those fields. An argument's error does not say which one it lacks.
  const isBodyWhole = errors.every(({ path }) => path[0] === "parameter" || path.includes("$returns"));
  const missing = isBodyWhole ? [] : (await sortHoles(cue, template)).missing;
  stopOn(errors, missing, (error) => readsAbsentMember(template, error));
}

/** A call that does not run here would still fail on arguments that no result can ever supply. */
export async function checkArguments(cue: Cue, template: Template): Promise<void> {
  if (template.calls.every(({ ran }) => ran)) return;
  stopOn(await holesInCalls(cue, template), [], (error) => readsAbsentMember(template, error));
}

/** Whether the template waits on an input, a live status, a call with effects, or a trait's `processing` request. */
export async function awaitsCluster(cue: Cue, template: Template): Promise<boolean> {
  const { deferred, awaitsStatus } = template.input;
  if (deferred.length > 0 || awaitsStatus || template.calls.some((call) => !call.ran)) return true;
  return (await lookup(cue, template.value, ["processing", "http"])) !== undefined;
}

/** The holes that a cluster will fill, and the parameters that nothing will. */
export async function sortHoles(
  cue: Cue,
  template: Template,
): Promise<{ awaited: CueError[]; missing: CueError[] }> {
  const unset = await holesAt(cue, await lookup(cue, template.value, ["parameter"]));
  const missing = unset.filter(
    (error) => !isDeferred(template, readPath(error.path).slice(1)) && !isUnderDeferred(template, error),
  );
  const awaited = unset.filter((error) => !missing.includes(error));
  awaited.push(...(await holesAt(cue, await lookup(cue, template.value, ["processing"]))));
  awaited.push(...(await holesInCalls(cue, template)));
  return { awaited, missing };
}

async function holesAt(cue: Cue, value: Value | undefined): Promise<readonly CueError[]> {
  return value ? (await cue("validate", { value, concrete: true })).errors : [];
}

async function holesInCalls(cue: Cue, { calls, value }: Template): Promise<CueError[]> {
  const sites = calls.length > 0 ? (await cue("calls", { value })).calls : [];
  const holes: CueError[] = [];
  for (const site of sites) holes.push(...(await holesAt(cue, site.value)));
  return holes;
}

function stopOn(
  errors: readonly CueError[],
  missing: readonly CueError[],
  isMistake: (error: CueError) => boolean,
): void {
  const needed = missing.filter((each) => errors.some((error) => sharePosition(error, each)));
  const mistakes = errors.filter(isMistake);
  if (needed.length + mistakes.length > 0)
    throw new Stop({ type: "incomplete", errors: mistakes, missing: needed });
}

/**
 * Whether the template gives fields of this name nothing but a type. Anything more, be it a default or a value
 * under a condition, may hang on what is awaited, and CUE's error does not tell.
 */
function isOnlyTyped({ input }: Template, name: string | number | undefined): boolean {
  const values: Expr[] = [];
  walk(parseCue(input.text), (node) => {
    if (node.kind === "field" && labelName(node.label) === name) values.push(node.value);
  });
  const isType = (value: Expr): boolean =>
    value.kind === "identifier" && /^(string|bytes|int|float|number|bool|_)$/.test(value.name);
  return values.length > 0 && values.every(isType);
}

/** Whether a trait's failure may vanish once its own deferred properties, or those `before` it, have values. */
export function isPremature(failure: Failure, own: TemplateInput, before: readonly TemplateInput[]): boolean {
  if (failure.type === "errs" && own.awaitsStatus && errsReadStatus(own.text)) return true;
  const waits = ({ deferred }: TemplateInput): boolean => deferred.length > 0;
  // These are about what is absent from the objects, which any earlier property may add.
  const isJsonPatch =
    failure.type === "patch" && failure.errors.some(({ message }) => isOfJsonPatch(message));
  if (failure.type === "errs" || isJsonPatch) return [own, ...before].some(waits);
  if (failure.type === "patch" && waits(own)) return true;
  return "errors" in failure && failure.errors.some(({ message }) => message.includes(placeholder));
}

function isDeferred({ input }: Template, path: JsonPath): boolean {
  return input.deferred.some((deferred) => startsWith(path, deferred) || startsWith(deferred, path));
}

/** Whether a parameter is declared under a condition on a deferred property, for which a default stands in now. */
function isUnderDeferred({ input: { text, deferred } }: Template, { positions }: CueError): boolean {
  if (deferred.length === 0) return false;
  const syntax = parseCue(text);
  const clauses = positions
    .filter(({ file }) => file === templateFile)
    .flatMap(({ offset }) => pathTo(syntax, offsetOfByte(text, offset)))
    .flatMap((node) => (node.kind === "comprehension" ? node.clauses : []));
  const names = clauses.flatMap(({ start, end }) => text.slice(start, end).match(/[\w-]+/g) ?? []);
  return deferred.some((path) => names.includes(String(path.at(-1))));
}

function sharePosition(a: CueError, b: CueError): boolean {
  return a.positions.some((one) =>
    b.positions.some((other) => one.file === other.file && one.offset === other.offset),
  );
}

/** Fields of `context` that a controller may have though we do not. */
const liveContextFields = ["output", "outputs", "custom", "parameter", "stepGroupName"];

/** No cluster will add a field to `parameter`, a definition to a package, or most fields to `context`. */
function readsAbsentMember(template: Template, error: CueError): boolean {
  const name = absentLabelIn(error.message);
  if (name === undefined) return false;
  const text = Buffer.from(template.input.text);
  return error.positions.some(({ file, offset }) => {
    if (file !== templateFile) return false;
    if (looksUpGivenKey(template, offset)) return true;
    const before = text.subarray(Math.max(0, offset - 200), offset).toString();
    const [root, ...path] =
      /(?<![\w.])(?:parameter|context)(?:\.\w+)*(?=\.$)/.exec(before)?.[0].split(".") ?? [];
    if (root === "parameter") return !isDeferred(template, [...path, name]);
    if (template.input.awaitsStatus && path[0] === "output") return (path[1] ?? name) !== "status";
    return (
      name.startsWith("#") || (root === "context" && path.length === 0 && !liveContextFields.includes(name))
    );
  });
}

/** As `_sizes[parameter.size]`, where neither the key nor the map is awaited. */
function looksUpGivenKey(template: Template, byteOffset: number): boolean {
  const { text, properties } = template.input;
  const [syntax, offset] = [parseCue(text), offsetOfByte(text, byteOffset)];
  const node = pathTo(syntax, offset).find((each) => each.kind === "index" && each.index.start === offset);
  if (node?.kind !== "index") return false;
  const { key, map } = lookupOf(node, syntax);
  const isGiven = (path?: JsonPath): boolean =>
    path !== undefined && valueAt(properties, ...path) !== undefined && !isDeferred(template, path);
  return isGiven(key.property) && (map.keys !== undefined || isGiven(map.property));
}

/** A value as JSON, with the placeholder wherever it is incomplete. */
export async function withPlaceholders(cue: Cue, value: Value): Promise<{ json: Json; paths: JsonPath[] }> {
  const { json, holes } = await cue("marshalPartly", { value });
  const paths = holes.map((hole) => hole.path);
  return { json: paths.reduce((all, path) => withValueAt(all, path, placeholder), parseJson(json)), paths };
}
