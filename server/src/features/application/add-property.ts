/** The fix for a missing property: its key, with a blank value to fill in. */
import { formatPath, type Json, withValueAt } from "../../base/json";
import type { Fix, Problem } from "../../base/problem";
import { shapeAt } from "../../cue/shapes/members";
import { literalsOf, type Shape } from "../../cue/shapes/shape";
import { parameterOf } from "../../vela/analysis/unit";
import { nodeAt } from "../../yaml/navigate";
import { insertEntry } from "../../yaml/insert";
import { contains } from "../rules/application/rule";
import type { Subject } from "../rules/application/subject";
import { definitionsOf } from "../rules/application/written";
import { isShared } from "../shared-text";

export function addingProperty(subject: Subject, { location, property = [] }: Problem): Fix[] {
  const { sites, environment, source } = subject;
  const site = sites.findLast(({ node }) => contains(node.location, location));
  const [definition] = site ? definitionsOf(site, environment) : [];
  if (site === undefined || definition === undefined || property.length === 0) return [];

  const path = ["properties", ...property];
  // It is written, and lacks something inside.
  if (nodeAt(site.node, ...path)?.kind === "map") return [];
  const depth = path.findLastIndex((_, index) => nodeAt(site.node, ...path.slice(0, index))?.kind === "map");
  const [key, ...rest] = path.slice(depth);
  const holder = nodeAt(site.node, ...path.slice(0, depth));
  if (holder?.kind !== "map" || typeof key !== "string" || rest.some((step) => typeof step === "number"))
    return [];
  if (isShared(source, holder.location.span)) return [];
  const blank = blankOf(shapeAt(parameterOf(definition, environment).shape, property));
  const edit = insertEntry(source.text, holder, key, withValueAt({}, rest, blank));
  return edit ? [{ title: `Add ${formatPath(property)}`, edits: [edit] }] : [];
}

const blanks: Readonly<Record<string, Json>> = {
  int: 0,
  number: 0,
  float: 0.5,
  bool: false,
  list: [],
  struct: {},
};

function blankOf(shape: Shape): Json {
  return literalsOf(shape)[0] ?? blanks[shape[0]?.kind ?? ""] ?? "";
}
