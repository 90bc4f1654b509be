/** The slips in a case that evaluating it would not show. */
import { formatPath, type JsonPath } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { type Problem, problem } from "../../base/problem";
import { nearestTo } from "../../base/spelling";
import { dataMembersOf, elementOf, memberOf } from "../../cue/shapes/members";
import type { Shape } from "../../cue/shapes/shape";
import { Waits } from "../../vela/application/waits";
import type { Case, Suite } from "../../vela/cases/model";
import { expectsOnlyAbsence } from "../../vela/cases/match";
import { sitesOfCase } from "../../vela/cases/sites";
import type { Environment } from "../../vela/environment";
import type { Definition } from "../../vela/model";
import { nodeAt } from "../../yaml/navigate";
import type { YamlEntry, YamlNode } from "../../yaml/node";
import { applyApplicationRules, type Cause } from "../rules/application";
import { rewriting } from "../rules/application/rule";
import type { Subject } from "../rules/application/subject";
import { unknownProperty } from "../rules/application/unknown-property";
import { writtenIn } from "../rules/application/written";
import { yamlSurprise } from "../rules/application/yaml-surprise";
import { expectedInCase } from "./expected";

const silentParts: readonly JsonPath[] = [
  ["returns"],
  ...["live", "expect"].flatMap((part) => [
    [part, "output"],
    [part, "outputs"],
  ]),
];

export function lintCase(
  suite: Suite,
  testCase: Case,
  definition: Definition,
  environment: Environment,
): Cause[] {
  const { node } = testCase;
  const sites = sitesOfCase(node, suite.name, definition.kind);
  // A case that expects an error may well have wrong properties on purpose.
  const judged = expectsError(testCase) ? sites.filter((site) => site.node !== node) : sites;
  const subject: Subject = {
    kind: "Case",
    node,
    source: environment.file(node.location.uri)?.source ?? MappedText.ofFile("", ""),
    environment,
    components: [],
    policies: [],
    waits: new Waits([], "DAG"),
    sites: judged,
    values: writtenIn("Case", node, judged, environment).filter(({ owner }) => owner),
    isPartial: false,
    isTemplated: false,
  };
  const strangers = silentParts.flatMap((path) => {
    const written = nodeAt(node, ...path);
    const shape = written && expectedInCase(node, path, definition, environment);
    return written && shape ? strangersIn(subject, written, shape, path) : [];
  });
  return [...applyApplicationRules(subject, [yamlSurprise, unknownProperty]), ...strangers];
}

export function expectsError({ node }: Case): boolean {
  return typeof nodeAt(node, "expect", "error")?.value === "string";
}

/** An error of the engine that only follows from a slip is merged into it. */
export function withCauses(causes: readonly Cause[], effects: readonly Problem[]): Problem[] {
  const follows = (cause: Cause, effect: Problem): boolean => cause.causes?.(effect) ?? false;
  const raised = causes.map((cause): Problem => {
    const isProven = effects.some((effect) => effect.severity === "error" && follows(cause, effect));
    return isProven ? { ...cause, severity: "error" } : cause;
  });
  return [...raised, ...effects.filter((effect) => !causes.some((cause) => follows(cause, effect)))];
}

/** Nothing reads a misspelt field of `live` or `returns`, and one that is expected to be absent always is. */
function strangersIn(subject: Subject, node: YamlNode, shape: Shape, path: JsonPath): Problem[] {
  if (node.kind === "list")
    return node.items.flatMap((item, index) =>
      strangersIn(subject, item, elementOf(shape), [...path, index]),
    );
  return (node.kind === "map" ? node.entries : []).flatMap((entry) => {
    const member = memberOf(shape, entry.key);
    if (member) return strangersIn(subject, entry.node, member.shape, [...path, entry.key]);
    return passesInSilence(entry, shape, path) ? stranger(subject, entry, shape, path) : [];
  });
}

/** An unknown output or call, and a field that a closed result lacks, are errors of their own. */
function passesInSilence({ node }: YamlEntry, holder: Shape, [part, ...inner]: JsonPath): boolean {
  if (part === "expect") return expectsOnlyAbsence(node.value);
  if (part === "returns") return inner.length > 0 && holder.some(({ open }) => open);
  return inner.join() !== "outputs";
}

function stranger(
  subject: Subject,
  { key, keyLocation }: YamlEntry,
  shape: Shape,
  path: JsonPath,
): Problem[] {
  const names = dataMembersOf(shape).map(({ name }) => name);
  const isOpen = shape.some(({ kind, open }) => kind === "any" || open);
  const meant = nearestTo(key, names, isOpen ? 1 : undefined);
  if (names.length === 0 || (isOpen && meant === undefined)) return [];
  const fact = `${formatPath(path)} has no field ${key}${path[0] === "expect" ? ", so this always holds" : ""}.`;
  const message = meant ? `${fact} Did you mean ${meant}?` : fact;
  const fixes = meant ? rewriting(subject, keyLocation, meant) : [];
  return [{ ...problem("warning", "invalid-case", keyLocation, message), fixes }];
}
