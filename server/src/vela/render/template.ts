/** Evaluates one template inside the engine. All that leaves here is plain data. */
import type { JsonObject, JsonPath } from "../../base/json";
import type { Cue, CueError, CuePosition, Value } from "../../cue/engine/engine";
import type { Library } from "../../cue/engine/evaluator";
import { type Context, contextLine, parameterLine, withoutUnread } from "../context";
import { type PackageSet, packagesFor } from "../packages";
import { type Call, mayCall, runCalls } from "../packages/calls";

/** The name under which templates are compiled. */
export const templateFile = "template";

/** Without these fields of its context, a trait's inputs stay the same while its component is edited. */
const ofComponents = ["output", "outputs", "parameter", "components", "artifacts"];

export interface TemplateInput {
  readonly text: string;
  readonly packages: PackageSet;
  readonly libraries?: readonly Library[];
  readonly properties?: JsonObject;
  /** Properties that a workflow input or Helm supplies later. */
  readonly deferred: readonly JsonPath[];
  /** The controller adds the live workload's `status` to `context.output`. */
  readonly awaitsStatus?: boolean;
  /** What calls give back in place of being made, by any of `namesOfCall`. */
  readonly returns?: JsonObject;
}

/** Why KubeVela would stop. */
export type Failure =
  | { readonly type: "conflict"; readonly errors: readonly CueError[] }
  /** `missing` has the errors of the parameters that have no value. */
  | {
      readonly type: "incomplete";
      readonly errors: readonly CueError[];
      readonly missing: readonly CueError[];
    }
  | { readonly type: "errs"; readonly messages: readonly string[]; readonly evaluation: Evaluation }
  /** `returns` names a given result that the call cannot have. */
  | {
      readonly type: "call";
      readonly message: string;
      readonly position?: CuePosition;
      readonly returns?: string;
    }
  /** `key` names an output; without one it is the workload. */
  | {
      readonly type: "patch";
      readonly key?: string;
      readonly errors: readonly CueError[];
      readonly evaluation: Evaluation;
    }
  | { readonly type: "no-workload" | "no-output" };

export class Stop extends Error {
  readonly failures: readonly Failure[];

  constructor(...failures: Failure[]) {
    super("KubeVela would stop here");
    this.failures = failures;
  }
}

/** All that `evaluateTemplate` was given, so that it can be done again. */
export interface Evaluation {
  readonly input: TemplateInput;
  readonly context: Context;
  readonly role: "trait" | "other";
}

export interface Template extends Evaluation {
  readonly value: Value;
  readonly calls: readonly Call[];
}

/**
 * Compiles as KubeVela does, by joining text, and runs the pure calls. Throws `Stop` on any conflict.
 * Only a trait that is given no properties gets no `parameter` field.
 */
export async function evaluateTemplate(
  cue: Cue,
  input: TemplateInput,
  context: Context,
  role: Evaluation["role"],
): Promise<Template> {
  const parameter = role === "trait" && input.properties === undefined ? "" : parameterLine(input.properties);
  const compiled = await cue("compile", {
    name: templateFile,
    text: `${input.text}\n`,
    inputs:
      parameter +
      contextLine(role === "trait" ? withoutUnread(context, ofComponents, [input.text]) : context),
    packages: packagesFor(input.packages, input.text, input.libraries),
  });
  if (compiled.value === undefined) throw new Stop({ type: "conflict", errors: compiled.errors });

  const { value, calls, failure } = mayCall(input.text, input.libraries)
    ? await runCalls(cue, compiled.value, input.packages, input.libraries, input.returns)
    : { value: compiled.value, calls: [], failure: undefined };
  const { errors } = await cue("validate", { value });
  if (errors.length > 0) throw new Stop({ type: "conflict", errors });
  if (failure) {
    const { message, call, returns } = failure;
    throw new Stop({ type: "call", message, position: call.position, returns });
  }
  return { input, context, role, value, calls };
}

export function evaluationOf({ input, context, role }: Template): Evaluation {
  return { input, context, role };
}

export async function lookup(cue: Cue, value: Value, path: JsonPath): Promise<Value | undefined> {
  return (await cue("lookup", { value, path })).value;
}
