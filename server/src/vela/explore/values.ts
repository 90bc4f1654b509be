/** Writes a completed plan as properties, with values that Kubernetes is likely to take. */
import { isDeepStrictEqual } from "node:util";
import {
  formatPath,
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  stringAt,
  stringifyJson,
} from "../../base/json";
import type { Cue } from "../../cue/engine/engine";
import type { Evaluator } from "../../cue/engine/evaluator";
import type { Variant } from "../../cue/shapes/shape";
import type { SourceFile } from "../../cue/syntax/ast";
import { type Lookup, lookupsIn } from "../lookups";
import { type Choice, choicesFor, choicesIn } from "../sample/choices";
import { anyKey, hintsFor, keyFor } from "../sample/hints";
import { scalarsFor } from "../sample/scalars";
import { completed } from "./complete";
import type { Plan } from "./plan";
import { type Form, nameOf, type Slot } from "./slots";

export interface Written {
  readonly properties: JsonObject;
  /** The paths of the values that nothing in the definition suggests. */
  readonly madeUp: readonly JsonPath[];
  /** Those of them where not even the type is declared. */
  readonly untyped: readonly JsonPath[];
  /** The keys that maps were given. */
  readonly keys: ReadonlySet<string>;
}

/** Kubernetes wants such fields to differ between entries. */
const identifying = /(name|path|key|port)s?(\[0\]|\["\*"\])?$/i;

export class Values {
  private readonly lookups: readonly Lookup[];
  private readonly choices: readonly Choice[];

  constructor(
    private readonly evaluator: Evaluator,
    private readonly containerName: string,
    files: readonly SourceFile[],
  ) {
    const lookups = files.map(lookupsIn);
    this.lookups = lookups.flat();
    this.choices = files.flatMap((syntax, index) => choicesIn(syntax, lookups[index]));
  }

  /** With `repeats`, the entries of lists get the same values. */
  async write(root: Slot, whole: Plan, context: JsonObject, repeats = false): Promise<Written> {
    const madeUp: JsonPath[] = [];
    const untyped: JsonPath[] = [];
    const keys = new Set<string>();
    const counts = new Map<string, number>();

    const write = async (
      slot: Slot,
      { form, value, isMadeUp, fields, entries = [] }: Plan,
      path: JsonPath,
    ): Promise<Json> => {
      if (isMadeUp) madeUp.push(path);
      if (value !== undefined || form === undefined) return value ?? null;
      const { variant, entry } = form;
      if (variant.literal !== undefined) return variant.literal;
      // Its shape is that of `[...]`, but any entry would be refused.
      if (variant.default === "[]") return [];
      if (variant.kind === "list") {
        const items: Json[] = [];
        if (entry) for (const each of entries) items.push(await write(entry, each, [...path, items.length]));
        return items;
      }
      if (variant.kind === "struct" && (form.fields.length > 0 || entry)) {
        const result = new Map<string, Json>();
        for (const field of form.fields) {
          const [name, plan] = [nameOf(field), fields?.get(field)];
          if (plan) result.set(name, await write(field, plan, [...path, name]));
        }
        const names = await this.keysFor(slot, form, entries.length);
        const planned = entries.flatMap((each, index) =>
          names[index] ? [[names[index], each] as const] : [],
        );
        const sought = this.keysSoughtIn(slot, root, context, entries.length === 0)
          .filter((key) => !form.fields.some((field) => nameOf(field) === key))
          .flatMap((key) => (entry ? [[key, entries[0] ?? completed(entry, {})] as const] : []));
        for (const [key, each] of new Map([...sought, ...planned])) {
          keys.add(key);
          if (entry) result.set(key, await write(entry, each, [...path, key]));
        }
        return Object.fromEntries(result);
      }

      const hints = [...choicesFor(this.choices, slot.path), ...hintsFor(slot.path, this.containerName)];
      if (variant.kind === "struct" && path.length === 0) return {};
      madeUp.push(path);
      if (variant.kind === "struct" || variant.kind === "any") untyped.push(path);
      if (variant.kind === "struct") return hints.find(isObject) ?? { key: "value" };
      const name = slot.path.findLast((step) => typeof step === "string") ?? "";
      const count =
        repeats || slot.path.every((step) => step !== 0 && step !== anyKey) ? 0 : (counts.get(name) ?? 0);
      counts.set(name, count + 1);
      return this.scalar(slot, variant, hints, count);
    };
    const properties = await write(root, whole, []);
    return { properties: isObject(properties) ? properties : {}, madeUp, untyped, keys };
  }

