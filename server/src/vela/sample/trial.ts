import { isObject, type Json, type JsonObject, parseJson, stringifyJson } from "../../base/json";
import type { Cue, CueError, Value } from "../../cue/engine/engine";
import type { Library } from "../../cue/engine/evaluator";
import { absentKeyIn, unguardedField } from "../../cue/engine/messages";
import { type PackageSet, packagesFor } from "../packages";
import { type CallResults, mayCall, runCalls } from "../packages/calls";
import type { Choice } from "./choices";

export interface Subject {
  readonly template: string;
  readonly set: PackageSet;
  readonly libraries?: readonly Library[];
  readonly context: JsonObject;
  readonly choices?: readonly Choice[];
}

/** How a template fares with some properties. */
export interface Trial {
  readonly properties: JsonObject;
  readonly parameter?: Value;
  /** What keeps it from rendering. */
  readonly errors: readonly string[];
  /** How much it does: the objects it renders, the values it patches and the calls it makes. */
  readonly effects: number;
}

export const noKind = "The output has no kind.";

export async function compileWith(
  cue: Cue,
  { template, set, libraries, context }: Subject,
  properties: JsonObject,
): Promise<Value | undefined> {
  const inputs = `parameter: ${stringifyJson(properties)}\ncontext: ${stringifyJson(context)}\n`;
  const packages = packagesFor(set, template, libraries);
  return (await cue("compile", { name: "template", text: `${template}\n`, inputs, packages })).value;
}

/** The field that an error says was sought in vain. */
export function absentKey(message: string): string | undefined {
  const absent = absentKeyIn(message);
  return (absent?.optional === false && absent.key) || undefined;
}

export async function attempt(cue: Cue, subject: Subject, properties: JsonObject): Promise<Trial> {
  const compiled = await compileWith(cue, subject, properties);
  if (compiled === undefined) return { properties, errors: ["The template cannot be parsed."], effects: 0 };
  const { value, calls, failure }: CallResults = mayCall(subject.template, subject.libraries)
    ? await runCalls(cue, compiled, subject.set, subject.libraries)
    : { value: compiled, calls: [] };
  const find = async (...path: string[]): Promise<Value | undefined> =>
    (await cue("lookup", { value, path })).value;

  const errors = messagesOf((await cue("validate", { value })).errors);
  if (failure !== undefined) errors.push(failure.message);
  const awaitsCluster = subject.set === "workflow" || calls.some(({ ran }) => !ran);
  const read = async (part: Value | undefined): Promise<Json | undefined> => {
    if (part === undefined) return undefined;
    const { json, holes } = await cue("marshalPartly", { value: part });
    const messages = holes.flatMap((hole) => messagesOf(hole.errors));
    errors.push(...messages.filter((message) => !awaitsCluster || unguardedField(message) !== undefined));
    return parseJson(json);
  };

  const parameter = await find("parameter");
  if (subject.set === "workflow") {
    errors.push(
      ...messagesOf((await cue("validate", { value, concrete: true })).errors).filter(unguardedField),
    );
    return { properties, parameter, errors, effects: calls.length };
  }

  const errs = await read(await find("errs"));
  if (Array.isArray(errs)) errors.push(...errs.map((each) => stringifyJson(each)));
  const output = await read(await find("output"));
  if (isObject(output) && output.kind === undefined) errors.push(noKind);
  let effects = leavesOf([
    output ?? {},
    (await read(await find("outputs"))) ?? {},
    (await read(await find("patchOutputs"))) ?? {},
  ]).length;

  const [base, patch] = [await find("context", "output"), await find("patch")];
  if (base !== undefined && patch !== undefined) {
    const patched = await cue("patch", { base, patch, allowJson: true });
    errors.push(...messagesOf(patched.errors));
    await read(patch);
    const before = new Set(leavesOf(subject.context.output ?? {}));
    effects += leavesOf((await read(patched.value)) ?? {}).filter((leaf) => !before.has(leaf)).length;
  }
  return { properties, parameter, errors, effects };
}

function messagesOf(errors: readonly CueError[]): string[] {
  return errors.map(({ message }) => message);
}

/** Each scalar, written with its path. */
function leavesOf(json: Json, path = ""): string[] {
  if (typeof json !== "object" || json === null) return [`${path}=${String(json)}`];
  return Object.entries(json).flatMap(([key, each]) => leavesOf(each, `${path}/${key}`));
}
