import { nearestTo } from "../../../base/spelling";
import { typeText } from "../../../cue/shapes/describe";
import { isEnum, literalsOf, type Shape, type Variant } from "../../../cue/shapes/shape";
import type { Binary, Expr, Selector } from "../../../cue/syntax/ast";
import { labelName, walk } from "../../../cue/syntax/tree";
import { ancestorsOf } from "../../../vela/analysis/guards";
import { pathOf } from "../../../vela/analysis/objects";
import { isReference } from "../../../vela/analysis/references";
import { slotOf } from "../../../vela/analysis/slots";
import type { Unit } from "../../../vela/analysis/unit";
import { cueExample } from "../example";
import { type CodeFix, type Finding, replacing, type Rule } from "../rule";
import { type Write, writesOf } from "./writes";

export const mistypedKubernetesField: Rule = {
  code: "mistyped-kubernetes-field",
  severity: "warning",
  summary: "A Kubernetes field is given, or compared with, a value that it cannot hold.",
  details: `CUE renders any value, and the fault shows only when the API server refuses the object. This rule \
compares the type of a literal, a parameter or any other expression with the field's, and a spelled-out string \
with the values that the field allows. A value passes if any of its alternatives fits.

It is an error where an output has the wrong type whatever the properties are. Under a condition, in a patch \
and in status code it is a warning.`,
  example: cueExample(
    "trait",
    `
patch: spec: replicas: parameter.replicas
parameter: replicas: *"1" | string`,
    'appliesToWorkloads: ["deployments.apps"]',
  ),

  check(unit) {
    const findings = writesOf(unit).flatMap((write) => written(unit, write));
    if (unit.place === undefined) return findings;
    walk(unit.syntax, (node) => {
      if (node.kind === "binary") findings.push(...compared(unit, node));
      if (node.kind === "selector") findings.push(...selected(unit, node));
    });
    return findings;
  },
};

const comparisons = new Set(["==", "!=", "<", "<=", ">", ">="]);

function written(unit: Unit, write: Write): Finding[] {
  const { field, value, expected, through } = write;
  if (expected === undefined) return [];
  const name = nameOf(unit, write);
  if (!fits(unit, value, expected)) {
    const reference = through ? `, which reaches it through ${unit.textOf(through)},` : "";
    return [
      {
        // A struct or list may be long, and have faults of its own.
        span: field && (value.kind === "struct" || value.kind === "list") ? field.label : value,
        message: `Kubernetes expects ${typeText(expected)} for ${name}, but ${subjectOf(unit, value)}${reference} is ${typeText(unit.shapes.of(value))}.`,
        severity: isAlwaysSent(unit, write) ? "error" : undefined,
        fixes: through ? [] : conversions(unit, value, expected),
      },
    ];
  }
  return name === "apiVersion" || name === "kind" ? [] : outsideEnum(unit, value, expected, name);
}

function compared(unit: Unit, { operator, left, right }: Binary): Finding[] {
  if (!comparisons.has(operator)) return [];
  const [read, value] = apiField(unit, left) ? [left, right] : [right, left];
  const name = apiField(unit, read);
  if (name === undefined || name === "apiVersion" || name === "kind") return [];
  const shape = unit.shapes.of(read);
  // CUE compares an int with any number.
  const comparable = shape.map((variant): Variant => (variant.kind === "int" ? { kind: "number" } : variant));
  if (fits(unit, value, comparable))
    return value.kind === "string" ? outsideEnum(unit, value, shape, name) : [];
  const message = `In Kubernetes ${name} is ${typeText(shape)}, but it is compared with ${typeText(unit.shapes.of(value))}.`;
  return [{ span: value, message, fixes: value.kind === "string" ? conversions(unit, value, shape) : [] }];
}

function selected(unit: Unit, { target, member }: Selector): Finding[] {
  const name = apiField(unit, target);
  if (name === undefined || !labelName(member)) return [];
  const shape = unit.shapes.of(target);
  if (shape.some(({ kind, open }) => kind === "struct" || kind === "any" || open)) return [];
  const message = `In Kubernetes ${name} is ${typeText(shape)}, which has no field ${labelName(member)}.`;
  return [{ span: member, message }];
}

/** The name of the Kubernetes field that an expression reads. */
function apiField({ shapes }: Unit, expression: Expr): string | undefined {
  const member = shapes.referredTo(expression);
  return member?.declarations.every(({ api }) => api) && member.declarations.length > 0
    ? member.name
    : undefined;
}

