import type { Json } from "../../base/json";
import type { TestMessage } from "../../protocol";
import { type Difference, inShapeOf } from "../../vela/cases/match";
import { writeYaml } from "../../yaml/write";

/** Only the field that differs, because an editor shows just the start of each side inline. */
export function diffOf({ path, expected, actual }: Difference): TestMessage["diff"] {
  const key = path.at(-1);
  const side = (value: Json): string =>
    writeYaml(typeof key === "string" ? { [key]: value } : [value], { indentLists: true });
  return { expected: side(expected), actual: side(inShapeOf(expected, actual)) };
}
