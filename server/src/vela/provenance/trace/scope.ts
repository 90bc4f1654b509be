import { isHiddenLabel } from "../../../cue/names";
import { mergedFields } from "../../../cue/scopes";
import type { Decl, Field, Label, Node } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import { hiddenKey, type Key, type Vertex } from "./vertex";

/** What names stand for during one evaluation of a struct or one round of a loop. */
export class Scope {
  constructor(
    private readonly own: (name: string) => Vertex | "absent" | undefined,
    private readonly outer?: Scope,
  ) {}

  /** A name that is declared as an optional field and not set is `absent`. */
  find(name: string): Vertex | "absent" | undefined {
    return this.own(name) ?? this.outer?.find(name);
  }

  with(name: string | undefined, vertex: Vertex): Scope {
    return new Scope((wanted) => (wanted === name ? vertex : undefined), this);
  }
}

/** A pattern or a computed label has none. */
export function keyOf(label: Label): string | undefined {
  const name = labelName(label);
  return name !== undefined && isHiddenLabel(label) ? hiddenKey(name) : name;
}

/** The field that `name` refers to. A quoted label declares no name. */
export function fieldCalled(decls: readonly Decl[], name: string): Field | undefined {
  return decls.find(
    (decl): decl is Field =>
      decl.kind === "field" &&
      (decl.alias?.name === name || (decl.label.kind === "identifier" && decl.label.name === name)),
  );
}

/** Whether a comprehension or an embedding spells out a field under `key`. */
export function spellsOut(node: Node, key: Key): boolean {
  return mergedFields(node).some(({ label }) => keyOf(label) === key);
}
