/** Each value of a document, beside what is expected in its place. */
import type { JsonPath } from "../../../base/json";
import { shapeOfSchema } from "../../../cue/shapes/from-schema";
import { elementOf, memberOf } from "../../../cue/shapes/members";
import { narrow } from "../../../cue/shapes/narrow";
import { type Shape, unknown } from "../../../cue/shapes/shape";
import { unitsOfDefinition } from "../../../vela/analysis/unit";
import { type DocumentKind, documentSchemas } from "../../../vela/application/document-schema";
import type { PropertySite } from "../../../vela/application/sites";
import { caseSchema } from "../../../vela/cases/schema";
import type { Environment } from "../../../vela/environment";
import type { Definition } from "../../../vela/model";
import { entryAt } from "../../../yaml/navigate";
import type { YamlEntry, YamlNode } from "../../../yaml/node";
import { expectedBy } from "../../parameters/expected";
import { isAtHand, typesOf } from "../../parameters/types";

export interface Written {
  readonly node: YamlNode;
  /** Set if it is the value of a key. */
  readonly entry?: YamlEntry;
  readonly parent?: Written;
  /** From the `properties` of its owner, or else from the document. */
  readonly path: JsonPath;
  readonly expected: Shape;
  readonly owner?: Owner;
}

export interface Owner {
  readonly site: PropertySite;
  /** A patch may be for components of several types. There are none unless all are at hand and whole. */
  readonly definitions: readonly Definition[];
  /** The controller reads the properties itself, and no definition of the type is at hand. */
  readonly isInternal: boolean;
  /** Of the properties. */
  readonly shape: Shape;
}

const documentShapes = new Map<DocumentKind | "Case", Shape>();

export function writtenIn(
  kind: DocumentKind | "Case",
  node: YamlNode,
  sites: readonly PropertySite[],
  environment: Environment,
): Written[] {
  const siteOf = new Map(sites.map((site) => [site.node, site]));
  const all: Written[] = [];

  function visit(written: Written): void {
    all.push(written);
    const { node, path, expected, owner } = written;
    if (node.kind === "list") {
      const element = elementOf(expected);
      for (const [index, item] of node.items.entries())
        visit({ node: item, parent: written, path: [...path, index], expected: element, owner });
    }
    if (node.kind !== "map") return;
    const site = siteOf.get(node);
    const narrowed = narrow(expected, node.value);
    for (const entry of node.entries) {
      const child = { node: entry.node, entry, parent: written };
      if (site && entry === entryAt(node, "properties")) {
        const owner = ownerOf(site, environment);
        visit({ ...child, path: [], expected: owner.shape, owner });
      } else {
        const member = memberOf(narrowed, entry.key) ?? memberOf(expected, entry.key);
        visit({ ...child, path: [...path, entry.key], expected: member?.shape ?? unknown, owner });
      }
    }
  }

  const expected =
    documentShapes.get(kind) ?? shapeOfSchema(kind === "Case" ? caseSchema : documentSchemas[kind]);
  documentShapes.set(kind, expected);
  visit({ node, path: [], expected });
  return all;
}

export function ownerOf(site: PropertySite, environment: Environment): Owner {
  const types = typesOf(site, environment);
  const definitions = [...new Set(types.flatMap(({ definition }) => definition ?? []))];
  const isKnown =
    types.filter(isAtHand).length === new Set(site.targets.map(({ type }) => type)).size &&
    definitions.every((each) =>
      unitsOfDefinition(each, environment).every(({ syntax }) => syntax.errors.length === 0),
    );
  if (!isKnown || types.length === 0) return { site, definitions: [], isInternal: false, shape: unknown };
  return { site, definitions, isInternal: definitions.length === 0, shape: expectedBy(site, environment) };
}

export function definitionsOf(site: PropertySite, environment: Environment): readonly Definition[] {
  return ownerOf(site, environment).definitions;
}
