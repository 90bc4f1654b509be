/** The three status blocks inside the engine, in the controller's order and with its fallbacks. */
import { type JsonObject, objectAt, parseJson } from "../../base/json";
import type { Cue, CueError, Value } from "../../cue/engine/engine";
import { contextLine, contextOf, parameterLine } from "../context";
import type { StatusBlock } from "../model";

/** The name under which a block is compiled. */
export const statusFile = "status";

export interface Status {
  readonly healthy: boolean;
  readonly message: string;
  readonly details: Readonly<Record<string, string>>;
}

export interface StatusInput {
  readonly blocks: Partial<Record<StatusBlock, string>>;
  readonly context: JsonObject;
  readonly properties?: JsonObject;
}

/** An error that the controller only logs. One of a single `detail` spoils nothing else. */
export interface Swallowed {
  readonly block: StatusBlock;
  readonly detail?: string;
  readonly errors: readonly CueError[];
}

/** `observe` is shown the value of each block that compiles. */
export async function evaluateStatus(
  cue: Cue,
  input: StatusInput,
  observe?: (block: StatusBlock, value: Value) => void,
): Promise<{ status: Status; swallowed: Swallowed[] }> {
  const swallowed: Swallowed[] = [];
  /** `context.status`, through which each block sees the results of those before it. */
  const shared: JsonObject = { ...objectAt(input.context, "status") };

  async function compile(block: StatusBlock): Promise<Value | undefined> {
    const text = input.blocks[block];
    if (!text) return undefined;
    const context = contextLine(contextOf({ ...input.context, status: shared }));
    const { value, errors } = await cue("compile", {
      name: statusFile,
      text: `${text}\n`,
      inputs: context + parameterLine(input.properties),
    });
    if (value !== undefined && errors.length === 0) observe?.(block, value);
    if (errors.length === 0) return value;
    const all = value && (await cue("validate", { value })).errors;
    swallowed.push({ block, errors: all?.length ? all : errors });
    return undefined;
  }

  async function result<T>(block: StatusBlock, field: string, type: string, fallback: T): Promise<T> {
    const root = await compile(block);
    if (root === undefined) return fallback;
    const { value } = await cue("lookup", { value: root, path: [field] });
    const json = value && (await cue("marshal", { value })).json;
    const isBytes = value && json && (await cue("inspect", { value, depth: 0 })).kind === "bytes";
    if (json && !isBytes && typeof parseJson(json) === type) return parseJson(json) as T;
    const { errors } = await cue("validate", { value: value ?? root, concrete: true });
    const message = value ? `${field} must be a ${type}` : `${field} is not set`;
    swallowed.push({
      block,
      errors: errors.length > 0 && value ? errors : [{ message, path: [], positions: [] }],
    });
    return fallback;
  }

  const root = await compile("details");
  const details = root && (await readDetails(cue, root, swallowed));
  if (details) shared.details = details.values;
  const healthy = input.blocks.healthPolicy
    ? await result("healthPolicy", "isHealth", "boolean", false)
    : true;
  shared.healthy = healthy;
  const message = await result("customStatus", "message", "string", "");
  return { status: { healthy, message, details: details?.texts ?? {} }, swallowed };
}

const longestLabel = 31;

async function readDetails(
  cue: Cue,
  root: Value,
  swallowed: Swallowed[],
): Promise<{ texts: Record<string, string>; values: JsonObject } | undefined> {
  const { fields, errors } = await cue("fields", { value: root });
  if (errors.length > 0) {
    swallowed.push({ block: "details", errors });
    return undefined;
  }
  const texts: Record<string, string> = {};
  const values: JsonObject = {};
  for (const { name, value, attributes } of fields) {
    if (Buffer.byteLength(name) > longestLabel || name === "context" || name === "parameter") continue;
    const isReported = !name.startsWith("$");
    if (isReported && attributes.some((attribute) => attribute === "local" || attribute === "private"))
      continue;

    const { json } = await cue("marshal", { value });
    if (json !== undefined) values[name] = parseJson(json);
    if (!isReported) continue;
    if (json === undefined) {
      swallowed.push({
        block: "details",
        detail: name,
        ...(await cue("validate", { value, concrete: true })),
      });
      texts[name] = "_|_";
    } else {
      const isString = (await cue("inspect", { value, depth: 0 })).kind === "string";
      texts[name] = isString ? (parseJson(json) as string) : ((await cue("print", { value })).text ?? "");
    }
  }
  return { texts, values };
}
