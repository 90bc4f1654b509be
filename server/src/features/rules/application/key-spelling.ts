/** A `parameterKey` that KubeVela reads otherwise than it looks, whatever the definition's parameters. */
import { formatPath, type JsonPath, startsWith, valueAt } from "../../../base/json";
import { isPlainLabel } from "../../../cue/names";
import { shapeAt } from "../../../cue/shapes/members";
import { isCuePath, joinKey, pathOfKey } from "../../../vela/application/parameter-key";
import type { PropertySite } from "../../../vela/application/sites";
import { isHelmExpression } from "../../../yaml/helm";
import { listsField } from "../../shapes";
import { replacingIn } from "./expression";
import { type InputKey, suppliedByInputs } from "./input-keys";
import type { Remark } from "./rule";
import type { Subject } from "./subject";

export function keySpellingRemark(
  subject: Subject,
  { key, owner: { site, shape }, path, isDeployed }: InputKey,
): Remark | undefined {
  if (path.length === 0 || isHelmExpression(key.text)) return undefined;
  const whole = { start: 0, end: key.text.length };
  const location = key.locate(whole);
  if (!isCuePath(key.text)) {
    const fact = "A parameterKey is read as a CUE path, so this one sets nothing.";
    // In `labels.example.com/tier`, nothing tells where the last key starts.
    if (key.text.includes("/"))
      return { location, message: `${fact} Write such a key as ["example.com/a"].` };
    const meant = joinKey(pathOfKey(key.text));
    return { location, message: `${fact} Write ${meant}.`, fixes: replacingIn(key, whole, meant) };
  }
  // An override may add the key before the input is filled.
  if (isDeployed && subject.sites.some(({ isPatch }) => isPatch)) return undefined;
  if (site.kind === "component" && !isDeployed && /^properties[\w$]/.test(key.text)) {
    const meant = `properties.${key.text}`;
    const message = `KubeVela takes this key to start with its own prefix, and so sets nothing. Write ${meant}.`;
    return { location, message, fixes: replacingIn(key, whole, meant) };
  }
  const absent = absentListPart(subject, site, path);
  if (absent) {
    const message = `An input cannot make ${formatPath(absent)}, so a step that follows this input would fail. Write it in the properties too.`;
    return { location, message };
  }
  // A step's input is set in its evaluated template, which also has the fields that it declares.
  const isDeclared = (step: string, index: number): boolean =>
    site.kind === "workflow-step" && listsField(shapeAt(shape, path.slice(0, index)), step);
  const quoted = path.find(
    (step, index) =>
      typeof step === "string" &&
      !isPlainLabel(step) &&
      !isDeclared(step, index) &&
      valueAt(site.node.value, "properties", ...path.slice(0, index + 1)) === undefined,
  );
  if (quoted === undefined) return undefined;
  return {
    location,
    message: `KubeVela would add the key ${quoted} with quotes in its name. Write it in the properties too, with any value.`,
  };
}

/** KubeVela makes the maps on a key's way, but no list, and an item only at the key's end. */
function absentListPart(subject: Subject, site: PropertySite, path: JsonPath): JsonPath | undefined {
  // Helm may write the list, and another input may bring it.
  if (subject.isTemplated || path.every((step) => typeof step === "string")) return undefined;
  const isWithin = (other: JsonPath): boolean => other.length < path.length && startsWith(path, other);
  if (suppliedByInputs(subject, site).some(isWithin)) return undefined;
  const needed = path.flatMap((step, index) =>
    typeof step === "number" ? [path.slice(0, Math.min(index + 1, path.length - 1))] : [],
  );
  return needed.find((part) => valueAt(site.node.value, "properties", ...part) === undefined);
}
