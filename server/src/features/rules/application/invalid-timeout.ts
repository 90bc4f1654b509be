import type { Fix } from "../../../base/problem";
import { inputsOfStep } from "../../../vela/application/deferred";
import { nodeAt } from "../../../yaml/navigate";
import type { YamlNode } from "../../../yaml/node";
import { isGoDuration } from "../../syntaxes";
import { withSteps } from "./examples";
import { type ApplicationRule, contains, rewriting } from "./rule";
import type { Subject } from "./subject";
import { writtenSteps } from "./subject";

/** What people write for a unit, with Go's name for it and how many of those it is. */
const units: readonly (readonly [RegExp, string, number])[] = [
  [/^(s|secs?|seconds?)$/, "s", 1],
  [/^(m|mins?|minutes?)$/, "m", 1],
  [/^(h|hrs?|hours?)$/, "h", 1],
  [/^(d|days?)$/, "h", 24],
  [/^(w|weeks?)$/, "h", 168],
];

export const invalidTimeout: ApplicationRule = {
  code: "invalid-timeout",
  severity: "error",
  summary: "A step's `timeout`, or the `duration` of `suspend`, is no Go duration.",
  details:
    "It is numbers with the units `h`, `m`, `s`, `ms`, `us` and `ns`, as in `1h30m`. There is no `d`, although KubeVela's own message offers it.",
  example: withSteps("{name: wait, type: suspend, timeout: 1d}"),

  *check(subject) {
    for (const step of writtenSteps(subject)) {
      const { type, nodes } = step;
      const isFinal = type === "suspend" && !inputsOfStep(step).some(([key]) => key === "duration");
      const durations = {
        timeout: nodeAt(nodes[0], "timeout"),
        duration: isFinal ? nodeAt(nodes[0], "properties", "duration") : undefined,
      };
      for (const [field, node] of Object.entries(durations)) {
        const value = node?.value;
        const isWrong =
          typeof value === "number" || (typeof value === "string" && value !== "" && !isGoDuration(value));
        if (node === undefined || !isWrong) continue;
        yield {
          location: node.location,
          message: `The ${field} ${value} is no duration. Write numbers with the units h, m or s, such as 90s or 1h30m.`,
          fixes: mending(subject, node, String(value)),
          causes: (other) => contains(node.location, other.location),
        };
      }
    }
  },
};

function mending(subject: Subject, { location }: YamlNode, text: string): Fix[] {
  const mended = text
    .toLowerCase()
    .replace(/\s*([\d.]+)\s*([a-z]*)\s*/g, (written, amount: string, word: string) => {
      const [, unit, factor = 1] = units.find(([spelling]) => spelling.test(word || "s")) ?? [];
      return unit ? `${Number(amount) * factor}${unit}` : written;
    });
  return isGoDuration(mended) ? rewriting(subject, location, mended) : [];
}
