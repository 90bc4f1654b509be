/**
 * Adds hidden fields to CUE text that record what its expressions and branches come to.
 *
 * A probe stands in the nearest struct that has the same names in scope, and repeats the clauses in between:
 *
 *     _velaProbe3: "/\(outerKey)": *[for x in xs if x.on {x.name}] | null
 *
 * So its list has an element for each time that the expression is reached. `null` absorbs any error, and the
 * label keeps apart the rounds of loops around the struct, whose bodies may all merge into one value.
 */
import { applyEdits, type Edit } from "../../base/edit";
import type { Span } from "../../base/span";
import { Scopes } from "../../cue/scopes";
import type * as ast from "../../cue/syntax/ast";
import { children, labelName, walk } from "../../cue/syntax/tree";
import { referencesIn } from "../analysis/references";

export const probePrefix = "_velaProbe";

export interface Probe {
  /** A `branch` repeats a comprehension's clauses beside it, and an `entry` stands inside its body. */
  readonly role: "value" | "condition" | "branch" | "entry";
  readonly node: ast.Expr | ast.Comprehension;
  readonly inLoop: boolean;
  /** The fields around it that serve as patterns for other values. Their own values say nothing. */
  readonly patterns: readonly string[];
}

export interface Instrumented {
  readonly text: string;
  /** Each is named by `probePrefix` and its index. */
  readonly probes: readonly Probe[];
}

interface Place {
  /** The probes of the struct that will hold those made here. */
  readonly fields: string[];
  /** Between that struct and here. */
  readonly clauses: readonly string[];
  /** Of the loops around that struct. */
  readonly outerKeys: readonly string[];
  /** Of all loops around here. */
  readonly keys: readonly string[];
  readonly patterns: readonly string[];
  /** Here a struct is used up, as a call's argument is, and probes inside it could not be read. */
  readonly isConsumed?: boolean;
}

const consumers: readonly ast.Node["kind"][] = ["call", "index", "selector", "ellipsis", "let"];

/**
 * Every branch that `isWatched` gets a probe. Conditions, and the values that `isWanted` picks, get one only if
 * it is given.
 */
