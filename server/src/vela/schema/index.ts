import type { JsonObject } from "../../base/json";
import type { Cue, Value } from "../../cue/engine/engine";
import type { Library } from "../../cue/engine/evaluator";
import { parseCue } from "../../cue/syntax/parser";
import { withListCalls } from "../definition/list-arithmetic";
import { applyCommentTags } from "./comment-tags";
import { compileLeniently } from "./compile";
import { collapseFault, isListArithmetic, type SchemaFault, templateFault, templateName } from "./faults";
import { describeParameter } from "./walk";

export type { SchemaFault } from "./faults";

export interface ParameterSchema {
  /** Absent if the template cannot be parsed, or `parameter` cannot be evaluated at all. */
  readonly schema?: JsonObject;
  readonly faults: SchemaFault[];
}

/**
 * The OpenAPI schema that KubeVela stores for a template's `parameter`. Where KubeVela gives up, this still
 * describes every field that it can, and the faults say why.
 */
export async function parameterSchema(
  cue: Cue,
  template: string,
  libraries: readonly Library[] = [],
): Promise<ParameterSchema> {
  const { value, errors } = await compileLeniently(cue, template, libraries);
  const described = value === undefined ? { faults: [] } : await describe(cue, value, errors.length === 0);
  const faults = [
    ...errors.map(templateFault),
    ...described.faults.filter((fault) => !errors.some((error) => error.message === fault.cause)),
  ];
  const upgraded = described.faults.some(({ cause = "" }) => isListArithmetic(cause))
    ? await upgradedSchema(cue, template, libraries)
    : undefined;
  const schema = upgraded ?? described.schema;
  return {
    schema: schema && applyCommentTags(schema),
    faults: faults.map((fault) => within(template, fault)),
  };
}

async function describe(cue: Cue, template: Value, compiles: boolean): Promise<ParameterSchema> {
  const { value } = await cue("lookup", { value: template, path: ["parameter"] });
  if (value === undefined) return { schema: { type: "object" }, faults: [] };
  const parameter = await cue("inspect", { value, depth: 0 });
  if (parameter.kind !== "_|_") return describeParameter(cue, parameter);
  // KubeVela takes a `parameter` that it cannot evaluate yet for an absent one.
  if (compiles) return { schema: { type: "object" }, faults: [collapseFault(parameter)] };
  return parameter.undecided ? describeParameter(cue, parameter) : { faults: [] };
}

/** The rewrite moves everything, so it can give a schema, but no positions. */
async function upgradedSchema(
  cue: Cue,
  template: string,
  libraries: readonly Library[],
): Promise<JsonObject | undefined> {
  const { value } = await compileLeniently(cue, withListCalls(parseCue(template), template), libraries);
  return value === undefined ? undefined : (await describe(cue, value, false)).schema;
}

/** Drops a position that lies in a package, or in what was appended to the template. */
function within(template: string, { position, ...fault }: SchemaFault): SchemaFault {
  const inside = position?.file === templateName && position.offset <= Buffer.byteLength(template);
  return inside ? { ...fault, position } : fault;
}
