/** The small checks that the rules of several kinds are made of. Types are left to the schema. */
import { type Json, type JsonPath, listAt, objectAt, stringAt, valueAt } from "../../base/json";
import { nearestTo } from "../../base/spelling";
import { anyOf } from "../../cue/engine/wording";
import { isAnnotationKey, isLabelKey, isLabelValue, isObjectName } from "../name-syntax";
import { absent, invalid, type Refusal } from "./refusal";
import { shown } from "./structure";

/** A value and where it stands in its object. */
export class Place {
  constructor(
    readonly value: Json | undefined,
    readonly path: JsonPath = [],
  ) {}

  at(...steps: JsonPath): Place {
    return new Place(valueAt(this.value, ...steps), [...this.path, ...steps]);
  }

  items(...steps: JsonPath): Place[] {
    return listAt(this.value, ...steps).map((_, index) => this.at(...steps, index));
  }

  entries(...steps: JsonPath): [string, Place][] {
    return Object.keys(objectAt(this.value, ...steps) ?? {}).map((key) => [key, this.at(...steps, key)]);
  }

  get text(): string | undefined {
    return stringAt(this.value) || undefined;
  }

  /** As Go sees it, for which an empty string or list and 0 are nothing. */
  get isSet(): boolean {
    return Array.isArray(this.value) ? this.value.length > 0 : Boolean(this.value);
  }

  /** For a field where Go tells 0 and an empty string from nothing. */
  get isWritten(): boolean {
    return this.value !== undefined && this.value !== null;
  }
}

/** Where one of the fields is not written, its default is at fault, and adding it is a mend. */
export function clash(place: Place, others: readonly Place[], reason: string): Refusal {
  const refuse = [place, ...others].every(({ isWritten }) => isWritten) ? invalid : absent;
  return { ...refuse(place.path, reason), others: others.map(({ path }) => path) };
}

export function required(...places: Place[]): Refusal[] {
  return places.filter(({ isSet }) => !isSet).map(({ path }) => absent(path));
}

export function syntax({ text, path }: Place, fits: (text: string) => boolean, rule: string): Refusal[] {
  return text === undefined || fits(text) ? [] : [invalid(path, `must ${rule}, not ${shown(text)}`)];
}

/** For the choices that the schema does not list. */
export function oneOf(place: Place, choices: readonly string[]): Refusal[] {
  const rule = `be ${choices.length > 1 ? "one of " : ""}${choices.map(shown).join(", ")}`;
  return syntax(place, (text) => choices.includes(text), rule).map((refusal) => ({
    ...refusal,
    meant: choices.length > 1 ? nearestTo(place.text ?? "", choices) : undefined,
  }));
}

export function exactlyOne(holder: Place, fields: readonly string[]): Refusal[] {
  const [first, second] = fields.map((field) => holder.at(field)).filter(({ isSet }) => isSet);
  if (first === undefined) return [absent(holder.path, `needs one of ${anyOf(new Set(fields))}`)];
  return second ? [clash(second, [first], `cannot be set beside ${first.path.at(-1)}`)] : [];
}

export function subdomain(place: Place): Refusal[] {
  return syntax(place, isObjectName, "have only lowercase letters, digits, and - or . between them");
}

export function dnsLabel(place: Place): Refusal[] {
  const fits = (text: string): boolean => isObjectName(text) && text.length <= 63 && !text.includes(".");
  return syntax(place, fits, "be at most 63 lowercase letters, digits, and - between them");
}

export function within({ value, path }: Place, least: number, most = Infinity): Refusal[] {
  if (typeof value !== "number" || (least <= value && value <= most)) return [];
  return [
    invalid(
      path,
      `must be ${most === Infinity ? `at least ${least}` : `from ${least} to ${most}`}, not ${value}`,
    ),
  ];
}

export function notNegative(holder: Place, ...fields: string[]): Refusal[] {
  return fields.flatMap((field) => within(holder.at(field), 0));
}

export function countOrPercent(place: Place, most = 100): Refusal[] {
  const { value, path } = place;
  if (typeof value !== "string") return within(place, 0);
  if (!/^\d+%$/.test(value))
    return [invalid(path, `as a string must be a percentage such as "25%", not ${shown(value)}`)];
  return syntax(place, (text) => parseInt(text) <= most, `be at most "${most}%"`);
}

/** Older servers take leading zeros, and IPv6 is told only by its characters. */
export function ipAddress(place: Place): Refusal[] {
  const fits = (text: string): boolean =>
    /:.*:/.test(text)
      ? /^[\da-f:.]+$/i.test(text)
      : /^\d+(\.\d+){3}$/.test(text) && text.split(".").every((part) => Number(part) <= 255);
  return syntax(place, fits, "be an IP address");
}

export function relativePath(place: Place): Refusal[] {
  const fits = (text: string): boolean => !text.startsWith("/") && !text.split("/").includes("..");
  return syntax(place, fits, "be a relative path without ..");
}

export function portName(place: Place): Refusal[] {
  const fits = (text: string): boolean =>
    text.length <= 15 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(text) && /[a-z]/.test(text);
  return syntax(
    place,
    fits,
    "be a port's name: at most 15 lowercase letters, digits and -, with a letter among them",
  );
}

/** A port that must be there, by its number or its name. */
export function port(place: Place): Refusal[] {
  if (/^\d+$/.test(place.text ?? "")) return [invalid(place.path, "must have no quotes around its number")];
  return [...within(place, 1, 65535), ...portName(place), ...required(place)];
}

/** Reports each place that repeats an earlier one's text. */
export function unique(places: readonly Place[]): Refusal[] {
  return places.flatMap((place) => {
    const first = places.find(({ text }) => text !== undefined && text === place.text) ?? place;
    return first === place ? [] : [clash(place, [first], `repeats ${place.text}`)];
  });
}

export function labelKey(place: Place): Refusal[] {
  return syntax(place, isLabelKey, "be a label's key, such as example.com/tier");
}

export function labelValue(place: Place): Refusal[] {
  return syntax(place, isLabelValue, "be at most 63 letters, digits, and - _ . between them");
}

export function labels(map: Place): Refusal[] {
  return map
    .entries()
    .flatMap(([key, place]) => [
      ...(isLabelKey(key) ? [] : [invalid(place.path, "is no valid key")]),
      ...labelValue(place),
    ]);
}

export function* checkMetadata(metadata: Place): Generator<Refusal> {
  yield* labels(metadata.at("labels"));
  for (const [key, { path }] of metadata.entries("annotations"))
    if (!isAnnotationKey(key)) yield invalid(path, "is no valid key");
}
