/** Puts what a cluster has against a resource on the line that it concerns. */
import { type JsonPath, stringAt } from "../base/json";
import { type Problem, problem } from "../base/problem";
import type { Location } from "../base/span";
import type { ApplyResult, Objection } from "../protocol";
import { patchesOf, withSubSteps } from "../vela/application/sites";
import { referenceType } from "../vela/built-in";
import type { Definition } from "../vela/model";
import { autoUpdateAnnotation, revisionAnnotation } from "../vela/revision";
import { entryAt, itemsAt, locateKey, locateValue, nodeAt } from "../yaml/navigate";
import type { YamlNode } from "../yaml/node";
import type { Manifest } from "./manifests";
import { isGoDuration } from "./syntaxes";

/** `spoils` is the text whose editing answers the objection. */
type Place = Pick<Problem, "location" | "spoils">;

/** `sent` is what was applied, in order, and `index` says which of those is asked about. */
export function problemsAfterApply(
  sent: readonly Manifest[],
  index: number,
  { applied, failure }: ApplyResult,
): Problem[] {
  const [manifest, outcome] = [sent[index], applied[index]?.definition];
  if (manifest === undefined) return [];
  if (outcome?.state === "failed") return refusalProblems(manifest, [{ message: outcome.message }]);
  return index === applied.length ? refusalProblems(manifest, failure?.objections ?? []) : [];
}

export function refusalProblems(manifest: Manifest, objections: readonly Objection[]): Problem[] {
  return objections.map((objection) => {
    const { location, spoils } = placeOf(manifest, objection);
    return { ...problem("error", "cluster-refusal", location, objection.message), spoils };
  });
}

function placeOf({ node, definition, location, resource }: Manifest, { field, message }: Objection): Place {
  const named = definition
    ? ((node && inDefinitionFields(node, message)) ?? inDefinition(definition, message))
    : node && resource.kind === "Application" && inApplication(node, field ?? "", message);
  if (named) return named;
  if (node === undefined)
    return { location, spoils: definition?.form.language === "cue" ? whole(definition) : location };
  const path = pathOf(node, field ?? (/\bversion\b/.test(message) && definition ? "spec.version" : ""));
  return path.length > 0 ? at(node, path) : { location, spoils: node.location };
}

function whole({ form, location }: Definition): Location {
  return form.language === "cue"
    ? { ...location, span: { start: 0, end: form.source.text.length } }
    : form.node.location;
}

function at(node: YamlNode, path: JsonPath): Place {
  const written = path.slice(
    0,
    path.findLastIndex((_, index) => nodeAt(node, ...path.slice(0, index + 1))) + 1,
  );
  const location = locateValue(node, written);
  const { span } = (nodeAt(node, ...written) ?? node).location;
  const start = Math.min(span.start, (entryAt(node, ...written)?.keyLocation ?? location).span.start);
  return { location, spoils: { ...location, span: { start, end: Math.max(span.end, location.span.end) } } };
}

