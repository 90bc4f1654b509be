import { nearestTo } from "../../../base/spelling";
import { dataMembersOf, elementOf, memberOf } from "../../../cue/shapes/members";
import type { Member, Shape } from "../../../cue/shapes/shape";
import type { Field } from "../../../cue/syntax/ast";
import { fieldsNamed } from "../../../cue/syntax/tree";
import { fieldsBelow } from "../../../vela/analysis/parameter-fields";
import { identifiersIn } from "../../../vela/analysis/references";
import { type Unit, unitsOf } from "../../../vela/analysis/unit";
import { usesIn } from "../../../vela/analysis/uses";
import { internalSteps, referenceType } from "../../../vela/built-in";
import { cueExample } from "../example";
import type { Finding, Rule } from "../rule";
import { absentMembers } from "./member";

export const unusedParameter: Rule = {
  code: "unused-parameter",
  severity: "hint",
  needsWholeText: true,
  summary: "A parameter is declared, and nothing reads it.",
  details:
    "Users can set it, and nothing happens. A struct that is passed on whole counts as read with all its " +
    "fields. Types whose properties the controller reads itself, such as `topology`, are left alone.",
  example: cueExample(
    "component",
    'output: {kind: "Note", text: parameter.text}\nparameter: {\n\ttext:   string\n\tcolour: *"red" | string\n}',
  ),

  *check(unit) {
    const readers = readersOf(unit);
    if (unit.parameter === undefined || readers.length === 0 || readers.some(misspellsParameter)) return;
    const used = usesIn(readers);
    // A misspelt read is reported as such, and that is enough.
    for (const reader of readers) {
      for (const { node, meant = "" } of absentMembers(reader, "parameter")) {
        for (const { syntax } of memberOf(reader.shapes.of(node.target), meant)?.declarations ?? [])
          used.named.add(syntax);
      }
    }
    yield* unused(
      unit,
      unit.parameter.shape,
      new Set([...used.named, ...fieldsBelow(used.whole)]),
      new Set(),
    );
  },
};

function misspellsParameter(unit: Unit): boolean {
  const identifiers = identifiersIn(unit);
  const names = new Set(identifiers.map(({ name }) => name));
  const slips = [...names].filter((name) => nearestTo(name, ["parameter"]) !== undefined);
  return identifiers.some((each) => slips.includes(each.name) && !unit.shapes.scopes.resolve(each));
}

/** All the code that can read what this unit declares. There is none if someone else may. */
function readersOf(unit: Unit): Unit[] {
  const { role, definition, environment, code, syntax } = unit;
  if (role === "addon")
    return environment.addonOf(code.uri)?.code.flatMap((file) => unitsOf(file, environment)) ?? [];
  if (role !== "template" || definition === undefined) return [];
  const isDescription = definition.kind === "policy" && fieldsNamed(syntax.decls, "output").length === 0;
  const isInternal = internalSteps.has(definition.name) || definition.name === referenceType;
  return isDescription || isInternal
    ? []
    : [...unit.siblings.values()].filter(({ role }) => role !== "metadata");
}

function* unused(unit: Unit, shape: Shape, used: ReadonlySet<unknown>, seen: Set<Field>): Generator<Finding> {
  for (const member of [...dataMembersOf(shape), ...dataMembersOf(elementOf(shape))]) {
    const fields = member.declarations.flatMap(({ syntax }) =>
      syntax && syntax.label.kind !== "list" ? [syntax] : [],
    );
    const [first] = fields;
    if (first === undefined || seen.has(first)) continue;
    seen.add(first);
    if (fields.some((field) => used.has(field))) yield* unused(unit, member.shape, used, seen);
    else if (isOwn(unit, member))
      yield { span: first.label, message: `Nothing reads the parameter ${member.name}.` };
  }
}

/** KubeVela itself reads an addon's `clusters`. */
function isOwn({ code, role }: Unit, { name, declarations }: Member): boolean {
  return declarations[0]?.source === code && !(role === "addon" && name === "clusters");
}
