/** A rendered value, with the sources of each of its parts. */
import type { Json, JsonPath } from "../../base/json";
import type { Location } from "../../base/span";
import { entriesOf } from "./trace/values";

export type SourceKind =
  /** A property of the component, trait or policy. */
  | "property"
  /** The default of a parameter that no property sets. */
  | "default"
  | "context"
  /** A line of a template's `output` or `outputs`, or of something that it refers to. */
  | "template"
  /** A line of a trait's `patch` or `patchOutputs`. */
  | "patch"
  /** A property that is no part of the value, but decides that it is there, or under which name. */
  | "condition"
  /** A label or annotation of the Application, which KubeVela copies. */
  | "application"
  /** What KubeVela adds of its own. */
  | "kubevela";

/** An origin, as far as it can be told without the Application. */
export interface Source {
  readonly kind: SourceKind;
  /** Whose it is: 0 for the component or policy, and N for its Nth trait. */
  readonly stage: number;
  /** In the properties, in `context`, or in the Application. For KubeVela, that of what it is named after. */
  readonly path?: JsonPath;
  /** It is the last key of `path` that was read, not the value there. */
  readonly isKey?: boolean;
  /** In the definition. */
  readonly location?: Location;
  /** Where `parameter` declares the property. */
  readonly declaration?: Location;
}

export interface Explained {
  readonly value: Json;
  readonly sources: readonly Source[];
  /** All the code that it has passed through. */
  readonly code: readonly Location[];
  /** It is a default, which a patch may override. */
  readonly weak?: boolean;
  readonly parts: ReadonlyMap<string | number, Explained>;
  /** What `[...T]` puts in each element that a later patch adds to this list. */
  readonly rest?: Explained;
}

export function partAt(whole: Explained | undefined, path: JsonPath): Explained | undefined {
  return path.reduce((part, key) => part?.parts.get(key), whole);
}

/** Explains each part of `value` with `part`. */
export function partsOf(
  value: Json,
  part: (key: string | number, value: Json) => Explained,
): Explained["parts"] {
  return new Map(entriesOf(value).map(([key, each]) => [key, part(key, each)]));
}

/** The values that have no parts, with their paths. */
export function leavesOf(whole: Explained, path: JsonPath = []): { path: JsonPath; leaf: Explained }[] {
  if (whole.parts.size === 0) return [{ path, leaf: whole }];
  return [...whole.parts].flatMap(([key, part]) => leavesOf(part, [...path, key]));
}

/** A value that has the same sources throughout. */
export function uniformly(value: Json, sources: readonly Source[]): Explained {
  return { value, sources, code: [], parts: partsOf(value, (_, part) => uniformly(part, sources)) };
}

const order = ["property", "default", "application", "context", "kubevela", "patch", "template", "condition"];

export function mostTellingFirst(sources: readonly Source[]): Source[] {
  return sources.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}

export function distinctSources(sources: readonly Source[]): Source[] {
  const keyOf = ({ kind, stage, path, location }: Source): string =>
    JSON.stringify([kind, stage, path, location]);
  return [...new Map(sources.map((source) => [keyOf(source), source])).values()];
}
