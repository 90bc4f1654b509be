/** The Kubernetes objects that a piece of CUE writes, and those that it sees in `context`. */
import { Attached } from "../../base/attached";
import { union } from "../../cue/shapes/combine";
import { contentOf, dataMembersOf, elementOf, memberOf } from "../../cue/shapes/members";
import { type Declaration, isUnknown, type Shape, unknown, type Variant } from "../../cue/shapes/shape";
import type { Field, Node } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import type { Kinds } from "../../kubernetes/kinds";
import { loosened } from "../../kubernetes/loosen";
import { appliedWorkload, declaredWorkload, spelledAt, spelledObject } from "./object-kinds";
import { isHidden, type Slot, slotOf } from "./slots";
import type { Unit } from "./unit";

const expectations = new Attached<Unit, Map<Node, Shape | undefined>>();

/**
 * What Kubernetes expects of the value that a node is, or is a part of. For a field that is the struct around
 * it. The shape is `open` wherever the kind is only a guess.
 */
export function expectedAt(unit: Unit, node: Node): Shape | undefined {
  if (unit.place === undefined) return undefined;
  const known = expectations.get(unit) ?? new Map<Node, Shape | undefined>();
  expectations.set(unit, known);
  const slot = slotOf(node, unit.shapes.scopes);
  if (!known.has(slot.value)) known.set(slot.value, expectedIn(unit, slot));
  return known.get(slot.value);
}

/** What is expected of a field of a struct. A computed name can only be a key of a map. */
export function expectedOfField(struct: Shape, name: string | undefined): Shape | undefined {
  if (name !== undefined) return memberOf(struct, name)?.shape;
  const patterns = struct.flatMap(({ patterns = [] }) => patterns);
  return patterns.length > 0 ? union(patterns.map((pattern) => pattern.value())) : undefined;
}

/** The names that lead from the top of the code to a field. There are none through a list or a computation. */
export function pathOf(unit: Unit, field: Field): (string | undefined)[] | undefined {
  const { value, holder } = slotOf(field, unit.shapes.scopes);
  const outer = value.kind === "file" ? [] : holder?.kind === "field" ? pathOf(unit, holder) : undefined;
  return outer && [...outer, labelName(field.label)];
}

function expectedIn(unit: Unit, slot: Slot): Shape | undefined {
  const { holder } = slot;
  const inherited = holder && inheritedFrom(unit, holder);
  if (inherited && !isUnknown(inherited) && !inherited.some(takesAnything)) return inherited;

  const path = (holder?.kind === "field" && pathOf(unit, holder)) || [];
  const [block, key] = path;
  const written = writtenIn(unit, slot);
  const { kinds } = unit.environment;
  if (unit.role === "template" && path.length === 1) {
    if (block === "output") return workloadOf(unit, written);
    if (block === "patch" && unit.place === "trait") return patchedWorkload(unit, written);
  }
  if (unit.role === "template" && path.length === 2) {
    if (block === "outputs") return spelledObject(written, kinds);
    const own = key === undefined ? undefined : memberOf(blockOf(unit, "outputs") ?? unknown, key);
    if (block === "patchOutputs") return spelledObject(own?.shape ?? written, kinds);
  }
  return (block === "parameter" ? undefined : objectElsewhere(written, kinds)) ?? inherited;
}

/** `apiVersion` and `kind` are also how one refers to an object, or asks for all of a kind. */
function objectElsewhere(written: Shape, kinds: Kinds): Shape | undefined {
  const has = (name: string): boolean => written.some(({ fields }) => fields?.has(name));
  const object = has("name") ? undefined : spelledObject(written, kinds);
  return object && !has("metadata") ? loosened(object) : object;
}

function inheritedFrom(unit: Unit, holder: NonNullable<Slot["holder"]>): Shape | undefined {
  const outer = expectedAt(unit, holder);
  if (outer === undefined) return undefined;
  if (holder.kind === "list") return elementOf(outer);
  return isHidden(holder) ? undefined : expectedOfField(outer, labelName(holder.label));
}

function takesAnything({ fields, patterns = [] }: Variant): boolean {
  return !fields?.size && patterns.some((pattern) => isUnknown(pattern.value()));
}

/** A field's other declarations count only if this one does not name its kind, as they may be for another. */
function writtenIn({ shapes }: Unit, { value, holder }: Slot): Shape {
  const expression = value.kind === "comprehension" ? value.body : value;
  const isStruct = expression.kind === "struct" || expression.kind === "binary" || expression.kind === "call";
  const own = isStruct ? shapes.of(expression) : unknown;
  return holder?.kind === "field" && !namesKind(own) ? shapes.declaredBy(holder).shape : own;
}

function namesKind(struct: Shape): boolean {
  return spelledAt(struct, "apiVersion").length > 0 && spelledAt(struct, "kind").length > 0;
}

function workloadOf({ definition, environment: { kinds } }: Unit, written: Shape): Shape | undefined {
  const spelled = spelledObject(written, kinds);
  if (spelled || !definition) return spelled;
  const declared = namesKind(written) ? undefined : declaredWorkload(definition, kinds);
  // A kind that the template computes need not be the declared one.
  return declared && memberOf(written, "kind") ? loosened(declared) : declared;
}

function patchedWorkload({ definition, environment }: Unit, written: Shape): Shape | undefined {
  const isJsonPatch = written.some(({ fields }) => fields?.has("operations"));
  return definition && !isJsonPatch ? appliedWorkload(definition, environment) : undefined;
}

export function blockOf({ template }: Unit, name: string): Shape | undefined {
  return template && memberOf(template.shapes.of(template.syntax), name)?.shape;
}

/** `context.output` or `context.outputs`, if more is known of it than that it is a struct. */
export function objectsInContext(unit: Unit, field: "output" | "outputs"): Shape | undefined {
  const { definition, environment, place } = unit;
  if (place === "trait")
    return definition && field === "output" ? appliedWorkload(definition, environment) : undefined;
  return renderedObjects(unit, field);
}

/** The template's own `output` or `outputs`, with all the fields that their kinds have. */
export function renderedObjects(unit: Unit, field: "output" | "outputs"): Shape | undefined {
  const written = blockOf(unit, field);
  if (field === "outputs") return written && liveOutputs(unit, written);
  return workloadOf(unit, written ?? unknown) ?? (unit.isStatus && written ? loosened(written) : undefined);
}

/** An output of an unknown kind has what the template writes, and whatever else. */
function liveOutputs({ environment: { kinds } }: Unit, outputs: Shape): Shape {
  const live = (written: Shape): Shape => spelledObject(written, kinds) ?? loosened(written);
  const fields = dataMembersOf(outputs).map(({ name, declarations, shape }): [string, Declaration[]] => [
    name,
    declarations.map((each) => ({ ...each, matchesAll: false, value: () => live(shape) })),
  ]);
  const computed = outputs.flatMap(({ patterns = [] }) => patterns).filter(({ matchesAll }) => !matchesAll);
  const patterns = computed.map((each) => ({ ...each, value: () => live(each.value()) }));
  const known: Shape = [{ kind: "struct", fields: new Map(fields), patterns, open: true }];

  const written = [
    ...dataMembersOf(outputs).map(({ shape }) => shape),
    ...computed.map((each) => each.value()),
  ];
  if (written.every((each) => spelledObject(each, kinds)) && !outputs.some(({ open }) => open)) return known;
  // A loop may then meet an object of any kind, so no field of what it visits is certainly absent.
  const others = { value: () => loosened(contentOf(known)), optional: true, doc: [], conditions: [] };
  return known.map((variant) => ({ ...variant, patterns: [...patterns, others] }));
}
