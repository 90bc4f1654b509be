import type { Json, JsonObject } from "../base/json";
import type { MappedText } from "../base/mapped-text";
import type { Problem } from "../base/problem";
import type { Location } from "../base/span";

/** One document of a YAML stream, read as kubectl reads it. */
export interface YamlDocument {
  /** As much as could be read, even of a broken document. An empty one has none. */
  readonly root?: YamlNode;
  readonly location: Location;
  readonly problems: readonly Problem[];
  /** Helm expressions stood outside quotes and were masked, so values may be missing or stand-ins. */
  readonly templated: boolean;
}

/** Aliases and merge keys are resolved: their nodes are those of the anchor. */
export type YamlNode = YamlMap | YamlList | YamlScalar;

export interface YamlMap {
  readonly kind: "map";
  readonly location: Location;
  readonly value: JsonObject;
  readonly entries: readonly YamlEntry[];
}

export interface YamlEntry {
  readonly key: string;
  readonly keyLocation: Location;
  readonly node: YamlNode;
}

export interface YamlList {
  readonly kind: "list";
  readonly location: Location;
  readonly value: Json[];
  readonly items: readonly YamlNode[];
}

export interface YamlScalar {
  readonly kind: "scalar";
  readonly location: Location;
  readonly value: Exclude<Json, Json[] | JsonObject>;
  /** The string without its quotes, escapes, folding or indentation, mapped back to the file. */
  content(): MappedText;
}
