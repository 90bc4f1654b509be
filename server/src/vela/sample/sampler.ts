import {
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  stringAt,
  stringifyJson,
} from "../../base/json";
import type { Constraint, Cue, FieldConstraint, Value } from "../../cue/engine/engine";
import { anyKey, hintsFor, keyFor } from "./hints";
import { choicesFor, type Choice } from "./choices";
import { argumentsOf, conjunctsOf, scalarsFor } from "./scalars";
import type { Subject } from "./trial";

/** Where a value goes. */
export interface Place {
  readonly value: Value;
  /** Below `parameter`. */
  readonly path: JsonPath;
  /** An empty struct would show nothing here, as in a list's only entry. */
  readonly showing?: boolean;
  /** Counts the entries of a list, which may have to differ. */
  readonly variant?: number;
}

/** Ends a recursion that CUE does not notice. */
const deepest = 16;

/** Proposes values from the shape of a constraint, and lets the engine pick the first that fits. */
export class Sampler {
  private readonly containerName: string;
  private readonly choices: readonly Choice[];

  constructor(
    private readonly cue: Cue,
    { context, choices = [] }: Subject,
  ) {
    this.containerName = stringAt(context, "name") ?? "example";
    this.choices = choices;
  }

  /** What must be added to make a value concrete; failing that, the first addition that is no conflict. */
  async sample(place: Place): Promise<Json | undefined> {
    if (place.path.length > deepest) return undefined;
    const fitting: Json[] = [];
    let partial: Json | undefined;
    for await (const candidate of this.candidates(place)) {
      const value = await this.filled(place.value, candidate);
      if (await this.isValid(value, true)) fitting.push(candidate);
      else if (partial === undefined && (await this.isValid(value, false))) partial = candidate;
      if (fitting.length > (place.variant ?? 0)) break;
    }
    return fitting.length > 0 ? fitting.at(-1) : partial;
  }

  private async *candidates(place: Place): AsyncGenerator<Json> {
    const shape = await this.cue("inspect", { value: place.value, depth: 1 });
    const hints = [...choicesFor(this.choices, place.path), ...hintsFor(place.path, this.containerName)];
    const parts = conjunctsOf(shape);
    const list = parts.find(({ kind, operator }) => kind === "list" && operator === undefined);
    if (shape.constant !== undefined) {
      yield shape.constant;
    } else if (shape.operator === "|") {
      for (const value of alternativesOf(shape, hints)) yield* this.candidates({ ...place, value });
    } else if (list !== undefined) {
      yield await this.list(list, Math.max(1, ...argumentsOf(parts, "list.MinItems").map(Number)), place);
      yield [];
    } else if (shape.fields !== undefined || parts.some(({ kind }) => kind === "struct")) {
      yield* this.structs(shape, hints, place);
    } else if (!isComputed(shape)) {
      yield* scalarsFor(shape, hints);
    }
  }

  private async list({ items = [], rest }: Constraint, length: number, { path }: Place): Promise<Json[]> {
    const entries: Json[] = [];
    for (let index = 0; index < Math.max(length, items.length); index++) {
      const item = items[index];
      const value = (item ?? rest)?.value;
      const place = item === undefined ? { showing: true, variant: index } : {};
      const entry =
        value === undefined ? undefined : await this.sample({ value, path: [...path, index], ...place });
      if (entry === undefined) break;
      entries.push(entry);
    }
    return entries;
  }

  private async *structs(shape: Constraint, hints: readonly Json[], place: Place): AsyncGenerator<Json> {
    const { fields = [], rest } = shape;
    if (fields.length === 0) yield* hints.filter(isObject);
    if (fields.length === 0 && rest === undefined && place.path.length > 0)
      yield { [keyFor(place.path)]: "value" };
    const least = await this.struct(shape, place);
    yield least;
    // The least may fit several alternatives. A constant or an optional field tells this one apart.
    const constants = fields.flatMap(({ name, marker, constraint: { constant } }) =>
      marker === undefined && constant !== undefined ? [[name, constant] as const] : [],
    );
    if (constants.length > 0) yield { ...Object.fromEntries(constants), ...least };
    if (isEmpty(least) && !place.showing) yield await this.struct(shape, { ...place, showing: true });
  }

