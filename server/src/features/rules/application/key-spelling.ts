/** A `parameterKey` that KubeVela reads otherwise than it looks, whatever the definition's parameters. */
import { valueAt } from "../../../base/json";
import { isPlainLabel } from "../../../cue/names";
import { isCuePath, joinKey, pathOfKey } from "../../../vela/application/parameter-key";
import { isHelmExpression } from "../../../yaml/helm";
import { replacingIn } from "./expression";
import type { InputKey } from "./input-keys";
import type { Remark } from "./rule";

export function keySpellingRemark({ key, owner: { site }, path }: InputKey): Remark | undefined {
  if (path.length === 0 || isHelmExpression(key.text)) return undefined;
  const whole = { start: 0, end: key.text.length };
  const location = key.locate(whole);
  if (!isCuePath(key.text)) {
    const meant = joinKey(pathOfKey(key.text));
    const message = `A parameterKey is read as a CUE path, so this one sets nothing. Write ${meant}.`;
    return { location, message, fixes: replacingIn(key, whole, meant) };
  }
  // A step's input is set in its evaluated template, which may have the field without the properties.
  if (site.kind === "workflow-step") return undefined;
  const quoted = path.find(
    (step, index) =>
      typeof step === "string" &&
      !isPlainLabel(step) &&
      valueAt(site.node.value, "properties", ...path.slice(0, index + 1)) === undefined,
  );
  if (quoted === undefined) return undefined;
  return {
    location,
    message: `KubeVela would add the key ${quoted} with quotes in its name. Write it in the properties too, with any value.`,
  };
}
