import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonObject, valueAt, withValueAt } from "../../base/json";
import type { Constraint, Cue, Value } from "../../cue/engine/engine";
import { unguardedField } from "../../cue/engine/messages";
import { manifest } from "./hints";
import { isOmissible, type Place, Sampler } from "./sampler";
import { absentKey, attempt, compileWith, noKind, type Subject, type Trial } from "./trial";

/** Each trial evaluates the whole template, so these bound the time that a sample takes. */
const limits = { rounds: 4, repairs: 12, additions: 6 };

/** How many optional fields a definition gets that would do nothing without any. */
const fewOptionals = 2;

/**
 * Properties with which a definition previews alone: what `parameter` requires, and only such optional fields as
 * the template needs in order to render, or to do anything at all. The same input always gives the same sample.
 */
export async function sampleProperties(cue: Cue, subject: Subject): Promise<JsonObject> {
  const search = new Search(cue, subject);
  const trial = await search.repair(await search.withRequired());
  return (trial.effects === 0 ? await search.enliven(trial) : trial).properties;
}

class Search {
  private readonly sampler: Sampler;

  constructor(
    private readonly cue: Cue,
    private readonly subject: Subject,
  ) {
    this.sampler = new Sampler(cue, subject);
  }

  async withRequired(): Promise<Trial> {
    const value = await compileWith(this.cue, this.subject, {});
    const parameter =
      value === undefined ? undefined : (await this.cue("lookup", { value, path: ["parameter"] })).value;
    return this.complete(await this.missingFrom(parameter));
  }

  /** Adds optional fields and keys of maps while each takes errors away, first those that the errors name. */
  async repair(trial: Trial): Promise<Trial> {
    const tried = new Set<string>();
    while (trial.errors.length > 0 && tried.size < limits.repairs) {
      const named = new Set(trial.errors.map(unguardedField));
      const keys = trial.errors.flatMap((error) => absentKey(error) ?? []);
      const places = (await this.omitted(trial, keys)).filter(({ path }) => !tried.has(path.join("\n")));
      const wanted = places.find(({ path }) => named.has(String(path.at(-1))));
      const sought = places.find(({ path }) => keys.includes(String(path.at(-1))));
      const place = wanted ?? sought ?? (named.has(undefined) ? places[0] : undefined);
      if (place === undefined) break;
      tried.add(place.path.join("\n"));
      const next = await this.adding(trial, place);
      // A field that was read may itself lack one that is read, so the count need not fall at once.
      const progressed =
        wanted !== undefined &&
        next.errors.every(
          (error) => trial.errors.includes(error) || (unguardedField(error) ?? absentKey(error)),
        );
      if (progressed || next.errors.length < trial.errors.length) trial = next;
    }
    return trial.errors.includes(noKind) ? this.asManifest(trial) : trial;
  }

  async enliven(trial: Trial): Promise<Trial> {
    let added = 0;
    for (const place of (await this.omitted(trial)).slice(0, limits.additions)) {
      const next = await this.adding(trial, place);
      if (next.effects <= trial.effects || next.errors.length > trial.errors.length) continue;
      trial = next;
      if (++added === fewOptionals) break;
    }
    return trial;
  }

  /** For a template whose properties are the object itself. */
  private async asManifest(trial: Trial): Promise<Trial> {
    const next = await attempt(this.cue, this.subject, manifest);
    return next.errors.length === 0 ? next : trial;
  }

  private async adding(trial: Trial, place: Place): Promise<Trial> {
    const json = await this.sampler.sample(place);
    const properties = json === undefined ? undefined : withValueAt(trial.properties, place.path, json);
    return isObject(properties) ? this.complete(properties) : trial;
  }

  /** A condition that starts from `parameter`, not from a sibling, shows its fields only in the whole template. */
  private async complete(properties: JsonObject, rounds = limits.rounds): Promise<Trial> {
    const trial = await attempt(this.cue, this.subject, properties);
    const { parameter: value } = trial;
    if (value === undefined || rounds === 0) return trial;
    if ((await this.cue("validate", { value, concrete: true })).errors.length === 0) return trial;
    const fuller = merged(properties, await this.missingFrom(value));
    return !isObject(fuller) || isDeepStrictEqual(fuller, properties)
      ? trial
      : this.complete(fuller, rounds - 1);
  }

  private async missingFrom(parameter: Value | undefined): Promise<JsonObject> {
    const json =
      parameter === undefined ? undefined : await this.sampler.sample({ value: parameter, path: [] });
    return isObject(json) ? json : {};
  }

  /** The optional fields that could be given next, the outermost first, and these `keys` in each map. */
  private async omitted({ parameter, properties }: Trial, keys: readonly string[] = []): Promise<Place[]> {
    const found: Place[] = [];
    const queue: Place[] = parameter === undefined ? [] : [{ value: parameter, path: [] }];
    for (const { value, path } of queue) {
      const { fields = [], items = [], rest, kind } = await this.chosen(value);
      // What a struct lacks that is merely open is more likely misspelt.
      if (kind === "struct" && rest && rest.kind !== "_")
        for (const key of keys.filter((each) => !fields.some(({ name }) => name === each)))
          found.push({ value: rest.value, path: [...path, key], showing: true });
      for (const field of fields) {
        const place = { value: field.constraint.value, path: [...path, field.name] };
        if (isOmissible(field) && valueAt(properties, ...place.path) === undefined)
          found.push({ ...place, showing: true });
        else if (field.marker !== "#" && field.constraint.constant === undefined) queue.push(place);
      }
      queue.push(...items.map((item, index) => ({ value: item.value, path: [...path, index] })));
    }
    return found;
  }

  private async chosen(value: Value): Promise<Constraint> {
    const shape = await this.cue("inspect", { value, depth: 1 });
    const { operator, preferred } = shape;
    return operator === "|" && preferred !== undefined
      ? this.cue("inspect", { value: preferred, depth: 1 })
      : shape;
  }
}

function merged(given: Json | undefined, more: Json): Json {
  if (given === undefined) return more;
  if (Array.isArray(given) && Array.isArray(more))
    return given.map((each, index) => merged(each, more[index] ?? null));
  if (!isObject(given) || !isObject(more)) return given;
  return {
    ...given,
    ...Object.fromEntries(
      Object.entries(more).map(([key, each]) => [key, merged(valueAt(given, key), each)]),
    ),
  };
}