  /** Goes field by field, since each choice can bring forth other fields or decide their values. */
  private async struct(start: Constraint, { path, showing, variant }: Place): Promise<JsonObject> {
    const result = new Map<string, Json>();
    const tried = new Set<string>();
    let shape = start;
    const nextField = (): FieldConstraint | undefined => {
      // An alternative loses its `?` and `!` fields when it is filled.
      const fields = new Map(
        [start, shape].flatMap((each) => each.fields ?? []).map((each) => [each.name, each]),
      );
      const untried = [...fields.values()].filter(({ name }) => !tried.has(name));
      return (
        untried.find(needsValue) ?? (showing && result.size === 0 ? untried.find(isOmissible) : undefined)
      );
    };
    for (let field = nextField(); field !== undefined; field = nextField()) {
      const { name, constraint } = field;
      tried.add(name);
      const json = await this.sample({
        value: constraint.value,
        path: [...path, name],
        showing: !needsValue(field),
        variant,
      });
      if (json === undefined || (isEmpty(json) && field.marker !== "!")) continue;
      result.set(name, json);
      shape = await this.shapeOf(await this.filled(shape.value, { [name]: json }));
    }

    if (start.fields === undefined && start.rest !== undefined) {
      const size = Math.max(1, ...argumentsOf(conjunctsOf(start), "struct.MinFields").map(Number));
      const entry = await this.sample({ value: start.rest.value, path: [...path, anyKey], showing: true });
      for (let index = 0; entry !== undefined && index < size; index++)
        result.set(`${keyFor(path)}${index > 0 ? index + 1 : ""}`, entry);
    }
    return Object.fromEntries(result);
  }

  /** Filling one alternative can bring the others back, as long as they fit too. */
  private async shapeOf(value: Value): Promise<Constraint> {
    const shape = await this.cue("inspect", { value, depth: 1 });
    const [first] = shape.operator === "|" ? alternativesOf(shape, []) : [];
    return first === undefined ? shape : this.cue("inspect", { value: first, depth: 1 });
  }

  private async filled(value: Value, json: Json): Promise<Value> {
    return (await this.cue("fill", { value, at: value, text: stringifyJson(json) })).value;
  }

  private async isValid(value: Value, concrete: boolean): Promise<boolean> {
    return (await this.cue("validate", { value, concrete })).errors.length === 0;
  }
}

/** An optional field, or one whose default is `null` or `[]`, which is how many definitions spell optional. */
export function isOmissible({ marker, constraint }: FieldConstraint): boolean {
  if (marker !== undefined) return marker === "?";
  const { operator, default: value } = constraint;
  return operator === "|" && (value === null || (Array.isArray(value) && value.length === 0));
}

function needsValue({ marker, constraint }: FieldConstraint): boolean {
  if (marker !== undefined) return marker === "!";
  if (constraint.constant !== undefined || isComputed(constraint)) return false;
  // The default of an open list is CUE's, not the author's.
  return constraint.default === undefined || constraint.operator !== "|";
}

/** It waits for other fields. A struct that waits for its own is none. */
function isComputed({ error, operator, undecided }: Constraint): boolean {
  return error !== undefined && operator === undefined && !undecided;
}

/** An unfinished default comes first, then what the field's name suggests, and `null` last. */
function alternativesOf(
  { preferred, default: concrete, operands = [] }: Constraint,
  hints: readonly Json[],
): Value[] {
  const rank = ({ constant }: Constraint): number =>
    constant === null ? 2 : constant !== undefined && hints.includes(constant) ? 0 : 1;
  const others = operands.toSorted((a, b) => rank(a) - rank(b)).map(({ value }) => value);
  return preferred !== undefined && concrete === undefined && operands.length === 1
    ? [preferred, ...others]
    : others;
}

function isEmpty(json: Json): boolean {
  return typeof json === "object" && json !== null && Object.keys(json).length === 0;
}
