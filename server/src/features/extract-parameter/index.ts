/** Turns a literal in a template into a documented parameter with that default. */
import { applyEdits, type Edit } from "../../base/edit";
import { encloses, type Span } from "../../base/span";
import { namesIn } from "../../cue/names";
import { membersOf } from "../../cue/shapes/members";
import { builtins, predeclaredTypes } from "../../cue/stdlib/predeclared";
import type { Expr, Node } from "../../cue/syntax/ast";
import { fieldsNamed, walk } from "../../cue/syntax/tree";
import { ancestorsOf, testedBy } from "../../vela/analysis/guards";
import { outermost, referencesIn, trailOf } from "../../vela/analysis/references";
import { cursorAt, type Unit } from "../../vela/analysis/unit";
import type { Environment } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { freeName } from "../identifiers";
import type { Refusal } from "../rename";
import { isList } from "../rules/metadata/rewrites";
import { atTopLevel, declaring } from "./declare";
import { typeOf, withDefaults } from "./literal";
import { namingOf } from "./naming";
import { readingOf } from "./reading";

export interface Extraction {
  readonly name: string;
  readonly edits: readonly Edit[];
  /** Where the name is declared, in the edited file. */
  readonly nameOffset: number;
}

export type Offer = { readonly title: string } & (Extraction | Refusal);

/** For the literal at a cursor or in a selection, and for a list of literals that it is in. */
export function parameterOffers(file: VelaFile, span: Span, environment: Environment): Offer[] {
  const cursor = cursorAt(file, span.start, environment);
  if (cursor?.unit.role !== "template" || cursor.unit.syntax.errors.length > 0) return [];
  const { unit, path } = cursor;
  const around = path.filter((node) => span.end <= unit.locate(node).span.end);
  const inner = around.at(-1);
  const outer = around.at(-2);
  // A field's label stands for its value, and a number includes its sign.
  const isLabel = outer?.kind === "field" && outer.label === inner;
  const meant = isLabel ? outer.value : outer?.kind === "unary" && typeOf(outer) ? outer : inner;
  const list = meant && unit.shapes.scopes.parentOf(meant);
  return [meant, list?.kind === "list" ? list : undefined]
    .filter((node): node is Expr => node !== undefined && isExtractable(unit, node))
    .map((literal) => ({ title: titleOf(literal), ...extract(file, unit, literal) }));
}

function titleOf({ kind }: Expr): string {
  return `Turn this ${kind === "list" || kind === "struct" ? kind : "value"} into a parameter`;
}

function isExtractable(unit: Unit, node: Node): boolean {
  if (typeOf(node) === undefined || (node.kind === "struct" && node.inside === undefined)) return false;
  const ancestors = ancestorsOf(unit, node);
  const isName = ancestors.some((each, index) => {
    const child = ancestors[index - 1] ?? node;
    if (each.kind === "field") return child !== each.value;
    if (each.kind === "selector") return child === each.member;
    if (each.kind === "index") return child === each.index && child.kind === "string";
    return each.kind === "import" || (each.kind === "comprehension" && child === node);
  });
  const declarations = declarationsOfParameter(unit);
  return !isName && !ancestors.some((each) => declarations.has(each));
}

/** `parameter`, and the helpers that it is made of. */
function declarationsOfParameter({ syntax, shapes: { scopes } }: Unit): Set<Node> {
  const first = fieldsNamed(syntax.decls, "parameter")[0];
  const found = new Set<Node>(first && scopes.declarationsOf(first));
  for (const declaration of found) {
    walk(declaration, (node, parent) => {
      const isMember = parent?.kind === "selector" && parent.member === node;
      const binding = node.kind === "identifier" && !isMember ? scopes.resolve(node) : undefined;
      if (binding?.kind === "let") found.add(binding.clause);
      if (binding?.kind === "field") for (const each of scopes.declarationsOf(binding.field)) found.add(each);
    });
  }
  return found;
}

