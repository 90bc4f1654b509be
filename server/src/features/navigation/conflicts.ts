/** Finds out whether a new name would change what any name stands for. */
import { applyEdits, type Edit } from "../../base/edit";
import { encloses } from "../../base/span";
import { isDeclaration, isPlainName, namesIn } from "../../cue/names";
import { declaringName, Scopes } from "../../cue/scopes";
import type { Node, SourceFile } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import { peersOf } from "../../vela/analysis/addon-package";
import type { Unit } from "../../vela/analysis/unit";
import { rewrittenLabel } from "../../vela/definition/reformatting";
import { rewrittenOperations } from "../rules/metadata/rewrites";
import { reservedNames, hasSymbol } from "./fixed-names";
import { bindingOf, type Occurrence, occurrencesIn } from "./occurrences";
import { structOf, structsIn, wholeOf } from "./structs";
import type { CodeSymbol } from "./symbol";

export function whyUnfit({ name, isField, occurrences }: CodeSymbol, newName: string): string | undefined {
  if (newName === "" || /\p{Cc}/u.test(newName)) return "A name needs at least one character, on one line.";
  if (isField && prefixOf(name) !== prefixOf(newName)) {
    return prefixOf(name) === ""
      ? `${name} is a regular field, and a name that starts with ${prefixOf(newName)} would hide it.`
      : `The new name must start with ${prefixOf(name)} as well, or it would be another kind of field.`;
  }
  if (isPlainName(newName)) return undefined;
  if (!isField || prefixOf(name) !== "") return `${newName} is no identifier.`;
  return occurrences.some(({ role }) => role === "reference")
    ? `${newName} needs quotes, but ${name} is also used as a bare name, which cannot have them.`
    : undefined;
}

function prefixOf(name: string): string {
  return /^_?#?/.exec(name)?.[0] ?? "";
}

export function whyTaken(symbol: CodeSymbol, newName: string): string | undefined {
  const units = symbol.units.filter(({ role }) => role !== "metadata");
  const namesakes = symbol.units.flatMap(occurrencesIn).filter(({ text }) => text === newName);
  const declarations = symbol.occurrences.filter(isDeclaration);
  if (namesakes.some((other) => isDeclaration(other) && declarations.some((own) => clash(own, other))))
    return `${newName} is already declared in this scope.`;
  if (newName === "list" && units.some((unit) => rewrittenOperations(unit).length > 0))
    return "KubeVela rewrites + and * on lists into calls of the package list, which this name could hide.";
  if (!symbol.isField) return undefined;
  if (newName === rewrittenLabel && symbol.occurrences.some(({ role }) => role === "reference"))
    return `KubeVela puts the label ${newName} in quotes, after which its uses mean CUE's builtin.`;

  if (units.flatMap(structsIn).some((struct) => struct.has(newName) && hasSymbol(struct, symbol)))
    return `There is already a field ${newName} beside ${symbol.name}.`;
  if (
    units.some((unit) => reservedNames(unit).includes(newName) && hasSymbol(structOf(wholeOf(unit)), symbol))
  )
    return `KubeVela gives a field named ${newName} a meaning of its own.`;
  return namesakes.some((each) => wouldFind(each, symbol))
    ? `The code already reads ${newName}, and would then get ${symbol.name}.`
    : undefined;
}

/** Fields and loop variables may shadow each other. CUE lets no `let` or alias share a name with them. */
function clash(a: Occurrence, b: Occurrence): boolean {
  if (a.unit !== b.unit || (a.role === "label" && b.role === "label")) return false;
  if ([a, b].some(({ role, node }) => role === "label" && node.kind === "string")) return false;
  const [first, second] = [scopeOf(a), scopeOf(b)];
  const isStrict = [a, b].some(({ role }) => role === "let" || role === "alias");
  return first === second || (isStrict && (encloses(first, second) || encloses(second, first)));
}

function scopeOf({ unit, role, parent }: Occurrence): Node {
  if (role === "import") return unit.syntax;
  const outer = unit.shapes.scopes.parentOf(parent) ?? parent;
  // The alias in `[X=string]: …` holds for the whole field.
  return outer.kind === "list" ? (unit.shapes.scopes.parentOf(outer) ?? outer) : outer;
}

/** Whether a use that finds nothing today looks where the symbol is. */
function wouldFind(use: Occurrence, symbol: CodeSymbol): boolean {
  const { unit, role, parent } = use;
  if (role === "member" && (parent.kind === "selector" || parent.kind === "index"))
    return hasSymbol(structOf(unit.shapes.of(parent.target)), symbol);
  const looksAtPeers = role === "reference" && !bindingOf(use) && peersOf(unit).length > 0;
  return looksAtPeers && hasSymbol(structOf(wholeOf(unit)), symbol);
}

/** Tries the edits out: each bare name must still find the declaration that it found before. */
export function captures(unit: Unit, edits: readonly Edit[]): boolean {
  return resolutions(unit.syntax) !== resolutions(parseCue(applyEdits(unit.code.text, edits)));
}

function resolutions(file: SourceFile): string {
  const names = namesIn(file);
  const scopes = new Scopes(file);
  const numbers = new Map<Node, number>(names.map(({ node }, index) => [node, index]));
  return names
    .map(({ role, node, text }) => {
      const binding = role === "reference" && node.kind === "identifier" ? scopes.resolve(node) : undefined;
      return binding && numbers.get(declaringName(binding, text));
    })
    .join();
}
