/** What the source under a cursor produces in an output preview. */
import { isDeepStrictEqual } from "node:util";
import { type JsonPath, startsWith } from "../../base/json";
import { type Location, type Span, touches } from "../../base/span";
import type { Entry } from "../../vela/application/spec";
import type { VelaFile } from "../../vela/model";
import { explainObject, originsIn } from "../../vela/provenance";
import type { Explained } from "../../vela/provenance/explained";
import { lineStart } from "../../yaml/lines";
import { entryAt, itemsAt, nodeAt, pathAt } from "../../yaml/navigate";
import type { YamlNode } from "../../yaml/node";
import type { Core } from "../core";
import type { ShownObject } from "./shown";

/** Whether the cursor produces a value that has no parts. */
type Test = (leaf: Explained) => boolean;

/** Spans of the preview, in order. A struct or list that is produced whole is one span. */
export async function productsAt(
  { evaluator }: Core,
  shown: readonly ShownObject[],
  file: VelaFile,
  offset: number,
): Promise<Span[]> {
  const { text } = file.source;
  const start = lineStart(text, offset);
  const content = /^[^\r\n]*/.exec(text.slice(start))?.[0].trimEnd() ?? "";
  if (/^\s*($|\/\/|# |#$)/.test(content)) return [];
  const line = { start: start + content.search(/[^\s-]|$/), end: start + content.length };
  const cursor = Math.min(Math.max(offset, line.start), line.end);

  const spans: Span[] = [];
  for (const each of shown) {
    const tests = [...definitionTests(each, file, line), ...applicationTests(each, file, cursor)];
    const whole = tests.length > 0 ? await explainObject(evaluator, each.rendering, each.object) : undefined;
    const found = whole ? matches(whole, each.node, (leaf) => tests.some((test) => test(leaf))) : [];
    spans.push(...(found === "all" ? [each.node.location.span] : found));
  }
  return spans.toSorted((a, b) => a.start - b.start);
}

function matches(part: Explained, node: YamlNode, test: Test): Span[] | "all" {
  if (part.parts.size === 0) return test(part) ? "all" : [];
  const results = [...part.parts].flatMap(([key, inner]) => {
    const child = nodeAt(node, key);
    if (child === undefined) return [];
    const { start } = (entryAt(node, key)?.keyLocation ?? child.location).span;
    return [{ found: matches(inner, child, test), span: { start, end: child.location.span.end } }];
  });
  if (results.every(({ found }) => found === "all")) return "all";
  return results.flatMap(({ found, span }) => (found === "all" ? [span] : found));
}

function definitionTests({ rendering }: ShownObject, { source }: VelaFile, line: Span): Test[] {
  if (!rendering.input?.uses.some(({ stored }) => stored.definition.location.uri === source.uri)) return [];
  const startsHere = ({ uri, span }: Location): boolean => uri === source.uri && touches(line, span.start);
  // Such as a string of several lines.
  const isAround = (place?: Location): boolean =>
    place?.uri === source.uri && touches(place.span, line.start);
  return [({ code, sources }) => code.some(startsHere) || sources.some(({ location }) => isAround(location))];
}

function applicationTests({ rendering, application }: ShownObject, file: VelaFile, cursor: number): Test[] {
  const root = [...file.applications.map(({ form }) => form), ...file.referables]
    .map(({ node }) => node)
    .find(({ location }) => touches(location.span, cursor));
  if (root === undefined) return [];
  const path = pathAt(root, cursor);
  if (root === application?.form.node && path[0] === "metadata") {
    const node = nodeAt(root, ...path);
    const isHere = ({ uri, span }: Location): boolean =>
      uri === node?.location.uri && touches(node.location.span, span.start);
    return [(leaf) => originsIn(rendering, leaf, application).some(({ location }) => isHere(location))];
  }
  const place = placeOf(root, path);
  return rendering.entries.flatMap((entry, stage) =>
    entry.nodes.flatMap((node) =>
      pathsTo(node, place).flatMap((each) => entryTest(rendering.entries, stage, node, each) ?? []),
    ),
  );
}

/** For the cursor at a path in `node`, which is the entry of that stage or an override of it. */
function entryTest(
  entries: readonly Entry[],
  stage: number,
  node: YamlNode,
  [field, ...path]: JsonPath,
): Test | undefined {
  if (field === "name" || field === "type")
    return ({ sources }) => sources.some((each) => each.stage === stage);
  const isListed = (trait: YamlNode): boolean => itemsAt(node, "traits").includes(trait);
  if (field === "traits" && path.length === 0)
    return ({ sources }) => sources.some((each) => entries[each.stage]?.nodes.some(isListed));
  if (field !== "properties") return undefined;
  const isSetHere = (property: JsonPath): boolean =>
    entries[stage]?.nodes.findLast((each) => nodeAt(each, "properties", ...property)) === node;
  return ({ sources }) =>
    sources.some(
      ({ kind, stage: owner, path: property = [] }) =>
        (kind === "property" || kind === "condition") &&
        owner === stage &&
        startsWith(property, path) &&
        isSetHere(property),
    );
}

function placeOf(node: YamlNode, path: JsonPath): Location | undefined {
  return entryAt(node, ...path)?.keyLocation ?? nodeAt(node, ...path)?.location;
}

/** Through an alias or a merge key, one place can be at several paths. */
function pathsTo(node: YamlNode, place: Location | undefined): JsonPath[] {
  const keys =
    node.kind === "map" ? node.entries.map(({ key }) => key) : node.kind === "list" ? node.items.keys() : [];
  return [...keys].flatMap((key) => {
    if (isDeepStrictEqual(placeOf(node, [key]), place)) return [[key]];
    const child = nodeAt(node, key);
    return child ? pathsTo(child, place).map((path) => [key, ...path]) : [];
  });
}
