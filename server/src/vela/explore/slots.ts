/** A definition's `parameter` as a finite tree of the places where a user has a choice. */
import type { JsonPath } from "../../base/json";
import { dataMembersOf, declaredShape, elementOf } from "../../cue/shapes/members";
import type { Condition, Declaration, Shape, Variant } from "../../cue/shapes/shape";
import { labelName } from "../../cue/syntax/tree";
import { anyKey } from "../sample/hints";

export interface Slot {
  /** Below `parameter`. An entry of a list is 0, and one of a map is `anyKey`. */
  readonly path: JsonPath;
  /** The slot and the alternative of it that this is part of. */
  readonly parent?: { readonly slot: Slot; readonly form: Form };
  readonly forms: readonly Form[];
  readonly declarations: readonly Declaration[];
  /** It exists only while these hold. A field that is declared under several `if`s has a slot for each. */
  readonly conditions: readonly Condition[];
}

/** One alternative of a slot. */
export interface Form {
  readonly variant: Variant;
  readonly fields: Slot[];
  /** What a list or a map holds. */
  entry?: Slot;
  /** Of a map: `Name` in `[Name=string]`, and the constraint as written unless any key fits. */
  key?: { readonly alias?: string; readonly type?: string };
}

/** Definitions may be recursive, and alternatives multiply. */
const limits = { depth: 12, slots: 3000 };

/** The root comes first, and each slot before those inside it. */
export function slotsOf(parameter: Shape): [Slot, ...Slot[]] {
  const slotOf = (shape: Shape, rest: Omit<Slot, "forms">): Slot => ({
    ...rest,
    forms: shape.map((variant) => ({ variant, fields: [] })),
  });
  const slots: [Slot, ...Slot[]] = [slotOf(parameter, { path: [], declarations: [], conditions: [] })];
  for (const slot of slots) {
    if (slot.path.length >= limits.depth || slots.length >= limits.slots || recursions(slot) > 1) continue;
    for (const form of slot.forms) {
      const add = (
        step: string | number,
        shape: Shape,
        declarations: readonly Declaration[] = [],
        conditions: readonly Condition[] = [],
      ): Slot => {
        const path = [...slot.path, step];
        const inner = slotOf(shape, { path, parent: { slot, form }, declarations, conditions });
        slots.push(inner);
        return inner;
      };
      const { variant } = form;
      for (const { name, declarations, shape } of dataMembersOf([variant])) {
        const named = declarations.filter(({ matchesAll }) => !matchesAll);
        if (named.some(({ conditions }) => conditions.length === 0))
          form.fields.push(add(name, shape, named));
        else for (const each of named) form.fields.push(add(name, each.value(), [each], each.conditions));
      }
      const patterns = patternsOf(variant);
      if (variant.kind === "list") form.entry = add(0, elementOf([variant]));
      else if (patterns[0]) {
        form.key = keyOf(patterns[0]);
        form.entry = add(anyKey, declaredShape(patterns));
      }
    }
  }
  return slots;
}

/** Those that hold for every key, or else the first that holds for some. */
function patternsOf({ patterns = [] }: Variant): Declaration[] {
  const general = patterns.filter(({ matchesAll }) => matchesAll);
  return general.length > 0 ? general : patterns.filter((each) => keyOf(each).type).slice(0, 1);
}

function keyOf({ syntax, source, matchesAll }: Declaration): NonNullable<Form["key"]> {
  const [pattern] = syntax?.label.kind === "list" ? syntax.label.elements : [];
  const [alias, type] = pattern?.kind === "alias" ? [pattern.name.name, pattern.value] : [undefined, pattern];
  return { alias, type: type && !matchesAll ? source?.text.slice(type.start, type.end) : undefined };
}

/** How many of the slots around this one have its declaration. */
function recursions({ parent, declarations: [own] }: Slot): number {
  let count = 0;
  for (let outer = parent?.slot; own && outer; outer = outer.parent?.slot)
    if (outer.declarations[0]?.syntax === own.syntax) count++;
  return count;
}

export function nameOf({ path }: Slot): string {
  return String(path.at(-1));
}

export function isOptional({ declarations }: Slot): boolean {
  return declarations.length > 0 && declarations.every(({ optional }) => optional);
}

export function defaultForm({ forms }: Slot): Form | undefined {
  return forms.find(({ variant }) => variant.default !== undefined);
}

/** Whether properties are valid without it. A condition that cannot be followed is left to the engine. */
export function isOmissible(slot: Slot): boolean {
  if (slot.declarations.length === 0) return false;
  if (isOptional(slot) || slot.conditions.some(({ equality }) => !equality)) return true;
  if (slot.declarations.some(({ syntax }) => syntax?.marker === "!")) return false;
  return defaultForm(slot) !== undefined || isFixed(slot);
}

/** It is a constant, or the definition computes it. */
export function isFixed({ forms, declarations, parent }: Slot): boolean {
  const isComputed = declarations.some(
    ({ syntax }) =>
      syntax?.value.kind === "interpolation" ||
      (syntax?.value.kind === "identifier" && namesKey(syntax.value.name, parent)) ||
      (syntax?.value.kind === "binary" && "+-*/".includes(syntax.value.operator)) ||
      (syntax?.value.kind === "selector" && !labelName(syntax.value.member)?.startsWith("#")),
  );
  const isConstant = forms.length === 1 && forms[0]?.variant.literal !== undefined;
  return isComputed || (isConstant && !declarations.some(({ syntax }) => syntax?.marker));
}

function namesKey(name: string, parent: Slot["parent"]): boolean {
  return parent !== undefined && (parent.form.key?.alias === name || namesKey(name, parent.slot.parent));
}
