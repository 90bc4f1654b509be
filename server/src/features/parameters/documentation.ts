import { URI } from "vscode-uri";
import { stringAt } from "../../base/json";
import { constraintTexts, typeText } from "../../cue/shapes/describe";
import { dataMembersOf, elementOf } from "../../cue/shapes/members";
import { hasIdleDefault, mustBeGiven } from "../../cue/shapes/needs";
import {
  isConditional,
  isEnum,
  isRequired,
  literalsOf,
  type Member,
  type Shape,
  type Variant,
} from "../../cue/shapes/shape";
import { appliesTo } from "../../vela/application/trait-fit";
import { descriptionKey } from "../../vela/definition/attributes";
import type { Definition } from "../../vela/model";
import { fieldAt, metadataFields } from "../../vela/read/cue-form";
import { bullets, escapeMarkdown, inlineCode, link, listing, paragraphs, prose } from "../markdown";
import { parameterOf } from "../../vela/analysis/unit";
import type { Environment } from "../../vela/environment";
import { conditionTexts } from "../shapes";

/** In Markdown, as is all that is called documentation here. */
export function documentMember(member: Member, note = needOf(member)): string {
  const conditions = isConditional(member) ? conditionTexts(member).filter(Boolean) : [];
  return paragraphs(
    heading(member.name, member.shape, note),
    descriptionIn(member),
    bullets([defaultFact(member), ...facts(member.shape), listing("Only if", conditions, " or ")]),
  );
}

/** For what has a value but is no field, such as a loop variable. */
export function documentValue(name: string, shape: Shape, role: string): string {
  return paragraphs(
    heading(name, shape, role),
    bullets([listing("Default", defaultsOf(shape), " or "), ...facts(shape)]),
  );
}

/** `parent` tells of alternatives that do without the field. */
export function needOf(member: Member, parent?: Shape): string {
  if (!mustBeGiven(member)) return isRequired(member) ? "may be left out" : "optional";
  return parent && !isConditional(member) && !isAlwaysRequired(member, parent)
    ? "required in one form"
    : "required";
}

export function documentDefinition(definition: Definition, environment: Environment): string {
  const { name, kind, location } = definition;
  const source = environment.sourceOf(definition);
  const { path } = URI.parse(location.uri);
  // The folders of a cache mean nothing to the user.
  const file = source.kind === "workspace" || source.kind === "path" ? path : path.replace(/.*\//, "");
  return paragraphs(
    `${inlineCode(name)} · ${kind.replace("-", " ")}`,
    escapeMarkdown(descriptionOf(definition) ?? ""),
    documentRequired(parameterOf(definition, environment).shape),
    listing("Applies to", appliesTo(definition)),
    `From ${escapeMarkdown(source.label)}: ${link(file, location.uri)}`,
  );
}

export function documentRequired(properties: Shape): string | undefined {
  const lines = requiredIn(properties).map((member) =>
    [`${inlineCode(member.name)}: ${inlineCode(typeText(member.shape))}`, escapeMarkdown(usageOf(member))]
      .filter(Boolean)
      .join(" — "),
  );
  return lines.length > 0 ? paragraphs("Required properties:", bullets(lines)) : undefined;
}

export function requiredIn(shape: Shape): Member[] {
  return dataMembersOf(shape).filter((member) => isAlwaysRequired(member, shape) && !isIgnored(member));
}

/** The type and what matters most beside it, as plain text. */
export function summaryOf(member: Member, parent?: Shape): string {
  const type = typeText(member.shape);
  const fallbacks = hasIdleDefault(member) ? [] : defaultsOf(member.shape);
  if (fallbacks.length > 0) return `${type} = ${fallbacks.join(" or ")}`;
  return mustBeGiven(member) && !isConditional(member) ? `${type} (${needOf(member, parent)})` : type;
}

export function descriptionOf({ form }: Definition): string | undefined {
  if (form.language === "yaml") return stringAt(form.node.value, "metadata", "annotations", descriptionKey);
  const value = fieldAt(metadataFields(form.syntax), "description")?.value;
  return value?.kind === "string" ? value.value : undefined;
}

/** Whether its author hides it from users with `+ignore`. */
export function isIgnored({ declarations }: Pick<Member, "declarations">): boolean {
  return declarations.some(({ doc }) => doc.some((line) => /^\+ignore\b/.test(line)));
}

/** Whether it is required whichever alternative of its parent is meant. */
export function isAlwaysRequired(member: Member, parent: Shape): boolean {
  const structs = parent.filter((variant) => variant.kind === "struct");
  return (
    isRequired(member) && !isConditional(member) && structs.every(({ fields }) => fields?.has(member.name))
  );
}

/** A schema's description is longer than a comment, and has a layout to keep. */
function descriptionIn(member: Member): string {
  const first = member.declarations.find(({ doc }) => doc.some(Boolean));
  return first && !first.syntax ? prose(first.doc.join("\n")) : escapeMarkdown(usageOf(member));
}

/** The text from `+usage=` on, or else the whole comment; without other tags. */
export function usageOf({ declarations }: Member): string {
  const usageTag = /^\+usage[=:]/;
  const texts = declarations.map(({ doc }) =>
    doc
      .slice(
        Math.max(
          0,
          doc.findIndex((line) => usageTag.test(line)),
        ),
      )
      .filter((line) => usageTag.test(line) || !/^\+[a-zA-Z]/.test(line))
      .map((line) => line.replace(usageTag, ""))
      .join(" "),
  );
  return texts.find(Boolean) ?? "";
}

function heading(name: string, shape: Shape, note: string): string {
  return `${inlineCode(`${name}: ${typeText(shape)}`)} · ${note}`;
}

/** Conditions and alternatives may each have their own. */
function defaultsOf(shape: Shape): string[] {
  return [...new Set(shape.flatMap((variant) => variant.default ?? []))];
}

function defaultFact(member: Member): string | undefined {
  const fact = listing("Default", defaultsOf(member.shape), " or ");
  return fact && hasIdleDefault(member) ? `${fact}, which is not applied, since the field is optional` : fact;
}

function facts(shape: Shape): (string | undefined)[] {
  const choices = choicesOf(shape);
  const element = elementOf(shape);
  const fields = [...shape, ...element].flatMap(dataNamesOf);
  return [
    listing(choices.length > 1 ? "One of" : "Value", choices),
    listing("Each one of", choicesOf(element)),
    listing("Constraints", constraintTexts(shape), " or "),
    listing("Constraints on each", constraintTexts(element), " or "),
    listing("Fields", fields),
  ];
}

/** Working out the members themselves would take most of a completion's time. */
function dataNamesOf({ fields }: Variant): string[] {
  return [...(fields ?? [])].flatMap(([name, declarations]) =>
    declarations.some(({ hidden }) => hidden) || isIgnored({ declarations }) ? [] : name,
  );
}

function choicesOf(shape: Shape): string[] {
  return isEnum(shape) ? literalsOf(shape).map((literal) => JSON.stringify(literal)) : [];
}
