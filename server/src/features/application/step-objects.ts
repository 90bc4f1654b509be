/** What Kubernetes would refuse in the objects that workflow steps apply. */
import { isDeepStrictEqual } from "node:util";
import { type Json, type JsonPath, startsWith, stringAt, stringifyJson, valueAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import type { Kinds } from "../../kubernetes/kinds";
import { validate } from "../../kubernetes/validation";
import type { AppliedObject } from "../../vela/application/check-steps";
import { locateProperty } from "../../vela/application/spec";
import { entriesOf } from "../../vela/provenance/trace/values";
import { placeholder } from "../../vela/render/unknowns";
import { isForHelm } from "../../yaml/helm";
import { locateKey } from "../../yaml/navigate";
import { describeRefusal, fieldsOf, isLack, isOfKey } from "./refusals";

/** Only what is written in the step is judged. The object may add to one that exists, so it need not be whole. */
export function stepObjectProblems({ step, resource, deferred }: AppliedObject, kinds: Kinds): Problem[] {
  if (["apiVersion", "kind"].some((key) => (stringAt(resource, key) ?? placeholder) === placeholder))
    return [];
  const isKnownLater = (field: JsonPath): boolean => {
    const property = writtenAs(step.properties ?? {}, resource, field);
    const text = stringifyJson(valueAt(resource, ...field) ?? null);
    return (
      deferred.some((path) => property && (startsWith(property, path) || startsWith(path, property))) ||
      text.includes(placeholder) ||
      isForHelm(text, step.nodes[0].location.uri)
    );
  };
  return validate(resource, kinds).flatMap((refusal): Problem[] => {
    const property = writtenAs(step.properties ?? {}, resource, refusal.path);
    if (property === undefined || isLack(refusal) || fieldsOf(refusal).some(isKnownLater)) return [];
    const location = isOfKey(resource, refusal)
      ? locateKey(step.nodes[0], ["properties", ...property])
      : locateProperty(step, property);
    return [{ location, ...describeRefusal(resource, refusal) }];
  });
}

/** The property behind a field: it lies in the largest part around the field that just one property equals. */
function writtenAs(properties: Json, resource: Json, path: JsonPath): JsonPath | undefined {
  for (let depth = 0; depth <= path.length; depth++) {
    const [found, ...others] = pathsTo(valueAt(resource, ...path.slice(0, depth)), properties);
    if (found && others.length === 0) return [...found, ...path.slice(depth)];
  }
  return undefined;
}

function pathsTo(wanted: Json | undefined, whole: Json): JsonPath[] {
  if (isDeepStrictEqual(wanted, whole)) return [[]];
  return entriesOf(whole).flatMap(([key, part]) => pathsTo(wanted, part).map((path) => [key, ...path]));
}
