/** The small checks that the rules of several kinds are made of. A value of the wrong type passes them all. */
import { type Json, type JsonPath, listAt, objectAt, stringAt, valueAt } from "../../base/json";
import { isLabelKey, isLabelValue, isObjectName } from "../name-syntax";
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
}

export function required(...places: Place[]): Refusal[] {
  return places.filter(({ isSet }) => !isSet).map(({ path }) => absent(path));
}

export function syntax({ text, path }: Place, fits: (text: string) => boolean, rule: string): Refusal[] {
  return text === undefined || fits(text) ? [] : [invalid(path, `must ${rule}, not ${shown(text)}`)];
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

export function portName(place: Place): Refusal[] {
  const fits = (text: string): boolean =>
    text.length <= 15 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(text) && /[a-z]/.test(text);
  return syntax(
    place,
    fits,
    "be a port's name: at most 15 lowercase letters, digits and -, with a letter among them",
  );
}

export function portOrName(place: Place): Refusal[] {
  return [...within(place, 1, 65535), ...portName(place)];
}

/** Reports each place that repeats an earlier one's key. */
export function unique(
  places: readonly Place[],
  keyOf = (place: Place): string | undefined => place.text,
): Refusal[] {
  const keys = places.map(keyOf);
  return places.flatMap(({ path }, index) => {
    const key = keys[index];
    return key !== undefined && keys.indexOf(key) < index ? [invalid(path, `repeats ${key}`)] : [];
  });
}

export function labels(map: Place): Refusal[] {
  return map
    .entries()
    .flatMap(([key, place]) => [
      ...(isLabelKey(key) ? [] : [invalid(place.path, "is no valid key")]),
      ...syntax(place, isLabelValue, "be at most 63 letters, digits, and - _ . between them"),
    ]);
}
