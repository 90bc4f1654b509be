/** An input whose output can never have a type that its property takes. */
import { formatPath } from "../../../base/json";
import { anyOf } from "../../../cue/engine/wording";
import { shapeAt } from "../../../cue/shapes/members";
import type { Shape } from "../../../cue/shapes/shape";
import { typeNouns } from "../../../vela/render/type-nouns";
import { shapesOf } from "./expression";
import { inputKeysOf } from "./input-keys";
import { type Output, outputsIn } from "./outputs";
import type { Check } from "./rule";

export const mistypedInput: Check = {
  code: "invalid-property",
  severity: "warning",

  *check(subject) {
    const outputs = outputsIn(subject);
    for (const { from, owner, path } of inputKeysOf(subject)) {
      const [output, ...rivals] = outputs.filter(({ name }) => name === from?.text);
      if (from === undefined || output === undefined || rivals.length > 0 || path.length === 0) continue;
      const [given, wanted] = [nounsOf(shapeOf(output)), nounsOf(shapeAt(owner.shape, path))];
      if (given.size === 0 || wanted.size === 0 || [...given].some((noun) => wanted.has(noun))) continue;
      const { valueFrom, isDeployed } = output;
      const isPrintable = wanted.has("a string") && given.has("a number") && !isDeployed;
      const advice = isPrintable ? ` Its valueFrom can be '"\\(${valueFrom.text.trim()})"'.` : "";
      yield {
        location: from.locate({ start: 0, end: from.text.length }),
        message: `${formatPath(path)} must be ${anyOf(wanted)}, but the output ${from.text} is ${anyOf(given)}.${advice}`,
        related: [
          { location: valueFrom.locate({ start: 0, end: valueFrom.text.length }), message: "The output" },
        ],
      };
    }
  },
};

function shapeOf({ valueFrom, scope }: Output): Shape {
  const shapes = shapesOf(valueFrom.text, scope());
  const { decls, errors } = shapes.file;
  // With fields or conditions it looks like a struct, and may yet be a string.
  const isExpression = decls.every(({ kind }) => kind === "embedding" || kind === "import" || kind === "let");
  return errors.length === 0 && isExpression ? shapes.of(shapes.file) : [];
}

/** There are none if an alternative is unknown. All numbers are one: JSON does not say which is whole. */
function nounsOf(shape: Shape): Set<string> {
  const found = shape
    .filter(({ kind }) => kind !== "null")
    .map(({ kind }) => typeNouns[kind === "int" || kind === "float" ? "number" : kind]);
  return new Set(found.every((noun) => noun !== undefined) ? found : []);
}
