/** The values of properties that no CUE judges: those that the controller or Terraform reads. */
import { formatPath, isObject, type Json } from "../../../base/json";
import { isEnum, type Kind, literalsOf } from "../../../cue/shapes/shape";
import { terraformTypeOf } from "../../../vela/analysis/terraform";
import { withMeant } from "../../../vela/application/misspelling";
import { typeNouns } from "../../../vela/render/type-nouns";
import { describeValue } from "../../../vela/structure";
import { locateKey } from "../../../yaml/navigate";
import { type Check, contains, type Remark } from "./rule";
import type { Written } from "./written";

export const mistypedProperty: Check = {
  code: "invalid-property",
  severity: "warning",

  *check(subject) {
    for (const written of subject.values) {
      const { node, owner, path, expected, entry } = written;
      if (owner === undefined || node.value === null || path.length === 0) continue;
      const wanted = owner.isInternal ? wantedByController(written) : wantedByTerraform(written);
      if (wanted === undefined) continue;
      const location = node.kind === "scalar" ? node.location : (entry?.keyLocation ?? locateKey(node, []));
      const remark: Remark = {
        location,
        message: `${formatPath(path)} must be ${wanted}, not ${describeValue(node.value)}.`,
        causes: (other) => other.code === "invalid-application" && contains(location, other.location),
      };
      yield withMeant(remark, node, literalsOf(expected).map(String));
    }
  },
};

const fits: Partial<Record<Kind, (value: Json) => boolean>> = {
  string: (value) => typeof value === "string",
  bool: (value) => typeof value === "boolean",
  int: Number.isInteger,
  list: Array.isArray,
  struct: isObject,
};

function wantedByController({ node: { value }, expected }: Written): string | undefined {
  const choices = literalsOf(expected);
  if (isEnum(expected))
    return value === "" || choices.some((each) => each === value) ? undefined : choices.join(" or ");
  const kind = expected[0]?.kind;
  return kind && fits[kind]?.(value) === false ? typeNouns[kind] : undefined;
}

/** Terraform converts a string that spells a number or a boolean. */
function wantedByTerraform({ node: { value }, owner, path }: Written): string | undefined {
  const [definition, ...others] = owner?.definitions ?? [];
  if (definition === undefined || others.length > 0 || path.length > 1) return undefined;
  const type = terraformTypeOf(definition, String(path[0]));
  const text = typeof value === "object" ? "" : String(value);
  if (type === "number") return text.trim() === "" || Number.isNaN(Number(text)) ? "a number" : undefined;
  if (type === "bool") return /^(true|false|0|1)$/.test(text) ? undefined : "true or false";
  return type === "string" && typeof value === "object" ? "a string" : undefined;
}
