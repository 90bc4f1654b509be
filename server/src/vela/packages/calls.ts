import { isObject, type Json, type JsonObject, parseJson, stringifyJson, withValueAt } from "../../base/json";
import type { CallSite, Cue, CuePosition, Value } from "../../cue/engine/engine";
import type { Library } from "../../cue/engine/evaluator";
import { type Action, findAction, type PackageSet, packageSources, ProviderError } from "./index";

/** Stands in a call's arguments for what has no value yet. */
export const unknownArgument = "<unknown>";

export interface Call {
  /** As CUE writes it. */
  readonly path: string;
  /** Absent if there is no such function. */
  readonly action?: Action;
  readonly provider: string;
  readonly position?: CuePosition;
  /** It was run, or a case gave its result. */
  readonly ran: boolean;
  readonly arguments: Json;
}

export interface CallResults {
  /** With the results of the calls that ran. */
  readonly value: Value;
  /** In KubeVela's order, up to and including one that failed. */
  readonly calls: Call[];
  readonly failure?: { readonly call: Call; readonly message: string; readonly returns?: string };
}

/**
 * KubeVela's resolve loop, without effects: pure calls run, and the results of all others stay incomplete
 * unless `returns` has them.
 * A result can make new calls appear, so the search starts again after each.
 */
export async function runCalls(
  cue: Cue,
  value: Value,
  set: PackageSet,
  libraries: readonly Library[] = [],
  returns: JsonObject = {},
): Promise<CallResults> {
  const calls = new Map<string, Call>();
  const results = (): CallResults => ({ value, calls: [...calls.values()] });
  const fail = (call: Call, message: string): CallResults => ({ ...results(), failure: { call, message } });

  let { calls: sites } = await cue("calls", { value });
  for (;;) {
    const site = sites.find(({ path }) => !calls.has(path));
    if (site === undefined) return results();
    const { path, provider, position } = site;
    const action = externalAction(site, libraries) ?? findAction(set, provider, site.action);
    const inputs = await inputsOf(cue, site.value, action);
    const call: Call = { path, action, provider, position, ran: false, arguments: inputs.json };
    const mayAwaitResult = !inputs.complete && [...calls.values()].some(({ ran }) => !ran);
    calls.set(path, call);

    if (action === undefined) return fail(call, missingFunction(site, set));
    const key = namesOfCall(call).find((name) => Object.hasOwn(returns, name));
    if (key !== undefined) {
      const result = returns[key] ?? {};
      const text = stringifyJson(action.style === "flat" ? result : { $returns: result });
      const misfit = await misfitOf(cue, site.value, text);
      const message = `${action.name} cannot return this: ${misfit}.`;
      if (misfit) return { ...results(), failure: { call, message, returns: key } };
      ({ value } = await cue("fill", { value, at: site.value, text }));
    } else {
      if (action.run === undefined || mayAwaitResult) continue;
      try {
        ({ value } = await cue("fill", { value, ...(await action.run(cue, site.value)) }));
      } catch (error) {
        if (error instanceof ProviderError) return fail(call, `\`${action.name}\` fails: ${error.message}.`);
        throw error;
      }
    }
    calls.set(path, { ...call, ran: true });
    ({ calls: sites } = await cue("calls", { value }));
  }
}

/** Its path, without CUE's quotes. */
export function callName({ path }: Call): string {
  return path.replaceAll('"', "");
}

/** What a case may call it, the most exact first. */
export function namesOfCall(call: Call): string[] {
  return [callName(call), call.path, ...(call.action ? [call.action.name] : [])];
}

/** Why a call cannot take a result, unless it was in conflict before. */
async function misfitOf(cue: Cue, call: Value, text: string): Promise<string | undefined> {
  if ((await cue("validate", { value: call })).errors.length > 0) return undefined;
  const [error] = (await cue("validate", await cue("fill", { value: call, at: call, text }))).errors;
  return error && `${error.path.at(-1)}: ${error.message}`;
}

/** Whether evaluating the text can meet a call at all. */
export function mayCall(text: string, libraries: readonly Library[] = []): boolean {
  return libraries.length > 0 || text.includes("vela/") || text.includes("#do");
}

/** A request to a server of which nothing is known, so it may do anything. It takes over a built-in provider. */
function externalAction({ provider, action }: CallSite, libraries: readonly Library[]): Action | undefined {
  if (!libraries.some((library) => library.provider === provider)) return undefined;
  return { name: `${provider}/${action}`, effect: "write", style: "params", outputs: ["$returns"] };
}

async function inputsOf(
  cue: Cue,
  call: Value,
  action: Action | undefined,
): Promise<{ json: Json; complete: boolean }> {
  const flat = action?.style === "flat";
  const value = flat ? call : (await cue("lookup", { value: call, path: ["$params"] })).value;
  if (value === undefined) return { json: {}, complete: true };

  const outputs = flat ? action.outputs : [];
  const partial = await cue("marshalPartly", { value });
  const holes = partial.holes.filter(({ path }) => !outputs.some((name) => name === path[0]));
  const json = holes.reduce(
    (all, { path }) => withValueAt(all, path, unknownArgument),
    parseJson(partial.json),
  );
  if (isObject(json)) for (const name of outputs) delete json[name];
  return { json, complete: holes.length === 0 };
}

function missingFunction({ provider, action }: CallSite, set: PackageSet): string {
  if (provider === "") return `This has \`#do: "${action}"\`, which makes it a call, but no \`#provider\`.`;
  return `vela/${provider}` in packageSources(set)
    ? `The provider "${provider}" has no function "${action}".`
    : `There is no provider "${provider}" for this kind of definition.`;
}
