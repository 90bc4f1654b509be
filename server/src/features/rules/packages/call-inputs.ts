/** Holds what a call is given against what its action declares. */
import { nearestTo } from "../../../base/spelling";
import { typeText } from "../../../cue/shapes/describe";
import { dataMembersOf, memberOf } from "../../../cue/shapes/members";
import {
  isEnum,
  isRequired,
  literalsOf,
  type Member,
  type Shape,
  type Variant,
} from "../../../cue/shapes/shape";
import type { Field } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import type { Unit } from "../../../vela/analysis/unit";
import { labelsOf } from "../../../vela/packages/declaration";
import { listsField } from "../../shapes";
import { type Finding, relabelling, replacing } from "../rule";
import { type ActionCall, builtInAction, type Given, givenFor, named } from "./action-call";

export function inputFaults(call: ActionCall, unit: Unit): Finding[] {
  const action = builtInAction(call, unit);
  const title = unit.textOf(call.node);
  const isFlat = call.path === "vela/op" || action?.style === "flat";
  const wrapped = isFlat ? named(call.given, "$params") : [];
  if (wrapped.length > 0) return wrapped.map((field) => needlessParams(field, title));
  // Older releases declared other inputs.
  if (call.path.startsWith("vela/") && action === undefined) return [];

  const misplaced = isFlat ? [] : besideParams(call, title);
  if (misplaced.length > 0) return misplaced;
  const wrong = [...wrongFields(call.given, call.declared, [], call, unit)];
  // What is missing is most likely what was misspelt.
  if (wrong.length > 0 || action === undefined || action.handler.startsWith("composite-")) return wrong;
  const inputs = isFlat ? labelsOf(action.inputs ?? "") : ["$params"];
  const members = dataMembersOf(call.declared).filter(({ name }) => inputs.includes(name));
  const missing = members.flatMap((member) => missingPaths(call.given, member));
  return missing.length > 0 ? [{ span: call.node, message: `${title} needs ${missing.join(", ")}.` }] : [];
}

function needlessParams({ label, value }: Field, title: string): Finding {
  const unwrap = {
    title: "Remove $params",
    edits: [{ span: { start: label.start, end: value.start }, text: "" }],
  };
  return {
    span: label,
    message: `${title} has no $params. Write its inputs directly in the call.`,
    fixes: [unwrap],
  };
}

function besideParams({ declared, given, name: action }: ActionCall, title: string): Finding[] {
  const params = memberOf(declared, "$params");
  if (params === undefined) return [];
  const inside = givenFor(given, "$params");
  const hasParams = named(given, "$params").length > 0;
  return given.fields.flatMap((field): Finding[] => {
    const key = labelName(field.label) ?? "";
    if (!hasParams && nearestTo(key, ["$params"]))
      return [
        {
          span: field.label,
          message: `${title} has no ${key}. Did you mean $params?`,
          fixes: [replacing(field.label, "$params")],
        },
      ];
    const input = listsField(params.shape, key) ? memberOf(params.shape, key) : undefined;
    // An open action may hold a helper of the same name, and one handler does look for waitHealthy here.
    const isPassedOn =
      named(inside, key).length > 0 ||
      (hasParams && !givenFor({ ...given, isComplete: true }, "$params").isComplete);
    if (
      !input ||
      memberOf(declared, key) ||
      isPassedOn ||
      (action === "#ApplyComponent" && key === "waitHealthy")
    )
      return [];
    const isIgnored = !isRequired(input) && declared.some(({ open }) => open);
    const move = {
      title: "Move into $params",
      edits: [{ span: { start: field.start, end: field.start }, text: "$params: " }],
    };
    return [
      {
        span: field.label,
        message: `${title} takes ${key} inside $params${isIgnored ? ", and ignores it here" : ""}.`,
        severity: isIgnored ? "warning" : "error",
        fixes: [move],
      },
    ];
  });
}

function* wrongFields(
  given: Given,
  declared: Shape,
  path: readonly string[],
  call: ActionCall,
  unit: Unit,
): Iterable<Finding> {
  const title = unit.textOf(call.node);
  const seen = new Set<string>();
  for (const field of given.fields) {
    const { label } = field;
    const key = labelName(label) ?? "";
    const member = memberOf(declared, key);
    if (label.kind === "identifier" && /^[_#]/.test(key)) continue;
    if (member) {
      const mistyped = typeFault(field, member.shape, unit);
      if (mistyped)
        yield { span: field.value, message: `${[...path, key].join(".")} of ${title} ${mistyped}` };
      else if (!seen.has(key))
        yield* wrongFields(givenFor(given, key), member.shape, [...path, key], call, unit);
      seen.add(key);
    } else if (isClosed(declared) && field.marker !== "?" && (call.isClosed || path.length > 0)) {
      const names = dataMembersOf(declared)
        .map(({ name }) => name)
        .filter((name) => name !== "$returns");
      const meant = nearestTo(key, names);
      const advice = meant ? `Did you mean ${meant}?` : `It takes ${names.join(", ") || "nothing"}.`;
      yield {
        span: label,
        message: `${title} has no input ${[...path, key].join(".")}. ${advice}`,
        severity: call.isClosed ? "error" : "warning",
        fixes: meant ? [relabelling(label, meant)] : [],
      };
    }
  }
}

export function isClosed(shape: Shape): boolean {
  return shape.every(({ kind, open, patterns = [] }) => kind === "struct" && !open && patterns.length === 0);
}

/** The end of a sentence, if no alternative of the value fits any that is wanted. */
function typeFault({ value }: Field, wanted: Shape, unit: Unit): string | undefined {
  // A struct that embeds under a condition can turn out to be anything.
  const isUndecided = value.kind === "struct" && value.decls.some(({ kind }) => kind === "comprehension");
  const found = unit.shapes.of(value);
  if (isUndecided || found.some((variant) => wanted.some((each) => mayFit(variant, each)))) return undefined;
  const literals = (shape: Shape): string =>
    literalsOf(shape)
      .map((each) => JSON.stringify(each))
      .join(" | ");
  if (isEnum(wanted))
    return `must be ${literals(wanted)}, not ${isEnum(found) ? literals(found) : typeText(found)}.`;
  return `must be ${typeText(wanted)}, not ${typeText(found)}.`;
}

function mayFit(found: Variant, wanted: Variant): boolean {
  if (found.literal !== undefined && wanted.literal !== undefined) return found.literal === wanted.literal;
  const kinds = [found.kind, wanted.kind];
  if (kinds.includes("any") || found.kind === wanted.kind) return true;
  // Shapes take every interpolation for a string, also one of bytes.
  if (found.kind === "string" && wanted.kind === "bytes") return found.literal === undefined;
  return kinds.includes("number") && (kinds.includes("int") || kinds.includes("float"));
}

/** An empty struct is a value to CUE, but no object to a handler. */
const objectInputs = ["value", "resource"];

function missingPaths(given: Given, member: Member): string[] {
  const { name, shape } = member;
  const isGiven = named(given, name).length > 0;
  if (!given.isComplete || !(isGiven || isRequired(member))) return [];
  if (shape.every(({ kind }) => kind === "struct")) {
    const members = shape.length === 1 ? dataMembersOf(shape) : [];
    if (!isGiven && members.length === 0) return objectInputs.includes(name) ? [name] : [];
    return members
      .flatMap((inner) => missingPaths(givenFor(given, name), inner))
      .map((path) => `${name}.${path}`);
  }
  const isSettled =
    (shape.length === 1 && isEnum(shape)) || shape.some(({ kind }) => kind === "list" || kind === "any");
  return isGiven || isSettled ? [] : [name];
}
