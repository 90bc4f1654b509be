/** Keys that KubeVela does not know where they stand, and what was meant by them. */
import type { Fix } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import type { DefinitionKind } from "../model";
import type { Structure } from "../structure";
import { attributeStructures } from "./attributes";
import type { Setting, Stray } from "./written";

export interface Advice {
  /** A sentence. */
  readonly text: string;
  readonly fixes: readonly Fix[];
}

/** `root` is `attributes` or `spec`. */
export function adviceOn({ setting, known }: Stray, kind: DefinitionKind, root: string): Advice {
  const meant = nearestTo(setting.key, known);
  if (meant) return { text: `Did you mean ${meant}?`, fixes: renaming(setting, meant) };
  const home = homeOf(setting.key, kind);
  const text = home
    ? `It belongs in ${[root, ...home].join(".")}.`
    : `The fields here are ${known.join(", ")}.`;
  return { text, fixes: [] };
}

/** There is no fix if it would repeat a YAML key. */
export function renaming({ keyLocation, neighbours }: Setting, key: string): Fix[] {
  return neighbours?.includes(key)
    ? []
    : [{ title: `Change to ${key}`, edits: [{ span: keyLocation.span, text: key }] }];
}

/** The path below `attributes` of the struct that takes this key, if it is at most one level down. */
export function homeOf(key: string, kind: DefinitionKind): string[] | undefined {
  const fields = fieldsOf(attributeStructures[kind]);
  if (fields.has(key)) return [];
  const parent = [...fields].find(([, inner]) => fieldsOf(inner).has(key));
  return parent && [parent[0]];
}

export function attributeNames(kind: DefinitionKind): string[] {
  return [...fieldsOf(attributeStructures[kind]).keys()];
}

function fieldsOf(structure: Structure): Map<string, Structure> {
  return new Map(
    typeof structure === "object" && "fields" in structure ? Object.entries(structure.fields) : [],
  );
}
