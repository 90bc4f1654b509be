import { type JsonObject, type JsonPath, stringifyJson } from "../../base/json";
import type { Constraint, Cue } from "../../cue/engine/engine";
import { fieldFault, notAllowed, type SchemaFault } from "./faults";
import { generate } from "./generator";
import {
  boundKeywords,
  defaultKeyword,
  eitherOf,
  enumKeyword,
  typeKeyword,
  withPropertiesOf,
} from "./keywords";

/**
 * What CUE's generator gives for `parameter`, but in one pass: only a subtree that is not plain goes to the
 * generator. One that it refuses is described here after all, as closely as OpenAPI allows.
 */
export async function describeParameter(
  cue: Cue,
  { value, position }: Constraint,
): Promise<{ schema: JsonObject; faults: SchemaFault[] }> {
  const walk = new Walk(cue);
  const schema = await walk.schemaOf(
    { ...(await cue("inspect", { value, asDefinition: true })), value, position },
    [],
  );
  const { faults } = walk;
  if (!faults.some(({ cause }) => cause === notAllowed)) return { schema, faults };
  // KubeVela closes `parameter` first, which is what broke these fields.
  return { schema: await new Walk(cue).schemaOf(await cue("inspect", { value }), []), faults };
}

class Walk {
  readonly faults: SchemaFault[] = [];

  constructor(private readonly cue: Cue) {}

  async schemaOf(constraint: Constraint, path: JsonPath): Promise<JsonObject> {
    const description: JsonObject = constraint.doc === undefined ? {} : { description: constraint.doc };
    return { ...description, ...(await this.keywordsOf(constraint, path)) };
  }

  private async keywordsOf(constraint: Constraint, path: JsonPath): Promise<JsonObject> {
    // A value that needs its parent gets here only once the generator has refused that parent.
    if (isPlain(constraint) || (path.length > 0 && needsParent(constraint)))
      return this.assemble(constraint, path);
    const { schema, refusal } = isCyclic(constraint) ? {} : await generate(this.cue, constraint.value);
    if (schema !== undefined) return schema;

    const known = this.faults.length;
    const assembled = await this.assemble(constraint, path);
    // The fault belongs to the innermost value that has one.
    if (this.faults.length === known) this.report(fieldFault(constraint, path, refusal));
    return assembled;
  }

  private async assemble(constraint: Constraint, path: JsonPath): Promise<JsonObject> {
    const schema = { ...typeKeyword(constraint), ...defaultKeyword(constraint) };
    const { constant, operator, operands = [], fields, items, rest } = constraint;
    if (constant !== undefined) return { ...schema, ...enumKeyword([constraint]) };
    if (constraint.recursive) return { type: "object", ...schema };
    if (operator === "|") return { ...(await this.alternatives(operands, path)), ...schema };

    if (operator === "&")
      for (const operand of operands) Object.assign(schema, await this.assemble(operand, path));
    else Object.assign(schema, boundKeywords(constraint));
    if (constraint.kind === "list") {
      if (items !== undefined) return { ...schema, ...(await this.fixedElements(items, rest, path)) };
      return rest === undefined ? schema : { ...schema, items: await this.schemaOf(rest, [...path, 0]) };
    }
    if (rest !== undefined) schema.additionalProperties = await this.schemaOf(rest, [...path, "*"]);
    if (fields === undefined) return schema;
    const struct = { ...schema, ...(await this.properties(constraint, path)) };
    return constraint.error === undefined
      ? struct
      : withPropertiesOf(struct, await this.branches(constraint, path));
  }

  private async properties({ fields = [] }: Constraint, path: JsonPath): Promise<JsonObject> {
    const properties: [string, JsonObject][] = [];
    for (const { name, marker, constraint } of fields) {
      // A nested definition is no property, but the generator can fail on it.
      const schema = await this.schemaOf(constraint, [...path, name]);
      if (marker !== "#") properties.push([name, schema]);
    }
    const required = fields
      .filter(({ marker }) => marker === undefined || marker === "!")
      .map(({ name }) => name);
    return {
      ...(required.length > 0 ? { required } : {}),
      ...(properties.length > 0 ? { properties: Object.fromEntries(properties) } : {}),
    };
  }

  private async alternatives(operands: readonly Constraint[], path: JsonPath): Promise<JsonObject> {
    const constants = operands.filter(({ constant = null }) => constant !== null);
    const schemas = constants.length > 0 ? [enumKeyword(constants)] : [];
    for (const operand of operands)
      if (operand.constant === undefined) schemas.push(await this.assemble(operand, path));
    return {
      ...eitherOf(schemas),
      ...(operands.some(({ kind }) => kind === "null") ? { nullable: true } : {}),
    };
  }

  private async fixedElements(
    items: readonly Constraint[],
    rest: Constraint | undefined,
    path: JsonPath,
  ): Promise<JsonObject> {
    const all = rest === undefined ? items : [...items, rest];
    const schema = await this.alternatives(all, [...path, 0]);
    const type = new Set(all.map(({ kind }) => kind)).size === 1 && all[0] ? typeKeyword(all[0]) : {};
    return {
      items: { ...schema, ...type },
      minItems: items.length,
      ...(rest ? {} : { maxItems: items.length }),
    };
  }

  /** The fields that an undecided struct gains with each value of each of its enums and booleans. */
  private async branches({ value, fields = [] }: Constraint, path: JsonPath): Promise<JsonObject[]> {
    const schemas: JsonObject[] = [];
    for (const { name, constraint } of fields) {
      if (constraint.default !== undefined) continue;
      const choices = constraint.kind === "bool" ? [true, false] : enumValues(constraint);
      for (const choice of choices) {
        const filled = await this.cue("fill", { value, at: value, text: stringifyJson({ [name]: choice }) });
        const branch = await this.cue("inspect", filled);
        const gained = branch.fields?.filter((field) => !fields.some((known) => known.name === field.name));
        // KubeVela never sees these fields, so what is wrong with them is no fault yet.
        schemas.push(await new Walk(this.cue).properties({ ...branch, fields: gained }, path));
      }
    }
    return schemas;
  }

  /** Alternatives often share a field, and a definition is often used twice. */
  private report(fault: SchemaFault): void {
    if (!this.faults.some(({ message }) => message === fault.message)) this.faults.push(fault);
  }
}

function enumValues({ operator, operands = [] }: Constraint): unknown[] {
  return operator === "|" ? operands.flatMap(({ constant }) => constant ?? []) : [];
}

/** Whether `assemble` gives exactly what the generator would, given that the same holds for what is inside. */
function isPlain(constraint: Constraint): boolean {
  const { kind, error, operator, operands = [], items, recursive } = constraint;
  if (error !== undefined || recursive) return false;
  if (kind === "struct" || kind === "list") {
    return operator === undefined && items === undefined && !inside(constraint).some(needsParent);
  }
  if (!["string", "int", "float", "number", "bool"].includes(kind))
    return kind === "_" && operator === undefined;
  if (operator !== "|") return operator === undefined;
  return operands.length === 1
    ? operands.every(isPlain)
    : operands.every(({ constant }) => constant !== undefined);
}

/** The generator follows a reference only from the struct or list that holds it. */
function needsParent({ reference }: Constraint): boolean {
  return reference === "expression";
}

function isCyclic(constraint: Constraint): boolean {
  return constraint.recursive ?? [...inside(constraint), ...(constraint.operands ?? [])].some(isCyclic);
}

function inside({ fields = [], items = [], rest }: Constraint): Constraint[] {
  return [...fields.map(({ constraint }) => constraint), ...items, ...(rest === undefined ? [] : [rest])];
}