function extract(file: VelaFile, unit: Unit, literal: Expr): Extraction | Refusal {
  const refusal = whyFixed(unit);
  if (refusal) return { refusal };
  if (isCountOfList(unit, literal))
    return { refusal: "KubeVela could no longer rewrite this * on a list. Use list.Repeat first." };
  const { wishes, usage } = namingOf(unit, literal);
  const name = freeName(wishes, takenIn(unit));

  // Where a nearer field is called `parameter`, a `let` at the top reaches past it.
  const nearest = unit.shapes.scopes.resolveFrom(literal, "parameter");
  const isHidden = nearest && !(nearest.kind === "field" && unit.syntax.decls.includes(nearest.field));
  const alias = freeName([name], (each) => namesIn(unit.syntax).some(({ text }) => text === each));
  const reading = readingOf(unit, literal, isHidden ? alias : `parameter.${name}`);
  if (reading === undefined)
    return {
      refusal:
        "As a default, this could clash with another, or keep a trait's patch from merging. Choose a string, number, boolean or list.",
    };

  // The words come from the code. They must stay on this line, must not read as a tag, and need no escape.
  const comment = `// +usage=${usage.replace(/[\s+"\\\p{C}]+/gu, " ").trim()}`;
  const declaration = declaring(unit, `${comment}\n${name}: ${withDefaults(unit, literal)}`);
  const bridge = isHidden ? atTopLevel(unit, `let ${alias} = parameter.${name}`) : [];
  if (declaration === undefined || bridge === undefined)
    return { refusal: "There is no one struct to add it to. Declare parameter once, with braces." };
  const inFile = (edits: readonly Edit[]): Edit[] =>
    edits.flatMap((edit) => unit.code.editInFile(edit) ?? []);
  const inCode = [{ span: literal, text: reading }, ...declaration, ...bridge];
  const edits = inFile(inCode);
  const added = inFile(declaration).at(-1);
  if (added === undefined || edits.length < inCode.length)
    return {
      refusal: "A comment cannot be written in the string that holds this template. Use a block scalar.",
    };

  const earlier = edits.filter(({ span }) => span.start < added.span.start);
  const start = applyEdits(file.source.text.slice(0, added.span.start), earlier).length;
  const inside = added.text.indexOf(`${name}: `, added.text.lastIndexOf(comment) + comment.length);
  return { name, edits, nameOffset: start + inside };
}

function isCountOfList(unit: Unit, literal: Expr): boolean {
  const parent = unit.shapes.scopes.parentOf(literal);
  if (parent?.kind !== "binary" || parent.operator !== "*") return false;
  return isList(parent.left === literal ? parent.right : parent.left, unit);
}

/** Why another field in `parameter` would change what the definition does. */
function whyFixed(unit: Unit): string | undefined {
  const shape = unit.parameter?.shape ?? [];
  if (shape.some(({ kind }) => kind !== "struct" && kind !== "any")) return "parameter is no struct.";
  if (shape.some(({ patterns = [] }) => patterns.length > 0))
    return "parameter takes any key, so no name is free.";
  const readers = [...unit.siblings.values()].filter(({ role }) => role !== "metadata");
  return readers.some(readsAllParameters)
    ? "The definition reads parameter as a whole, so a new field would show in the result."
    : undefined;
}

function readsAllParameters(unit: Unit): boolean {
  return referencesIn(unit).some((node) => {
    const trail = trailOf(unit, node);
    if (trail?.root !== "parameter" || trail.steps.length > 0 || outermost(unit, node) !== node) return false;
    const parent = unit.shapes.scopes.parentOf(node);
    // The uses of a `let` are followed, and tell the rest.
    return parent?.kind !== "let" && !testedBy(parent, "!=") && !testedBy(parent, "==");
  });
}

/** A name is taken if it is declared or read as a parameter, or if a field of that name would hide something. */
function takenIn(unit: Unit): (name: string) => boolean {
  const declarations = [...declarationsOfParameter(unit)];
  const isInside = (node: Span): boolean => declarations.some((each) => encloses(each, node));
  const read = [...unit.siblings.values()].flatMap((each) =>
    referencesIn(each)
      .map((node) => trailOf(each, node))
      .map((trail) => trail?.root === "parameter" && trail.steps[0]),
  );
  const taken = new Set([
    ...["parameter", "context", ...predeclaredTypes.keys(), ...builtins.keys(), ...read],
    ...membersOf(unit.parameter?.shape ?? []).map(({ name }) => name),
    ...namesIn(unit.syntax)
      .filter(
        ({ role, node }) => role === "let" || role === "alias" || (role === "reference" && isInside(node)),
      )
      .map(({ text }) => text),
  ]);
  return (name) => taken.has(name);
}
