/** What a bare word may become: a label, a value, a reference or a keyword. */
import type { Span } from "../../base/span";
import type { Binding } from "../../cue/scopes";
import { builtins, predeclaredTypes } from "../../cue/stdlib/predeclared";
import type { Node } from "../../cue/syntax/ast";
import { expectedShape } from "../../vela/analysis/expected";
import { canImport, packageName, unimportedPaths } from "../../vela/analysis/imports";
import { isHidden, slotOf } from "../../vela/analysis/slots";
import type { Cursor, Unit } from "../../vela/analysis/unit";
import { isAtLeast } from "../../vela/version";
import { isBesideCueExtension } from "../explain/beside";
import type { Explanation } from "../explain/explanation";
import { explainField, explainVariable, isPlainField } from "../explain/fields";
import { explainPackage } from "../explain/packages";
import { explainPredeclared } from "../explain/standard";
import { lineBefore } from "../margins";
import { offerKinds } from "./kinds";
import { fieldsInSameBraces, offerLabels } from "./labels";
import type { Offer } from "./offer";
import { offerValues } from "./values";

/** The CUE of KubeVela 1.10 lacks these. */
const newBuiltins = ["matchN", "matchIf", "error"];

export function offerNames({ unit, path }: Cursor): Offer[] | undefined {
  const [parent, word] = path.slice(-2);
  const isWord = word?.kind === "identifier" || word?.kind === "bool" || word?.kind === "null";
  if (!parent || !isWord || word.start === word.end) return undefined;
  if (parent.kind === "field" && parent.label === word) return offerLabels(unit, parent, word);
  if (isDeclaredBy(word, parent)) return [];
  if (parent.kind !== "embedding") return distinct(asValue(unit, word, parent));
  if (!startsDeclaration(unit, word)) return [];
  const [list, comprehension] = path.slice(-5);
  // The body of a loop in a list is as often a value as a struct.
  const mayBeValue = list?.kind === "list" && comprehension?.kind === "comprehension";
  return distinct([
    ...asDeclaration(unit, word, path.length === 3),
    ...(mayBeValue ? asValue(unit, word, parent) : []),
  ]);
}

function asDeclaration(unit: Unit, word: Node, isTopLevel: boolean): Offer[] {
  const labels = offerLabels(unit, word, word);
  const { role } = unit;
  // In the CUE form, the top of the template is not the top of the file.
  const isTopOfFile =
    role === "metadata" || (canImport(unit) && !(role === "template" && unit.siblings.has("metadata")));
  const imports = keywords(isTopLevel && isTopOfFile ? ["import"] : [], word, " ");
  if (role === "metadata") return [...labels, ...imports];
  // At the top, `parameter` is a block to write and not a value to embed.
  const embeddable = references(unit, word).filter(
    ({ label }) => !isTopLevel || !labels.some((each) => each.label === label),
  );
  return [...labels, ...embeddable, ...keywords(["if", "for", "let"], word, " "), ...imports];
}

function asValue(unit: Unit, word: Node, parent: Node): Offer[] {
  const expected = [
    ...offerValues(expectedShape(unit, word), word),
    ...offerKinds(unit, word, word),
    // `a: b` may be on its way to `a: b: 1`.
    ...(parent.kind === "field" ? offerLabels(unit, word, word) : []),
  ];
  if (unit.role === "metadata") return expected;
  const isOld = unit.place !== undefined && !isAtLeast(unit.environment.version, "1.11");
  const predeclared = [...predeclaredTypes.keys(), ...builtins.keys()]
    .filter((name) => !(isOld && newBuiltins.includes(name)))
    .flatMap((name) => offerOf(name, explainPredeclared(name), word));
  const inScope = unit.shapes.scopes.visibleFrom(word);
  const packages = unimportedPaths(unit)
    .filter((path) => !inScope.has(packageName(path)))
    .flatMap((needs) =>
      offerOf(packageName(needs), explainPackage(unit, needs), word).map((each) => ({ ...each, needs })),
    );
  return [
    ...expected,
    ...references(unit, word),
    ...keywords(parent.kind === "list" ? ["for", "if"] : [], word, " "),
    ...keywords(["true", "false", "null"], word),
    ...predeclared,
    ...packages,
  ];
}

/** The innermost first. */
function references(unit: Unit, word: Node): Offer[] {
  const { scopes } = unit.shapes;
  const inScope = scopes.visibleFrom(word);
  const pointless = pointlessFields(unit, word);
  const declared = [...inScope]
    .filter(([, binding]) => binding.kind !== "field" || !pointless.includes(binding.field))
    .flatMap(([name, binding]) => offerOf(name, explainBinding(unit, name, binding), word));
  const given = [unit.parameter, unit.context].flatMap((member) =>
    member && !inScope.has(member.name) ? offerOf(member.name, explainField(unit, member), word) : [],
  );
  return [...declared, ...given];
}

/** A field that is its own value is a cycle, and data that is embedded beside itself would pass for a label. */
function pointlessFields(unit: Unit, word: Node): (Node | undefined)[] {
  const { scopes } = unit.shapes;
  const parent = scopes.parentOf(word);
  if (parent?.kind !== "embedding") return [parent];
  return [slotOf(word, scopes).holder, ...fieldsInSameBraces(unit, word).filter((field) => !isHidden(field))];
}

function explainBinding(unit: Unit, name: string, binding: Binding): Explanation | undefined {
  if (binding.kind === "import") return explainPackage(unit, binding.spec.path.value);
  if (binding.kind !== "field") return explainVariable(unit, name, binding);
  const member = unit.shapes.declaredBy(binding.field);
  return isBesideCueExtension(unit) && isPlainField(unit, member) ? undefined : explainField(unit, member);
}

function offerOf(label: string, explanation: Explanation | undefined, span: Span): Offer[] {
  return explanation && label !== "" ? [{ label, ...explanation, span, text: label }] : [];
}

function keywords(labels: readonly string[], span: Span, suffix = ""): Offer[] {
  return labels.map((label) => ({ label, kind: "keyword", span, text: label + suffix }));
}

/** Two packages may share a name, and a label may have that of a reference. */
function distinct(offers: readonly Offer[]): Offer[] {
  const seen = new Set<string>();
  return offers.filter(({ text, needs = "" }) => !seen.has(text + needs) && seen.add(text + needs));
}

/** Whether the word is a new name, which is its author's to choose. */
function isDeclaredBy(word: Node, parent: Node): boolean {
  if (parent.kind === "for") return parent.source !== word;
  if (parent.kind === "field") return parent.alias === word;
  return (
    parent.kind === "package" || ((parent.kind === "let" || parent.kind === "alias") && parent.name === word)
  );
}

/** What follows a broken declaration on its line is read as a new one, though it is not meant as one. */
function startsDeclaration({ code: { text } }: Unit, { start }: Span): boolean {
  return /(^|[{,])\s*$/.test(lineBefore(text, start));
}
