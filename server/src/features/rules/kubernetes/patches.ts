/** The fields of a template's patches, each with the way in which KubeVela will merge it. */
import { Attached } from "../../../base/attached";
import { elementOf, memberOf } from "../../../cue/shapes/members";
import { type Member, type Shape, unknown } from "../../../cue/shapes/shape";
import type { Expr, Field, ListLiteral } from "../../../cue/syntax/ast";
import { labelName, walk } from "../../../cue/syntax/tree";
import { expectedAt, pathOf } from "../../../vela/analysis/objects";
import type { Unit } from "../../../vela/analysis/unit";
import { listsField } from "../../shapes";
import { contentIn, elementsIn, guardsOf } from "./origins";
import { type Tag, tagOn } from "./tags";

export const jsonStrategies: readonly string[] = ["jsonMergePatch", "jsonPatch"];

export interface Patched {
  /** Its declarations, also those that a reference brings in. */
  readonly fields: readonly Field[];
  readonly name?: string;
  /** A patch itself has none. */
  readonly parent?: Patched;
  /** The element of the parent's list that it is in. */
  readonly element?: Expr;
  /** What Kubernetes has at this place. */
  readonly api?: Member;
  readonly lists: readonly ListLiteral[];
  readonly isList: boolean;
  /** Its own `+patchKey`, or else the nearest one above. */
  readonly key?: Tag;
  readonly strategy?: string;
}

const known = new Attached<Unit, Patched[]>();

/** Parents come before their children. */
export function patchedIn(unit: Unit): Patched[] {
  const patched = known.get(unit) ?? findPatched(unit);
  known.set(unit, patched);
  return patched;
}

export function parentsOf({ parent }: Patched): Patched[] {
  return parent ? [parent, ...parentsOf(parent)] : [];
}

/** Whether the field meets what the object has there. In what is set whole, or added, it meets nothing. */
export function isMerged(unit: Unit, patched: Patched): boolean {
  const parents = parentsOf(patched);
  const isAdded = ({ element }: Patched): boolean =>
    element !== undefined && valuesIn(unit, element, "image").length > 0 && !isMainContainer(unit, element);
  return !parents.some(isSetWhole) && ![patched, ...parents].some(isAdded);
}

/** It has the component's name, or none and so is meant for what is there. */
export function isMainContainer(unit: Unit, element: Expr): boolean {
  return valuesIn(unit, element, "name").every((value) => unit.textOf(value) === "context.name");
}

function isSetWhole({ strategy = "", parent, isList, key }: Patched): boolean {
  if (parent === undefined) return jsonStrategies.includes(strategy);
  return strategy === "replace" ? isList : strategy === "retainKeys" && (!isList || key !== undefined);
}

function valuesIn(unit: Unit, struct: Expr, name: string): Expr[] {
  return contentIn(unit, [struct]).fields.flatMap(({ label, value }) =>
    labelName(label) === name ? value : [],
  );
}

/** The keys of a `+patchKey`, each a path. */
export function keysOf({ value }: Tag): string[][] {
  return value.split(",").map((key) => key.split("."));
}

/** Whether some element of a patched list sets a key. There is no answer if they are not all known. */
export function setsKey(
  { shapes }: Unit,
  { fields }: Patched,
  [name = ""]: readonly string[],
): boolean | undefined {
  const elements = fields.flatMap(({ value }) => elementOf(shapes.of(value)));
  if (listsField(elements, name)) return true;
  const mayHaveIt = elements.some(
    ({ kind, open, patterns, fields }) => kind === "any" || open || patterns?.length || fields?.size === 0,
  );
  return mayHaveIt ? undefined : false;
}

function findPatched(unit: Unit): Patched[] {
  const found: Patched[] = [];
  // A recursive definition would otherwise never end, and one that is used twice at each level take ages.
  const visited = new Set<Field>();

  function visit(
    fields: readonly Field[],
    expected: Shape,
    place: Pick<Patched, "name" | "parent" | "element" | "api">,
  ): void {
    if (fields.every((field) => visited.has(field))) return;
    for (const field of fields) visited.add(field);
    const values = fields.map(({ value }) => value);
    const content = contentIn(unit, values);
    const patched: Patched = {
      ...place,
      fields,
      lists: content.lists,
      isList:
        content.lists.length > 0 ||
        [expected, ...values.map((value) => unit.shapes.of(value))].some(isListShape),
      key: place.parent && (tagOn(unit, fields, "patchKey") ?? place.parent.key),
      strategy: tagOn(unit, fields, "patchStrategy")?.value,
    };
    found.push(patched);
    visitFields(content.fields, expected, patched);
    for (const element of content.lists.flatMap(elementsIn))
      visitFields(contentIn(unit, [element]).fields, elementOf(expected), patched, element);
  }

  function visitFields(fields: readonly Field[], struct: Shape, parent: Patched, element?: Expr): void {
    for (const [label, declarations] of byLabel(fields)) {
      const name = typeof label === "string" ? label : undefined;
      const api = name === undefined ? undefined : memberOf(struct, name);
      // What is inside a struct is sorted into branches in its turn.
      const branches = api && isListShape(api.shape) ? branchesOf(unit, declarations) : [declarations];
      for (const branch of branches) visit(branch, api?.shape ?? unknown, { name, parent, element, api });
    }
  }

  for (const fields of patchesOf(unit)) {
    const expected = fields.flatMap(({ value }) => expectedAt(unit, value) ?? []);
    visit(fields, expected.length > 0 ? expected : unknown, {});
  }
  return found;
}

/** The declarations of each patch: `patch`, `patchOutputs.<key>`, and in a step the `patch` of a call. */
function patchesOf(unit: Unit): (readonly Field[])[] {
  if (unit.role !== "template") return [];
  const patches: (readonly Field[])[] = [];
  walk(unit.syntax, (node) => {
    if (node.kind !== "field") return;
    const name = labelName(node.label);
    if (name !== "patch" && name !== "patchOutputs") return;
    const fields = unit.shapes.scopes.declarationsOf(node);
    if (name === "patch" && (unit.place !== "trait" || pathOf(unit, node)?.length === 1))
      patches.push(fields);
    if (name === "patchOutputs")
      patches.push(
        ...byLabel(
          contentIn(
            unit,
            fields.map(({ value }) => value),
          ).fields,
        ).values(),
      );
  });
  return patches;
}

function byLabel(fields: readonly Field[]): Map<string | Field, Field[]> {
  const groups = new Map<string | Field, Field[]>();
  for (const field of fields) {
    const label = labelName(field.label) ?? field;
    groups.set(label, [...(groups.get(label) ?? []), field]);
  }
  return groups;
}

/** The declarations that are sure to hold together. A tag under one condition does nothing under another. */
function branchesOf(unit: Unit, fields: readonly Field[]): Field[][] {
  const guarded = fields.map((field) => ({
    field,
    guards: guardsOf(unit, field).map((guard) => unit.textOf(guard)),
  }));
  const branches = guarded.map(({ guards }) =>
    guarded
      .filter((other) => other.guards.every((guard) => guards.includes(guard)))
      .map(({ field }) => field),
  );
  return branches.sort((a, b) => b.length - a.length);
}

function isListShape(shape: Shape): boolean {
  return shape.every(({ kind }) => kind === "list");
}