/** `null` is always taken, for leaving the field out. */
function fits({ shapes }: Unit, value: Expr, expected: Shape): boolean {
  const given = shapes.of(value).filter(({ kind }) => kind !== "null");
  // Braces around nothing but a condition look like an empty struct, and may hold anything.
  const isEmptyLiteral = value.kind === "struct" && value.decls.length === 0;
  const isVague = ({ kind, fields, patterns }: Variant): boolean =>
    kind === "struct" && !fields?.size && !patterns?.length && !isEmptyLiteral;
  return (
    given.length === 0 ||
    given.some((each) => isVague(each) || expected.some((wanted) => takes(wanted, each)))
  );
}

function takes({ kind: wanted }: Variant, { kind, literal }: Variant): boolean {
  if (wanted === "any" || kind === "any" || wanted === kind) return true;
  if (wanted === "string") return kind === "bytes";
  if (wanted === "number") return kind === "int" || kind === "float";
  // `2.0` reaches the API server as `2`.
  const mayBeWhole = literal === undefined || Number.isInteger(literal);
  return wanted === "int" && (kind === "number" || kind === "float") && mayBeWhole;
}

/** One wrong alternative among right ones may be kept out by a condition, so it counts only as a near miss. */
function outsideEnum(unit: Unit, value: Expr, expected: Shape, name: string): Finding[] {
  if (!isEnum(expected)) return [];
  const allowed = literalsOf(expected).map(String);
  const given = unit.shapes.of(value);
  const literals = literalsOf(given).filter((literal) => typeof literal === "string");
  const wrong = literals.filter((literal) => literal !== "" && !allowed.includes(literal));
  const isHopeless = isEnum(given) && wrong.length === literals.length && !expected.some(({ open }) => open);
  const culprit = wrong.find((literal) => nearestTo(literal, allowed)) ?? (isHopeless ? wrong[0] : undefined);
  if (culprit === undefined) return [];
  const meant = nearestTo(culprit, allowed);
  const advice = meant
    ? `Did you mean "${meant}"?`
    : `It is one of ${allowed.map((each) => `"${each}"`).join(", ")}.`;
  return [
    {
      span: value,
      message: `In Kubernetes ${name} cannot be ${JSON.stringify(culprit)}. ${advice}`,
      fixes: meant && value.kind === "string" ? [replacing(value, `"${meant}"`)] : [],
    },
  ];
}

function conversions(unit: Unit, value: Expr, expected: Shape): CodeFix[] {
  const wants = (wanted: Variant["kind"]): boolean => expected.some(({ kind }) => kind === wanted);
  if (value.kind === "string") {
    const isBare =
      (wants("int") && /^(0|-?[1-9]\d*)$/.test(value.value)) ||
      (wants("bool") && /^(true|false)$/.test(value.value));
    return isBare ? [replacing(value, value.value)] : [];
  }
  const isPrintable = unit.shapes
    .of(value)
    .every(({ kind }) => ["int", "float", "number", "bool"].includes(kind));
  if (!isPrintable || !wants("string") || isEnum(expected)) return [];
  if (isReference(value)) return [replacing(value, `"\\(${unit.textOf(value)})"`)];
  return "text" in value ? [replacing(value, `"${value.text}"`)] : [];
}

function nameOf(unit: Unit, { field, value }: Write): string {
  if (field) return labelName(field.label) ?? "this entry";
  const { holder: list } = slotOf(value, unit.shapes.scopes);
  const holder = list && slotOf(list, unit.shapes.scopes).holder;
  return `an element of ${(holder?.kind === "field" && labelName(holder.label)) || "this list"}`;
}

function subjectOf(unit: Unit, value: Expr): string {
  return isReference(value) ? unit.textOf(value) : "this";
}

/** Whether the value is in an output whatever the properties are, and that output's kind is certain. */
function isAlwaysSent(unit: Unit, { value, container, through }: Write): boolean {
  const ancestors = ancestorsOf(unit, value);
  const block = ancestors.findLast((node) => node.kind === "field");
  const isOutput = block !== undefined && ["output", "outputs"].includes(pathOf(unit, block)?.[0] ?? "");
  const isPlain = ancestors.every((node) =>
    node.kind === "field"
      ? node.marker !== "?" && node.label.kind !== "list"
      : ["file", "struct", "list"].includes(node.kind),
  );
  const mayBeNull = unit.shapes.of(value).some(({ kind }) => kind === "null");
  // In a step, `output` is a name like any other.
  const isSent = unit.role === "template" && unit.place !== "workflow-step";
  return isSent && isOutput && isPlain && !mayBeNull && !through && !container.some(({ open }) => open);
}
