/** Puts what a cluster has against a resource on the line that it concerns. */
import { type JsonPath, stringAt } from "../base/json";
import { type Problem, problem } from "../base/problem";
import type { Location } from "../base/span";
import type { ApplyResult, Objection } from "../protocol";
import { withSubSteps } from "../vela/application/sites";
import type { Definition } from "../vela/model";
import { autoUpdateAnnotation } from "../vela/revision";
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
    ? inDefinition(definition, message)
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
  const said = (pattern: RegExp): string | undefined => pattern.exec(message)?.slice(1).find(Boolean);
  const having = (
    key: string,
    value: string | undefined,
    among: readonly YamlNode[],
  ): YamlNode | undefined =>
    value === undefined ? undefined : among.find((each) => stringAt(each.value, key) === value);
  const [components, policies] = [itemsAt(node, "spec", "components"), itemsAt(node, "spec", "policies")];
  const steps = withSubSteps(itemsAt(node, "spec", "workflow", "steps"));

  if (message.includes("both autoUpdate and publishVersion")) {
    const place = at(node, ["metadata", "annotations"]);
    return { ...place, location: locateKey(node, ["metadata", "annotations", autoUpdateAnnotation]) };
  }
  if (message.startsWith("duplicated step name")) {
    const names = steps.map(({ value }) => stringAt(value, "name"));
    const step = steps.find((_, index) => names[index] && names.indexOf(names[index]) < index);
    return step && at(step, ["name"]);
  }
  if (message.startsWith("invalid timeout")) {
    const step = steps.find(({ value }) => !isGoDuration(stringAt(value, "timeout") || "0"));
    return step && at(step, ["timeout"]);
  }
  const step = having("type", said(/failed to get workflow step definition (\S+):/), steps);
  if (step) return at(step, ["type"]);
  const policy = having("name", said(/policy \S+ named (\S+)|override policy "(.*?)"/), policies);
  if (policy) return at(policy, ["properties"]);
  const among = message.includes("parsePolicies") ? policies : components;
  const untyped = having("name", said(/fetch component\/policy type of (\S+):/), among);
  if (untyped) return at(untyped, ["type"]);

  const component = having(
    "name",
    said(/component\((.*?)\)|component "(.*?)"|\bworkload ([^\s:]+)(?::| after)/),
    components,
  );
  const traitType = said(/parse trait\((.*?)\)|evaluate trait "(.*?)"/);
  const property = said(/\bparameter\.([\w.-]+)|(?:undeclared|missing) parameters: ([\w.-]*\w)/);
  const traits = (component ? [component] : components)
    .flatMap((each) => itemsAt(each, "traits"))
    .filter(({ value }) => stringAt(value, "type") === traitType);
  const propertyPath = (entry: YamlNode): JsonPath =>
    pathOf(entry, `properties.${property?.replace(/\.(\d+)\b/g, "[$1]")}`);
  // The webhook does not say whose trait it is, so the one that sets the property is the likeliest.
  const entry = traits.find((each) => propertyPath(each).length > 1) ?? traits[0] ?? component;
  if (entry) {
    if (property !== undefined && propertyPath(entry).length > 0) return at(entry, propertyPath(entry));
    return { location: locateValue(entry, ["type"]), spoils: entry.location };
  }
  const reference = stringAt(node.value, "spec", "workflow", "ref");
  return reference && message.includes(`"${reference}" not found`)
    ? at(node, ["spec", "workflow", "ref"])
    : undefined;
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