/** As much of a field's path as is written. A key may hold dots, and a list item may go by its name. */
function pathOf(node: YamlNode | undefined, field: string): JsonPath {
  const text = field.replace(/^\./, "");
  const [bracket = "", inside = ""] = /^\[(.*?)\]/.exec(text) ?? [];
  const step = (key: string | number, rest: string): JsonPath => [key, ...pathOf(nodeAt(node, key), rest)];
  if (node?.kind === "list") {
    const name = /\bname="(.*?)"/.exec(inside)?.[1];
    const index = node.items.findIndex(({ value }, each) =>
      name === undefined ? String(each) === inside : stringAt(value, "name") === name,
    );
    return index < 0 ? [] : step(index, text.slice(bracket.length));
  }
  if (node?.kind !== "map") return [];
  const plain = bracket ? inside + text.slice(bracket.length) : text;
  const [key] = node.entries
    .map((entry) => entry.key)
    .filter((each) => plain.startsWith(each) && /^($|[.[])/.test(plain.slice(each.length)))
    .sort((a, b) => b.length - a.length);
  return key === undefined ? [] : step(key, plain.slice(key.length));
}

/** KubeVela's webhook mostly blames all of `spec` or `schematic`, and names the culprit in its words. */
function inApplication(node: YamlNode, field: string, message: string): Place | undefined {
  if (field.startsWith("components[")) return at(node, pathOf(node, `spec.${field}`));
  if (field.includes("[")) return undefined;
  const [components, policies] = [itemsAt(node, "spec", "components"), itemsAt(node, "spec", "policies")];
  const steps = itemsAt(node, "spec", "workflow", "steps");

  if (message.includes("both autoUpdate and publishVersion")) {
    const place = at(node, ["metadata", "annotations"]);
    return { ...place, location: locateKey(node, ["metadata", "annotations", autoUpdateAnnotation]) };
  }
  if (message.startsWith("duplicated step name")) {
    const step = repeatedStep(steps);
    return step && at(step, ["name"]);
  }
  if (message.startsWith("invalid timeout")) {
    // The webhook does not look at that of a sub-step.
    const step = steps.find(({ value }) => !isGoDuration(stringAt(value, "timeout") || "0"));
    return step && at(step, ["timeout"]);
  }
  const named = inSteps(withSubSteps(steps), message) ?? inPolicies(policies, message);
  if (named) return named;
  const among = message.includes("parsePolicies") ? policies : components;
  const untyped = having("name", said(message, /fetch component\/policy type of (\S+):/), among);
  if (untyped) return at(untyped, ["type"]);

  const reference = stringAt(node.value, "spec", "workflow", "ref");
  return (
    inReferredObjects(components, message) ??
    inComponents(node, message) ??
    (reference && message.includes(`"${reference}" not found`)
      ? at(node, ["spec", "workflow", "ref"])
      : undefined)
  );
}

function said(message: string, pattern: RegExp): string | undefined {
  return pattern.exec(message)?.slice(1).find(Boolean);
}

function having(key: string, value: string | undefined, among: readonly YamlNode[]): YamlNode | undefined {
  return value === undefined ? undefined : among.find((each) => stringAt(each.value, key) === value);
}

/** The webhook first names each step that has no name by its place. */
function repeatedStep(steps: readonly YamlNode[]): YamlNode | undefined {
  const names = steps.flatMap((step, index) => [
    stringAt(step.value, "name") || `step-${index}`,
    ...itemsAt(step, "subSteps").map(({ value }, sub) => stringAt(value, "name") || `step-${index}-${sub}`),
  ]);
  return withSubSteps(steps)[names.findIndex((name, index) => names.indexOf(name) < index)];
}

function inSteps(steps: readonly YamlNode[], message: string): Place | undefined {
  const untyped = having("type", said(message, /failed to get workflow step definition (\S+):/), steps);
  if (untyped) return at(untyped, ["type"]);
  const undecoded = having("name", said(message, /invalid WorkflowStep (.+?): json:/), steps);
  if (undecoded) return atUndecoded(undecoded, [["properties"]], message);
  const absent = said(message, /external policy (\S+) not found/);
  const listed = steps
    .filter(({ value }) => stringAt(value, "type") === "deploy")
    .flatMap((step) => itemsAt(step, "properties", "policies"))
    .find(({ value }) => value === absent);
  return listed && { location: listed.location, spoils: listed.location };
}

function inPolicies(policies: readonly YamlNode[], message: string): Place | undefined {
  const name = said(message, /policy \S+ named (\S+)|override policy "(.*?)"|for override policy (\S+):/);
  const policy = having("name", name, policies);
  if (policy === undefined) return undefined;
  const [, kind, type] = /failed to get (component|trait) definition (\S+) for/.exec(message) ?? [];
  const patches = patchesOf(policy).flatMap((each) => (kind === "trait" ? itemsAt(each, "traits") : [each]));
  const untyped = having("type", type, patches);
  return untyped ? at(untyped, ["type"]) : at(policy, ["properties"]);
}

function inReferredObjects(components: readonly YamlNode[], message: string): Place | undefined {
  if (!message.includes("parseReferredObjects")) return undefined;
  const named = having("name", said(message, /ref-objects in component (\S+):/), components);
  if (named) {
    const objects = itemsAt(named, "properties", "objects").map((_, index) => [
      "properties",
      "objects",
      index,
    ]);
    return atUndecoded(named, [["properties"], ...objects], message);
  }
  const [only, ...others] = components.filter(({ value }) => stringAt(value, "type") === referenceType);
  return only && others.length === 0 ? at(only, ["properties"]) : undefined;
}

/** Go's decoder names a field without its path, so `holders` are the maps that may have it. */
function atUndecoded(entry: YamlNode, holders: readonly JsonPath[], message: string): Place {
  const key = said(message, /unknown field "(.*?)"|struct field \S*\.(\w+) of type/);
  const paths = key === undefined ? [] : holders.map((holder) => [...holder, key]);
  const [path, ...others] = paths.filter((each) => entryAt(entry, ...each));
  return path && others.length === 0
    ? { ...at(entry, path), location: locateKey(entry, path) }
    : at(entry, ["properties"]);
}

function inComponents(node: YamlNode, message: string): Place | undefined {
  const components = itemsAt(node, "spec", "components");
  const name = said(message, /component\((.*?)\)|component "(.*?)"|\bworkload ([^\s:]+)(?::| after)/);
  const component = having("name", name, components);
  const traitType = said(message, /parse trait\((.*?)\)|evaluate trait "(.*?)"/);
  const property = said(message, /\bparameter\.([\w.-]+)|(?:undeclared|missing) parameters: ([\w.-]*\w)/);
  const traits = (component ? [component] : components)
    .flatMap((each) => itemsAt(each, "traits"))
    .filter(({ value }) => stringAt(value, "type") === traitType);
  const propertyPath = (entry: YamlNode): JsonPath =>
    property === undefined ? [] : pathOf(entry, `properties.${property.replace(/\.(\d+)\b/g, "[$1]")}`);
  // The webhook does not say whose trait it is. Only a wrong value that just one of them has can tell.
  const isAbsent = /incomplete value|missing parameters|field is required/.test(message);
  const setters = isAbsent ? [] : traits.filter((each) => propertyPath(each).length > 1);
  const suspects = setters.length > 0 ? setters : traits;
  if (suspects.length > 1 && component === undefined) return at(node, ["spec", "components"]);
  const entry = suspects[0] ?? component;
  if (entry === undefined) return undefined;
  const path = propertyPath(entry);
  return path.length > 0
    ? at(entry, path)
    : { location: locateValue(entry, ["type"]), spoils: entry.location };
}

/** The fields beside the template that the webhook's words point to. */
const definitionFields: readonly (readonly [RegExp, JsonPath])[] = [
  [/^no matches for kind /, ["spec", "workload", "definition", "kind"]],
  [/^WorkloadDefinition\S* ".*" not found/, ["spec", "workload", "type"]],
  [/ of the workload field /, ["spec", "workload"]],
  [
    /^invalid definitionRevision name |existing definitionRevision's spec|revision name annotation/,
    ["metadata", "annotations", revisionAnnotation],
  ],
];

/** Other fields may answer such an objection too, so any edit of the resource spoils it. */
function inDefinitionFields(node: YamlNode, message: string): Place | undefined {
  const [, path] = definitionFields.find(([pattern]) => pattern.test(message)) ?? [];
  return path && nodeAt(node, ...path) && { location: locateValue(node, path), spoils: node.location };
}

/** CUE's errors arrive without positions, but they name a reference, a package or a path. */
function inDefinition(definition: Definition, message: string): Place | undefined {
  const { template } = definition;
  if (template === undefined) return undefined;
  const quoted = /(?:reference|package|not used:) "([^"]+)"/.exec(message)?.[1];
  const labels = /\b(?:parameter|outputs?|patch)(?:\.[\w#$-]+)+/.exec(message)?.[0].split(".") ?? [];
  let found: { start: number; end: number } | undefined;
  for (const [word, ending] of [...labels.map((label) => [label, `"?[?!]?:`]), [quoted, "(?![\\w$])"]]) {
    if (word === undefined) continue;
    const pattern = new RegExp(`(?<![\\w$.])${word.replace(/\W/g, "\\$&")}(?=${ending})`, "g");
    pattern.lastIndex = found?.end ?? 0;
    const match = pattern.exec(template.text);
    if (match) found = { start: match.index, end: match.index + word.length };
  }
  return found && { location: template.locate(found), spoils: whole(definition) };
}
