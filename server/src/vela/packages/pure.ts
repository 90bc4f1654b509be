import {
  type Json,
  type JsonObject,
  objectAt,
  parseJson,
  stringAt,
  stringifyJson,
  valueAt,
} from "../../base/json";
import { isBase64 } from "../../base/text";
import type { Cue, CueError, Value } from "../../cue/engine/engine";
import type { Style } from "./declaration";

/** Computes a call's result, in the form that the engine's `fill` takes. */
export type PureFunction = (cue: Cue, call: Value, style: Style) => Promise<Filling>;

export interface Filling {
  readonly at: Value;
  readonly text: string;
}

/** A provider function refused its inputs, which stops KubeVela's evaluation. */
export class ProviderError extends Error {}

const rfc3339 = "2006-01-02T15:04:05Z07:00";

export const encodeBase64: PureFunction = async (cue, call) => {
  const text = stringAt(await decode(cue, call), "$params") ?? "";
  return returning(call, "params", Buffer.from(text).toString("base64"));
};

export const decodeBase64: PureFunction = async (cue, call) => {
  const text = stringAt(await decode(cue, call), "$params") ?? "";
  if (!isBase64(text)) throw new ProviderError("its input is not padded base64");
  return returning(call, "params", Buffer.from(text, "base64").toString());
};

export const convertString: PureFunction = async (cue, call, style) => {
  // In JSON, bytes are base64.
  const bytes = stringAt(await inputsOf(cue, call, style), "bt") ?? "";
  return returning(call, style, { str: Buffer.from(bytes, "base64").toString() });
};

export const dateToTimestamp: PureFunction = async (cue, call, style) => {
  const inputs = await inputsOf(cue, call, style);
  const date = stringAt(inputs, "date") ?? "";
  if (date === "") throw new ProviderError("`date` is empty");
  const layout = layoutOf(inputs);
  const utc = await evaluateTime(cue, `time.Parse(${layout}, ${stringifyJson(date)})`);
  if (utc === undefined) throw new ProviderError(`${stringifyJson(date)} is no date in the layout ${layout}`);
  const timestamp = Math.floor(Date.parse(utc) / 1000);
  // The older handler leaves a zero out of its answer.
  return returning(call, style, style === "flat" && timestamp === 0 ? {} : { timestamp });
};

export const timestampToDate: PureFunction = async (cue, call, style) => {
  const inputs = await inputsOf(cue, call, style);
  const seconds = stringifyJson(valueAt(inputs, "timestamp"));
  const date = await evaluateTime(cue, `time.FormatString(${layoutOf(inputs)}, time.Unix(${seconds}, 0))`);
  if (date === undefined) throw new ProviderError(`${seconds} seconds is outside the years 0 to 9999`);
  return returning(call, style, { date });
};

export const strategyUnify: PureFunction = async (cue, call, style) => {
  const { value, errors } = await patched(cue, call, style);
  if (value === undefined) throw new ProviderError(`the patch does not fit: ${describe(errors)}`);
  // The engine patches in a context of its own, so the result comes back as text.
  const { text = "_" } = await cue("print", { value });
  return { at: await required(cue, call, ["$returns"]), text };
};

/** Unlike the other functions, it hands a failure back to the template. */
export const patchObject: PureFunction = async (cue, call, style) => {
  const { value, errors } = await patched(cue, call, style);
  const result = value === undefined ? { errors, json: undefined } : await cue("marshal", { value });
  if (result.json === undefined) return returning(call, style, { err: describe(result.errors) });
  // The text goes in as it is, since decoding would turn 1.0 into an integer and reorder numeric keys.
  return { at: call, text: `${style === "params" ? "$returns: " : ""}result: ${result.json}` };
};

async function patched(
  cue: Cue,
  call: Value,
  style: Style,
): Promise<{ value?: Value; errors: readonly CueError[] }> {
  const inputs = style === "params" ? ["$params"] : [];
  const base = await required(cue, call, [...inputs, "value"]);
  return cue("patch", { base, patch: await required(cue, call, [...inputs, "patch"]) });
}

async function required(cue: Cue, call: Value, path: string[]): Promise<Value> {
  const { value } = await cue("lookup", { value: call, path });
  if (value === undefined) throw new ProviderError(`\`${path.join(".")}\` is missing`);
  return value;
}

/** KubeVela decodes the whole call, so any incomplete field in it is fatal. */
async function decode(cue: Cue, call: Value): Promise<Json> {
  const { json, errors } = await cue("marshal", { value: call });
  if (json === undefined) throw new ProviderError(`its input has no value yet: ${describe(errors)}`);
  return parseJson(json);
}

async function inputsOf(cue: Cue, call: Value, style: Style): Promise<JsonObject | undefined> {
  return objectAt(await decode(cue, call), ...(style === "params" ? ["$params"] : []));
}

function returning(call: Value, style: Style, result: Json): Filling {
  return { at: call, text: stringifyJson(style === "params" ? { $returns: result } : result) };
}

/** As a CUE literal. */
function layoutOf(inputs: JsonObject | undefined): string {
  return stringifyJson(stringAt(inputs, "layout") || rfc3339);
}

/** CUE's `time` package is Go's, so it knows Go's layouts. */
async function evaluateTime(cue: Cue, expression: string): Promise<string | undefined> {
  const { value } = await cue("compile", { name: "time", text: `import "time"\nresult: ${expression}` });
  const json = value === undefined ? undefined : (await cue("marshal", { value })).json;
  return json === undefined ? undefined : stringAt(parseJson(json), "result");
}

function describe(errors: readonly CueError[]): string {
  return errors
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message))
    .join("; ");
}