  /** The least and the greatest value of a number that is declared with bounds. */
  async boundsOf(variant: Variant): Promise<number[]> {
    const bounds = (variant.constraints ?? []).flatMap(
      (text) => /^[<>]=? ?(-?[\d.]+)$/.exec(text)?.[1] ?? [],
    );
    if (bounds.length === 0) return [];
    const fitting = (await this.fitting(variant, [])).filter((each) => typeof each === "number");
    const distance = (value: number, bound: string): number => Math.abs(value - Number(bound));
    return bounds.flatMap(
      (bound) => fitting.toSorted((a, b) => distance(a, bound) - distance(b, bound))[0] ?? [],
    );
  }

  /** There may be fewer than `count` where a pattern limits the keys. */
  private async keysFor({ path }: Slot, { key }: Form, count: number): Promise<string[]> {
    const usual = Array.from({ length: count }, (_, index) => `${keyFor(path)}${index > 0 ? index + 1 : ""}`);
    if (key?.type === undefined || count === 0) return usual;
    const fitting = await this.fitting({ kind: "string", constraints: [`(${key.type})`] }, usual);
    return fitting.filter((each) => typeof each === "string");
  }

  /** The keys that the template may look up in this map, or with `isLeast` those that it cannot do without. */
  private keysSoughtIn({ path }: Slot, root: Slot, context: JsonObject, isLeast: boolean): string[] {
    const step = (slots: Slot[], name: string): Slot[] =>
      slots
        .flatMap(({ forms }) => forms.flatMap(({ fields }) => fields))
        .filter((each) => nameOf(each) === name);
    return this.lookups
      .filter(({ map }) => isDeepStrictEqual(map.property, path))
      .filter(({ isGuarded, isConditional }) => !isLeast || !(isGuarded || isConditional))
      .flatMap(({ key }) => [
        key.text,
        key.context && stringAt(context, ...key.context),
        ...(key.property?.reduce(step, [root]) ?? []).flatMap(({ forms }) =>
          forms.map(({ variant }) => variant.literal),
        ),
      ])
      .filter((key) => typeof key === "string");
  }

  /** `count` is how many namesakes came before it. */
  private async scalar(slot: Slot, variant: Variant, hints: readonly Json[], count: number): Promise<Json> {
    const { kind, constraints } = variant;
    const isNumber = kind === "int" || kind === "float" || kind === "number";
    const hint = hints.find((each) => {
      if (typeof each === "number") return isNumber && kind !== (Number.isInteger(each) ? "float" : "int");
      return kind === "any" || (typeof each === "string" && !isNumber);
    });
    // A template's own constant is often 1, and would hide a conflict with it.
    const usual = hint ?? (kind === "float" ? 0.5 : isNumber ? 7 : "example");
    const mustDiffer = hint === undefined || identifying.test(formatPath(slot.path));
    const value = mustDiffer && usual !== this.containerName ? numbered(usual, count) : usual;
    if (constraints === undefined && variant.name === undefined) return value;
    const fitting = await this.fitting(variant, [value, ...hints]);
    return (fitting[0] === value ? value : fitting[count % fitting.length]) ?? value;
  }

  private fitting({ kind, name, constraints = [] }: Variant, hints: readonly Json[]): Promise<Json[]> {
    const type = [name ?? (kind === "any" ? "_" : kind), ...constraints].join(" & ");
    return this.evaluator.run(fittingScalars, { type, hints });
  }
}

function numbered(value: Json, count: number): Json {
  if (typeof value === "number") return value + count;
  return typeof value === "string" && count > 0 ? `${value}${count + 1}` : value;
}

/** There are none if the type refers to other fields. */
async function fittingScalars(
  cue: Cue,
  { type, hints }: { type: string; hints: readonly Json[] },
): Promise<Json[]> {
  const packages = new Set(type.match(/\b(strings|math|net|time|uuid|regexp)(?=\.[A-Z])/g));
  const text = `${[...packages].map((name) => `import "${name}"\n`).join("")}value: ${type}`;
  const { value: root } = await cue("compile", { name: "type", text });
  const { value } = root === undefined ? {} : await cue("lookup", { value: root, path: ["value"] });
  if (value === undefined) return [];
  const fitting: Json[] = [];
  for (const candidate of scalarsFor(await cue("inspect", { value, depth: 1 }), hints)) {
    const filled = await cue("fill", { value, at: value, text: stringifyJson(candidate) });
    if ((await cue("validate", { ...filled, concrete: true })).errors.length === 0) fitting.push(candidate);
  }
  return fitting;
}
