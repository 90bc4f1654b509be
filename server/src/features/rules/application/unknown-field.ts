import { formatPath } from "../../../base/json";
import type { Problem } from "../../../base/problem";
import { nearestTo } from "../../../base/spelling";
import { dataMembersOf } from "../../../cue/shapes/members";
import { isEnum, literalsOf } from "../../../cue/shapes/shape";
import { withMeant } from "../../../vela/application/misspelling";
import { locateKey } from "../../../yaml/navigate";
import type { YamlEntry, YamlMap } from "../../../yaml/node";
import { withNote } from "./examples";
import { type ApplicationRule, contains, type Remark, rewriting } from "./rule";
import { type Subject, writtenSteps } from "./subject";
import type { Written } from "./written";

/** The API server adds the first. The other ended with 1.1. */
const tolerated = ["status", "spec.rolloutPlan"];

export const unknownField: ApplicationRule = {
  code: "unknown-field",
  severity: "warning",
  summary: "An Application, Policy or Workflow has a field or a mode that KubeVela does not know.",
  details:
    "`vela up` drops the field without a word, and `kubectl apply` refuses it. An unknown mode is taken for `StepByStep`. `subSteps` run only in a `step-group`.",
  example: withNote("components: [{name: a, type: example, trait: []}]"),

  *check(subject) {
    for (const { type, subSteps, nodes } of writtenSteps(subject)) {
      const message = `Only a step-group runs its subSteps. A ${type} step ignores them.`;
      if (subSteps.length > 0 && type !== "" && !type.startsWith("step-group"))
        yield { location: locateKey(nodes[0], ["subSteps"]), message };
    }
    for (const written of subject.values) {
      const { node, owner, expected, path } = written;
      if (owner) continue;
      if (node.kind === "map")
        for (const entry of node.entries) yield* strangerIn(subject, written, node, entry);
      const modes = isEnum(expected) && path.includes("mode") ? literalsOf(expected).map(String) : [];
      if (
        typeof node.value === "string" &&
        node.value !== "" &&
        modes.length > 0 &&
        !modes.includes(node.value)
      ) {
        const message = `The mode must be ${modes.join(" or ")}, and ${node.value} is taken for StepByStep.`;
        yield withMeant<Remark>({ location: node.location, message }, node, modes);
      }
    }
  },
};

function* strangerIn(
  subject: Subject,
  holder: Written,
  map: YamlMap,
  { key, keyLocation: location, node }: YamlEntry,
): Generator<Remark> {
  const { expected, path } = holder;
  const names = dataMembersOf(expected).map(({ name }) => name);
  if (names.length === 0 || names.includes(key) || tolerated.includes(formatPath([...path, key]))) return;
  const isOpen = expected.some(({ open, patterns }) => open || patterns?.length);
  const meant = nearestTo(
    key,
    names.filter((name) => !Object.hasOwn(map.value, name)),
    isOpen ? 1 : undefined,
  );
  if (isOpen && meant === undefined) return;

  const isProperty = subject.sites.some(({ node }) => node === map) && meant === undefined;
  const isWrapper = path.length === 0 && key === "spec";
  const wrapped = isWrapper && node.kind === "map" ? Object.keys(node.value) : [];
  const otherwise = isProperty ? "Does it belong under properties?" : `It takes ${names.join(", ")}.`;
  const advice = isWrapper
    ? "Its fields stand at the top, beside metadata."
    : meant
      ? `Did you mean ${meant}?`
      : otherwise;
  yield {
    location,
    message: `${formatPath(path) || `The ${subject.kind}`} has no field ${key}. ${advice}`,
    fixes: meant && !isWrapper ? rewriting(subject, location, meant) : [],
    causes: (other) =>
      contains(map.location, other.location) &&
      [meant ?? key, ...wrapped].some((name) => misses(other, name)),
  };
}

/** Whether the engine complains that it did not find this field, or this property. */
function misses({ code, property }: Problem, name: string): boolean {
  if (code === "missing-property") return name === "properties" || property?.[0] === name;
  return code === "invalid-application" && (name === "type" || name === "properties");
}
