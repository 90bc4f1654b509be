/** How the parameters of two versions differ, at any depth. It reads shapes, and evaluates nothing. */
import { formatPath } from "../../base/json";
import type { Location } from "../../base/span";
import { dataMembersOf, elementOf } from "../../cue/shapes/members";
import { appliedDefault, mustBeGiven } from "../../cue/shapes/needs";
import { isConditional, isRequired, type Kind, type Member, type Shape } from "../../cue/shapes/shape";
import type { ParameterChangeKind } from "../../protocol";
import { identityOf } from "../../vela/analysis/parameter-fields";
import { withStep } from "../paths";
import { mapValuesOf } from "../shapes";
import { accepts, rangeText } from "./ranges";

export interface ParameterChange {
  readonly kind: ParameterChangeKind;
  /** `[]` stands for a list's items, and `[string]` for a map's values. */
  readonly path: string;
  readonly detail: string;
  /** In the new version. */
  readonly location?: Location;
}

const order: readonly ParameterChangeKind[] = [
  "removed",
  "required",
  "narrowed",
  "default",
  "widened",
  "added",
];

/** A list of lists of itself has no field to know it by. */
const maxDepth = 16;

interface Place {
  readonly path: string;
  readonly location?: Location;
  /** What lies above, by which a recursive type is known. */
  readonly trail: readonly unknown[];
}

/** The gravest come first. */
export function parameterChanges(before: Shape, after: Shape): ParameterChange[] {
  return [...inside(before, after, { path: "", trail: [] })].sort(
    (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind),
  );
}

function* inside(before: Shape, after: Shape, place: Place): Generator<ParameterChange> {
  if (place.trail.length > maxDepth) return;
  const below = (step: string): Place => ({
    ...place,
    path: place.path + step,
    trail: [...place.trail, step],
  });
  const bothAre = (wanted: string): boolean =>
    [before, after].every((shape) => shape.some(({ kind }) => kind === wanted));
  if (bothAre("list")) {
    const [old, now] = [itemsOf(before), itemsOf(after)];
    if (old && now) yield* ofValue(old, now, below("[]"));
  }
  // A definition without parameters has no struct.
  if (!bothAre("struct") && place.path !== "") return;
  const [olds, news] = [dataMembersOf(declared(before, "struct")), dataMembersOf(declared(after, "struct"))];
  for (const name of new Set([...olds, ...news].map((member) => member.name))) {
    const [old, now] = [olds, news].map((members) => members.find((member) => member.name === name));
    const [declaration] = (now ?? old)?.declarations ?? [];
    const identity = declaration && identityOf(declaration);
    if (identity && place.trail.includes(identity)) continue;
    const path = withStep(place.path, formatPath([name]));
    const location = now && declaration?.syntax && declaration.source?.locate(declaration.syntax.label);
    const own = { path, location, trail: [...place.trail, identity] };
    if (now) yield* ofMember(old, now, own);
    else if (old) yield { kind: "removed", path, detail: `was ${rangeText(old.shape)}` };
  }
  const [old, now] = [mapValuesOf(before), mapValuesOf(after)];
  if (old && now) yield* ofValue(old, now, below("[string]"));
}

function* ofMember(old: Member | undefined, now: Member, place: Place): Generator<ParameterChange> {
  const { path, location } = place;
  const change = (kind: ParameterChangeKind, detail: string): ParameterChange => ({
    kind,
    path,
    detail,
    location,
  });
  const condition = isConditional(now) ? now.declarations[0]?.conditions.map(({ text }) => text) : undefined;
  const when = condition?.length ? `, if ${condition.join(" && ")}` : "";
  if (old === undefined) {
    const text = rangeText(now.shape) + when;
    yield mustBeGiven(now) ? change("required", `new, ${text}`) : change("added", text);
    return;
  }

  const [was, is] = [appliedDefault(old), appliedDefault(now)];
  // A struct that needs a value only for a field's sake leaves the word to that field.
  const isNewlyNeeded = mustBeGiven(now) && (!isRequired(old) || (isConditional(old) && !isConditional(now)));
  const isUnpinned =
    mustBeGiven(now) && isRequired(old) && !mustBeGiven(old) && !now.shape.some(({ fields }) => fields);
  if (isNewlyNeeded || isUnpinned) {
    const earlier = was !== undefined ? `had the default ${was}` : "could be left out";
    yield change("required", earlier + when);
  } else if (squeezed(was) !== squeezed(is)) yield change("default", `${was ?? "none"} → ${is ?? "none"}`);
  else if (mustBeGiven(old) && now.declarations.every(({ optional }) => optional))
    yield change("widened", "is now optional");
  yield* ofValue(old.shape, now.shape, place);
}

function* ofValue(old: Shape, now: Shape, place: Place): Generator<ParameterChange> {
  const kind = !accepts(now, old) ? "narrowed" : !accepts(old, now) ? "widened" : undefined;
  const { path, location } = place;
  if (kind) yield { kind, path, location, detail: `${rangeText(old)} → ${rangeText(now)}` };
  yield* inside(old, now, place);
}

/** What is in a default says nothing about what may be given in its place. */
function declared(shape: Shape, kind: Kind): Shape {
  const all = shape.filter((variant) => variant.kind === kind);
  const plain = all.filter((variant) => variant.default === undefined);
  return plain.length > 0 ? plain : all;
}

function itemsOf(shape: Shape): Shape | undefined {
  const lists = declared(shape, "list");
  return lists.length > 0 ? elementOf(lists) : undefined;
}

/** Without the layout, which formatting changes. */
function squeezed(text: string | undefined): string | undefined {
  return text?.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|[\s,]+/g, "$1");
}
