/** Finds the part of a definition that the words of KubeVela's webhook are about. */
import type { JsonPath } from "../../base/json";
import type { Location } from "../../base/span";
import type { Definition } from "../../vela/model";
import { revisionAnnotation } from "../../vela/revision";
import { locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import type { Place } from "./place";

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
export function inDefinitionFields(node: YamlNode, message: string): Place | undefined {
  const [, path] = definitionFields.find(([pattern]) => pattern.test(message)) ?? [];
  return path && nodeAt(node, ...path) && { location: locateValue(node, path), spoils: node.location };
}

/** CUE's errors arrive without positions, but they name a reference, a package or a path. */
export function inTemplate(definition: Definition, message: string): Place | undefined {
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

export function whole({ form, location }: Definition): Location {
  return form.language === "cue"
    ? { ...location, span: { start: 0, end: form.source.text.length } }
    : form.node.location;
}
