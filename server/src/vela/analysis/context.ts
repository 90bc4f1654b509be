/** The shape of `context` in one piece of CUE. */
import { unify } from "../../cue/shapes/combine";
import { shapeOfText } from "../../cue/shapes/infer";
import {
  type Declaration,
  lazily,
  type Member,
  type Shape,
  unknown,
  type Variant,
} from "../../cue/shapes/shape";
import type { Version } from "../version";
import { type ContextField, contextFieldsAt, type Place } from "./context-fields";

/** What is known of some fields beyond their general type, worked out only when asked for. */
export type Refinements = Readonly<Partial<Record<string, () => Shape | undefined>>>;

const generalShapes = new Map<ContextField, Shape>();

export function contextAt(place: Place, version: Version, refinements: Refinements): Member {
  const fields = contextFieldsAt(place, version).map((field): [string, Declaration[]] => {
    const value = lazily(() => refinements[field.name]?.() ?? generalShape(field));
    return [field.name, [{ value, optional: field.optional ?? false, doc: [field.doc], conditions: [] }]];
  });
  const shape: Shape = [{ kind: "struct", fields: new Map(fields), open: place === "addon" }];
  const declaration = {
    value: () => shape,
    optional: false,
    doc: ["What KubeVela tells the code about its surroundings."],
    conditions: [],
  };
  return { name: "context", declarations: [declaration], shape };
}

function generalShape(field: ContextField): Shape {
  const shape = generalShapes.get(field) ?? shapeOfText(field.type);
  generalShapes.set(field, shape);
  return shape;
}

/** `context.status`, which has the results of the blocks before this one. */
export function statusShape(
  block: "details" | "healthPolicy" | "customStatus",
  details: Shape = unknown,
): Shape {
  if (block === "details") return shapeOfText("{}");
  const declaration = {
    value: () => details.map(withoutPrivateFields),
    optional: false,
    doc: ["The fields of the details block, those with $ too."],
    conditions: [],
  };
  const withDetails: Shape = [{ kind: "struct", fields: new Map([["details", [declaration]]]) }];
  return block === "healthPolicy"
    ? withDetails
    : unify([withDetails, shapeOfText("// The result of healthPolicy.\nhealthy: bool")]);
}

function withoutPrivateFields(variant: Variant): Variant {
  const isPrivate = ({ hidden, syntax }: Declaration): boolean =>
    hidden === true || (syntax?.attributes ?? []).some(({ text }) => /^@(local|private)\(/.test(text));
  const { fields } = variant;
  return { ...variant, fields: fields && new Map([...fields].filter(([, all]) => !all.some(isPrivate))) };
}
