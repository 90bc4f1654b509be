/** A table for the parameters, and one for each struct within them. */
import { formatPath } from "../../base/json";
import { unify } from "../../cue/shapes/combine";
import { constraintTexts, typeText } from "../../cue/shapes/describe";
import { dataMembersOf, elementOf } from "../../cue/shapes/members";
import { appliedDefault, mustBeGiven } from "../../cue/shapes/needs";
import {
  type Declaration,
  isConditional,
  isEnum,
  literalsOf,
  type Member,
  type Shape,
} from "../../cue/shapes/shape";
import { escapeMarkdown, paragraphs, table, wholeCode } from "../markdown";
import { isIgnored, usageOf } from "../parameters/documentation";
import { withStep } from "../paths";
import { conditionTexts, mapValuesOf } from "../shapes";

const titles = ["Name", "Type", "Required", "Default", "Constraints", "Description"];

/** Only a list or map that holds itself goes deeper. */
const maxNesting = 8;

export function parameterTables(shape: Shape): string {
  const tables = new Tables().below(shape, "");
  if (tables.length > 0) return paragraphs(...tables);
  const isFree = shape.some(({ open, patterns }) => open || patterns?.length);
  return isFree ? `It takes any properties that fit ${wholeCode(typeText(shape))}.` : "It declares none.";
}

class Tables {
  /** The path at which each struct was shown, by its declarations. This also ends a recursive one. */
  private readonly shown = new Map<string, string>();
  private readonly ids = new Map<object, number>();

  below(shape: Shape, path: string, nesting = 0): string[] {
    if (shape.length === 0 || nesting > maxNesting) return [];
    return [
      ...this.structs(shape, path),
      ...this.below(elementOf(shape), `${path}[]`, nesting + 1),
      ...this.below(mapValuesOf(shape) ?? [], withStep(path, "*"), nesting + 1),
    ];
  }

  private structs(shape: Shape, path: string): string[] {
    const byFields = new Map(
      shape.map((variant) => visibleMembers([variant])).map((members) => [this.identity(members), members]),
    );
    byFields.delete("");
    const forms = [...byFields.values()];
    if (forms.length === 0) return [];
    const heading = path === "" ? [] : [`### ${wholeCode(path)}`];
    const identity = [...byFields.keys()].join("|");
    const earlier = this.shown.get(identity);
    if (earlier !== undefined)
      return [...heading, `The same fields as ${earlier === "" ? "the top level" : wholeCode(earlier)}.`];
    this.shown.set(identity, path);

    const tables = [...new Set(forms.map((members) => table(titles, members.map(rowOf))))];
    const alternatives = tables.flatMap((each, index) => [`**Form ${index + 1}**`, each]);
    return [
      ...heading,
      ...(tables.length === 1 ? tables : ["Give one of these forms.", ...alternatives]),
      ...visibleMembers(shape).flatMap(({ name, shape }) =>
        this.below(shape, withStep(path, formatPath([name]))),
      ),
    ];
  }

  private identity(members: readonly Member[]): string {
    const ids = members.flatMap(({ declarations }) =>
      declarations.map((each) => {
        const key = each.syntax ?? each;
        if (!this.ids.has(key)) this.ids.set(key, this.ids.size);
        return this.ids.get(key);
      }),
    );
    return ids.join();
  }
}

function visibleMembers(shape: Shape): Member[] {
  return dataMembersOf(shape).filter((member) => !isIgnored(member));
}

function rowOf(member: Member): string[] {
  const { name, shape } = member;
  const fallback = appliedDefault(member);
  const isNeeded = mustBeGiven(member) || isNeededAtTimes(member);
  return [
    wholeCode(name),
    wholeCode(typeText(shape)),
    isNeeded ? (isConditional(member) ? "if it applies" : "yes") : "no",
    fallback === undefined ? "" : wholeCode(fallback),
    [
      limitsOf(shape, ""),
      limitsOf(elementOf(shape.filter((each) => each.default === undefined)), "each "),
      conditionOf(member),
    ]
      .filter(Boolean)
      .join("; "),
    escapeMarkdown(usageOf(member)),
  ];
}

/** Under one condition it may have a default, and under another none. */
function isNeededAtTimes(member: Member): boolean {
  const conditionsOf = ({ conditions }: Declaration): string => conditions.map(({ text }) => text).join();
  return member.declarations.some((one) => {
    const declarations = member.declarations.filter((each) =>
      ["", conditionsOf(one)].includes(conditionsOf(each)),
    );
    return (
      isConditional(member) &&
      mustBeGiven({ ...member, declarations, shape: unify(declarations.map(({ value }) => value())) })
    );
  });
}

function limitsOf(shape: Shape, prefix: string): string {
  const literals = literalsOf(shape.filter((each) => isEnum(shape) || each.default === undefined));
  const values = literals.filter((each) => each !== null).map((each) => wholeCode(JSON.stringify(each)));
  const isEveryBoolean = literals.length === 2 && literals.every((each) => typeof each === "boolean");
  const lead = !isEnum(shape) ? "such as " : values.length > 1 ? "one of " : "only ";
  const choices = values.length > 0 && !isEveryBoolean ? [lead + values.join(", ")] : [];
  const limits = [...choices, ...constraintTexts(shape).map(wholeCode)];
  return limits.length > 0 ? prefix + limits.join(" or ") : "";
}

function conditionOf(member: Member): string {
  if (!isConditional(member)) return "";
  return `applies if ${conditionTexts(member).filter(Boolean).map(wholeCode).join(" or ")}`;
}
