/** The fields that the `valueFrom` of an output names. */
import type { MappedText } from "../../base/mapped-text";
import { encloses, type Location } from "../../base/span";
import type { Member, Shape } from "../../cue/shapes/shape";
import { pickedNode, type Reference, referencesIn } from "../../vela/analysis/references";
import { shapesOf } from "../rules/application/expression";
import { type Output, outputsIn } from "../rules/application/outputs";
import { subjectOf } from "../rules/application/subject";
import { applicationsOf } from "./names";
import type { Document, Spot } from "./spot";

/** A name in a `valueFrom`, with what stands before it. */
export interface Reading {
  readonly code: MappedText;
  readonly node: Reference;
  /** The struct that has the field. */
  readonly holder: Shape;
  /** A `deploy` step reads it. */
  readonly isDeployed: boolean;
}

/** A search asks for each `valueFrom` of a document. */
const known = new WeakMap<Document, Output[]>();

/** There are none unless the spot is a `valueFrom`. In a Workflow, each Application that uses it has one. */
export function outputsAt({ document, path, isKey, location }: Spot): Output[] {
  if (isKey || path.at(-1) !== "valueFrom") return [];
  const all = known.get(document) ?? outputsOf(document);
  known.set(document, all);
  return all.filter(({ valueFrom }) => {
    const { uri, span } = valueFrom.locate({ start: 0, end: 0 });
    return uri === location.uri && encloses(location.span, span);
  });
}

function outputsOf(document: Document): Output[] {
  const { resource, environment } = document;
  if ("cases" in resource) return [];
  return [...new Set([resource, ...applicationsOf(document)])].flatMap((each) => {
    const file = environment.file(("form" in each ? each.form : each).node.location.uri);
    return file ? outputsIn(subjectOf(file, each, environment)) : [];
  });
}

export function membersInValueFrom(spot: Spot): { member: Member; location: Location; reading: Reading }[] {
  return outputsAt(spot).flatMap(({ valueFrom: code, scope, isDeployed }) => {
    const shapes = shapesOf(code.text, scope());
    return referencesIn({ syntax: shapes.file }).flatMap((node) => {
      const member = shapes.referredTo(node);
      const holder = node.kind === "identifier" ? scope() : shapes.of(node.target);
      const reading = { code, node, holder, isDeployed };
      return member ? { member, location: code.locate(pickedNode(node)), reading } : [];
    });
  });
}