export function instrument(
  text: string,
  file: ast.SourceFile,
  isWanted?: (value: ast.Expr, scopes: Scopes) => boolean,
  isWatched: (branch: ast.Comprehension) => boolean = () => true,
): Instrumented {
  const scopes = new Scopes(file);
  const patternFields = patternsIn(file, scopes);
  const referredInto = bodiesReferredInto(file, scopes);
  const probes: Probe[] = [];
  const edits: Edit[] = [];
  const textOf = ({ start, end }: Span): string => text.slice(start, end);
  const insert = (at: number, addition: string): number =>
    edits.push({ span: { start: at, end: at }, text: addition });

  function add(role: Probe["role"], node: Probe["node"], place: Place): void {
    const value = node.kind === "comprehension" ? "true" : textOf(node);
    const element = place.clauses.length > 0 ? `${place.clauses.join(" ")} {${value}}` : value;
    const label = place.outerKeys.map((key) => `/\\(${key})`).join("");
    place.fields.push(`${probePrefix}${probes.length}: "${label}": *[${element}] | null`);
    probes.push({ role, node, inLoop: place.keys.length > 0, patterns: place.patterns });
  }

  function visitBody(body: ast.SourceFile | ast.StructLiteral, outer: Place, of?: ast.Comprehension): void {
    if (body.kind === "struct" && (outer.isConsumed ? !referredInto.has(body) : !hasNames(body))) {
      for (const decl of body.decls) visit(decl, outer);
      return;
    }
    const place: Place = { ...outer, fields: [], clauses: [], outerKeys: outer.keys };
    if (of) add("entry", of, place);
    for (const decl of body.decls) {
      const isParameter = body === file && decl.kind === "field" && labelName(decl.label) === "parameter";
      if (!isParameter) visit(decl, place);
    }
    if (place.fields.length === 0) return;
    const fields = `\n${place.fields.join("\n")}\n`;
    if (body.kind === "file") insert(text.length, fields);
    else if (body.inside) insert(body.inside.end, fields);
    else {
      insert(body.start, "{");
      insert(body.end, `${fields}}`);
    }
  }

  function visitComprehension(comprehension: ast.Comprehension, place: Place): void {
    for (const clause of comprehension.clauses) {
      if (clause.kind === "if" && isWanted) add("condition", clause.condition, place);
      visit(clause, place);
      const keys = clause.kind === "for" ? [...place.keys, nameKey(clause)] : place.keys;
      place = { ...place, keys, clauses: [...place.clauses, textOf(clause)] };
    }
    const watched = isWatched(comprehension) ? comprehension : undefined;
    if (watched) add("branch", watched, place);
    visitBody(comprehension.body, place, watched);
  }

  /** The loop's own name for its key may be hidden by another further in. */
  function nameKey({ start, end, key, value }: ast.ForClause): string {
    const name = `velaProbeKey${start}`;
    if (key === undefined) insert(value.start, `${name}, `);
    else if (key.name === "_") edits.push({ span: key, text: name });
    else insert(end, ` let ${name} = ${key.name}`);
    return name;
  }

  function visitValue(value: ast.Node, place: Place): void {
    if (value.kind === "list") for (const element of value.elements) visitValue(element, place);
    else {
      const isExpression = value.kind !== "comprehension" && value.kind !== "ellipsis";
      if (isExpression && isWanted?.(value as ast.Expr, scopes)) add("value", value as ast.Expr, place);
      visit(value, place);
    }
  }

  function visitField(field: ast.Field, place: Place): void {
    const name = labelName(field.label);
    const patterns = name && patternFields.has(field) ? [...place.patterns, name] : place.patterns;
    const inner = { ...place, patterns };
    // A constraint has no value until something meets it, and then its struct takes the probes along.
    if (field.label.kind === "list" || field.marker || name?.startsWith("#"))
      visitDetached(field.value, inner);
    else visitValue(field.value, inner);
  }

  /** For code that has no struct around it with the same scope. Only structs inside it get probes. */
  function visitDetached(node: ast.Node, place: Place): void {
    visit(node, { ...place, fields: [] });
  }

  function visit(node: ast.Node, outer: Place): void {
    const place = consumers.includes(node.kind) ? { ...outer, isConsumed: true } : outer;
    if (node.kind === "struct") visitBody(node, place);
    else if (node.kind === "comprehension") visitComprehension(node, place);
    else if (node.kind === "field") visitField(node, place);
    else if (node.kind === "let" || node.kind === "embedding") visitValue(node.value, place);
    else if (node.kind === "alias") visitDetached(node.value, place);
    else for (const child of children(node)) visit(child, place);
  }

  visitBody(file, { fields: [], clauses: [], outerKeys: [], keys: [], patterns: [] });
  return { text: applyEdits(text, edits), probes };
}

function hasNames({ decls }: ast.StructLiteral): boolean {
  return decls.some(({ kind }) => kind === "field" || kind === "let");
}

/** The structs with a field or a `let` that something refers to. */
function bodiesReferredInto(syntax: ast.SourceFile, scopes: Scopes): Set<ast.Node | undefined> {
  return new Set(
    referencesIn({ syntax }).map((node) => {
      const binding = node.kind === "identifier" ? scopes.resolve(node) : undefined;
      if (binding?.kind === "field") return scopes.parentOf(binding.field);
      return binding?.kind === "let" ? scopes.parentOf(binding.clause) : undefined;
    }),
  );
}

/** The fields that are unified with something else where they are used, as in `_container & {name: "a"}`. */
function patternsIn(file: ast.SourceFile, scopes: Scopes): Set<ast.Field> {
  const fields = new Set<ast.Field>();
  walk(file, (node, parent) => {
    const struct = parent?.kind === "embedding" ? scopes.parentOf(parent) : undefined;
    const isUnified =
      (parent?.kind === "binary" && parent.operator === "&") ||
      (struct?.kind === "struct" && struct.decls.length > 1);
    const binding = isUnified && node.kind === "identifier" ? scopes.resolve(node) : undefined;
    if (binding?.kind === "field")
      for (const field of scopes.declarationsOf(binding.field)) fields.add(field);
  });
  return fields;
}
