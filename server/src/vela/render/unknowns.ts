/** Tells a value that only a cluster can know from one that a mistake left incomplete. */
import { type Json, type JsonPath, parseJson, withValueAt } from "../../base/json";
import type { Cue, CueError, Value } from "../../cue/engine/engine";
import { readPath, startsWith } from "../../cue/engine/faults";
import { unknownArgument } from "../packages/calls";
import { lookup, Stop, type Template, templateFile } from "./template";

/** Stands in the result for a value that only a cluster can know. */
export const placeholder = unknownArgument;

/** Whether the template waits on an input, a call with effects, or a trait's `processing` request. */
async function awaitsCluster(cue: Cue, template: Template): Promise<boolean> {
  if (template.input.deferred.length > 0 || template.calls.some((call) => !call.ran)) return true;
  return (await lookup(cue, template.value, ["processing", "http"])) !== undefined;
}

/** Throws `Stop` unless what the template waits on can explain each of these incomplete values. */
export async function excuse(
  cue: Cue,
  template: Template,
  errors: readonly CueError[],
  waits = false,
): Promise<void> {
  const parameter = await lookup(cue, template.value, ["parameter"]);
  const unset = parameter ? (await cue("validate", { value: parameter, concrete: true })).errors : [];
  const missing = unset.filter((error) => !isDeferred(template, readPath(error.path).slice(1)));
  if (!waits && !(await awaitsCluster(cue, template)))
    throw new Stop({ type: "incomplete", errors, missing });

  const needed = missing.filter((each) => errors.some((error) => sharePosition(error, each)));
  const mistakes = errors.filter((error) => readsAbsentMember(template, error));
  if (needed.length + mistakes.length > 0)
    throw new Stop({ type: "incomplete", errors: mistakes, missing: needed });
}

function isDeferred({ input }: Template, path: JsonPath): boolean {
  return input.deferred.some((deferred) => startsWith(path, deferred) || startsWith(deferred, path));
}

function sharePosition(a: CueError, b: CueError): boolean {
  return a.positions.some((one) =>
    b.positions.some((other) => one.file === other.file && one.offset === other.offset),
  );
}

/** No cluster will add a field to `parameter`, or a definition to a package. */
function readsAbsentMember(template: Template, error: CueError): boolean {
  const name = /(?:undefined field|cannot reference optional field): (\S+)$/.exec(error.message)?.[1];
  if (name === undefined || template.input.deferred.some((path) => path.includes(name))) return false;
  const text = Buffer.from(template.input.text);
  return error.positions.some(({ file, offset }) => {
    const before = text.subarray(Math.max(0, offset - 200), offset).toString();
    return file === templateFile && (name.startsWith("#") || /(?<![\w.])parameter(\.\w+)*\.$/.test(before));
  });
}

/** A value as JSON, with the placeholder wherever it is incomplete. */
export async function withPlaceholders(cue: Cue, value: Value): Promise<{ json: Json; paths: JsonPath[] }> {
  const { json, holes } = await cue("marshalPartly", { value });
  const paths = holes.map((hole) => hole.path);
  return { json: paths.reduce((all, path) => withValueAt(all, path, placeholder), parseJson(json)), paths };
}
