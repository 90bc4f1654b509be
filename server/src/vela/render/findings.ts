/** Says why a template failed, in plain words and at the cause. */
import type { ProblemCode } from "../../base/codes";
import { formatPath, type JsonObject, type JsonPath, startsWith, valueAt } from "../../base/json";
import type { Problem } from "../../base/problem";
import type { Location } from "../../base/span";
import type { Symptom } from "../../base/symptom";
import type { Code } from "../../cue/engine/code";
import type { CueError } from "../../cue/engine/engine";
import { type Fault, faultsOf, locationsOf, readPath } from "../../cue/engine/faults";
import {
  absentKeyIn,
  breachIn,
  incompleteValueIn,
  isUnsetRequired,
  notAllowed,
  unusedImportIn,
} from "../../cue/engine/messages";
import { symptomOf } from "../../cue/engine/symptom";
import { describeFault } from "../../cue/engine/wording";
import { fieldsNamed } from "../../cue/syntax/tree";
import { describeValue } from "../structure";
import { absenceIn, describeAbsence, isPick, keysAtHand, propertiesBehind } from "./absent";
import { expectation } from "./expectation";
import { failedOperation } from "./json-patch";
import { ofPickedAlternatives } from "./tagged-unions";
import { type Failure, templateFile } from "./template";
import { demandOf, withoutUnmatched } from "./validators";

export interface Finding {
  /** What would have to change: the properties, the template, or the workload that a trait is put on. */
  readonly cause: "properties" | "template" | "workload";
  readonly code: ProblemCode;
  readonly message: string;
  readonly symptom?: Symptom;
  /** The template's field that fails, such as `patch.spec.replicas`, if the finding is about that. */
  readonly field?: JsonPath;
  readonly property?: JsonPath;
  /** The name of the optional property that the template cannot do without. */
  readonly unset?: string;
  readonly absentKey?: Problem["absentKey"];
  /** Those that it would have found. */
  readonly keys?: readonly string[];
  /** The properties in which the definition's user can mend a fault of the template, the likeliest first. */
  readonly suspects?: readonly JsonPath[];
  /** The key of a given result that its call cannot have. */
  readonly returns?: string;
  /** Its places in the template, the most telling first. */
  readonly places: readonly Location[];
  /** Who else has a hand in it. They take the place of `places` as related locations. */
  readonly parties?: readonly Party[];
}

/** A property of the component or of one of its traits, or a place in the definition of one. */
export interface Party {
  readonly stage: number;
  readonly property?: JsonPath;
  readonly place?: Location;
  readonly message: string;
}

/** Stage 0 is the component, and stage N its Nth trait. */
export interface StageFinding extends Finding {
  readonly stage: number;
  readonly severity: "error" | "warning" | "info";
}

export function explain(failure: Failure, code: Code, properties: JsonObject | undefined): Finding[] {
  switch (failure.type) {
    case "conflict": {
      const errors = ofPickedAlternatives(withoutUnmatched(failure.errors, code), code, properties);
      return explainConflicts(faultsOf(errors, templateFile), code, properties);
    }
    case "incomplete":
      return explainHoles(failure, code, properties);
    case "errs": {
      const message = failure.messages.filter(Boolean).join("; ") || "errs holds an empty message";
      return [
        { cause: "properties", code: "refused-by-definition", message, places: blockPlaces(code, "errs") },
      ];
    }
    case "call": {
      const { message, position, returns } = failure;
      const places = position?.file === templateFile ? [code.locate(position.offset)] : [];
      return [{ cause: "template", code: "call-failed", message, places, returns }];
    }
    case "patch": {
      const target = failure.key === undefined ? "the workload" : `the output ${JSON.stringify(failure.key)}`;
      const places = blockPlaces(code, failure.key === undefined ? "patch" : "patchOutputs");
      return faultsOf(failure.errors, templateFile).map((fault) => {
        const operation = failedOperation(fault.errors[0]?.message ?? "", properties);
        if (operation) return { cause: "workload", code: "patch-conflict", ...operation, places };
        const message = `The patch does not fit ${target}: ${describeFault(fault)}`;
        return { cause: "workload", code: "patch-conflict", message, places };
      });
    }
    case "no-workload": {
      const message = "A Terraform component cannot be patched.";
      return [{ cause: "workload", code: "patch-conflict", message, places: blockPlaces(code, "patch") }];
    }
    case "no-output":
      return [
        { cause: "template", code: "missing-output", message: "The template has no output.", places: [] },
      ];
  }
}

function blockPlaces(code: Code, name: string): Location[] {
  return fieldsNamed(code.syntax.decls, name).map((field) => code.source.locate(field.label));
}

function explainConflicts(
  faults: readonly Fault[],
  code: Code,
  properties: JsonObject | undefined,
): Finding[] {
  const refused = faults.filter(
    ({ path, offsets }) => path[0] === "parameter" && offsets.some((offset) => !code.contains(offset)),
  );
  // A refused property spoils all that reads it, which is no news.
  if (refused.length === 0) return faults.map((fault) => templateFinding(fault, code, properties));
  return refused.map((fault) => {
    const property = fault.path.slice(1);
    const message = describeRefusal(fault, code, properties ?? {});
    return {
      cause: "properties",
      code: "invalid-property",
      message,
      property,
      places: declarationsOf(fault, code),
    };
  });
}

/** One place a line: CUE names each alternative of an enum. */
function declarationsOf(fault: Fault, code: Code): Location[] {
  const { source } = code;
  const byLine = new Map<number, Location>();
  for (const place of locationsOf(fault, code)) {
    const line = source.text.lastIndexOf("\n", source.fromFile(place.span.start));
    if (!byLine.has(line)) byLine.set(line, place);
  }
  return [...byLine.values()];
}

function describeRefusal(fault: Fault, code: Code, properties: JsonObject): string {
  const property = fault.path.slice(1);
  const subject = nameOf(property);
  if (fault.errors.every((error) => error.message === notAllowed)) {
    const names = [...new Set(fault.errors.map((error) => error.path.at(-1)))];
    if (names.length === 1) return `${subject} is not allowed here.`;
    return `${subject} must fit one of the definition's alternatives, and none takes all of ${names.join(", ")}.`;
  }
  const demand = describeDemand(fault, code, properties);
  if (demand !== undefined) return demand;
  const found = valueAt(properties, ...property);
  const expected = found === undefined ? undefined : expectation(fault.errors, found);
  if (found === undefined || expected === undefined) return describeFault({ ...fault, path: property });
  // A validator has something against the content of a list or a map, not against its being one.
  const isOfContent =
    typeof found === "object" && found !== null && fault.errors.some(({ message }) => breachIn(message));
  return `${subject} must ${expected}${isOfContent ? "" : `, not ${describeValue(found)}`}.`;
}

function nameOf(property: JsonPath): string {
  return property.length > 0 ? formatPath(property) : "properties";
}

function describeDemand(fault: Fault, code: Code, properties: JsonObject = {}): string | undefined {
  const property = fault.path.slice(1);
  const found = valueAt(properties, ...property);
  const demand = demandOf(fault.errors, found, code);
  return demand && `${nameOf(property)} ${found === undefined ? "is not set, and " : ""}must ${demand}.`;
}

function explainHoles(
  { errors, missing }: Extract<Failure, { type: "incomplete" }>,
  code: Code,
  properties: JsonObject | undefined,
): Finding[] {
  const holes = faultsOf(withoutUnmatched(errors, code), templateFile);
  const unset = withoutUnmatched(missing, code).flatMap((error) => faultsOf([error], templateFile));
  // A failed matchN stands for the fields that its schemas miss.
  const lacksFields = ({ path, errors: [error] }: Fault): boolean =>
    breachIn(error?.message ?? "")?.bound === "matchN" &&
    missing.some((each) => lacksValue(each) && startsWith(readPath(each.path), path));
  // A parameter can be computed from others, and is then no more missing than they are.
  const required = unset.filter(
    (fault) => !isAbsentField(fault) && (fault.errors.some(lacksValue) || lacksFields(fault)),
  );
  const others = required.length > 0 ? holes.filter(isAbsentField) : holes;
  return [
    ...required.map((fault) => missingProperty(fault, code, properties)),
    ...others.map((fault) => templateFinding(fault, code, properties)),
  ];
}

function lacksValue({ message }: CueError): boolean {
  return incompleteValueIn(message) !== undefined || isUnsetRequired(message);
}

function isAbsentField(fault: Fault): boolean {
  return fault.errors.some(({ message }) => absentKeyIn(message) !== undefined);
}

function missingProperty(fault: Fault, code: Code, properties: JsonObject | undefined): Finding {
  return {
    cause: "properties",
    code: "missing-property",
    message: describeDemand(fault, code, properties) ?? describeLack(fault, properties),
    property: fault.path.slice(1),
    places: declarationsOf(fault, code),
  };
}

function describeLack({ path, errors }: Fault, properties: JsonObject | undefined): string {
  const property = path.slice(1);
  if (property.length === 0)
    return "The properties do not decide between the definition's alternatives; a required one is missing.";
  const wanted = incompleteValueIn(errors[0]?.message ?? "");
  if (wanted?.includes(" | ") && valueAt(properties, ...property) !== undefined) {
    const fact = `${formatPath(property)} fits several of the definition's alternatives, and nothing decides between them`;
    return wanted.length < 160 ? `${fact}: ${wanted}.` : `${fact}.`;
  }
  const type = wanted !== undefined && wanted.length < 60 ? ` (${withType(wanted)})` : "";
  return `The required property ${formatPath(property)}${type} is missing.`;
}

/** CUE leaves out a type that a bound implies. */
function withType(constraint: string): string {
  if (/\b(string|int|float|number)\b|\|/.test(constraint.replace(/"(?:[^"\\]|\\.)*"/g, "")))
    return constraint;
  if (/^([<>=!~]+"|strings\.)/.test(constraint)) return `string & ${constraint}`;
  return /^[<>=!]+-?\d/.test(constraint) ? `number & ${constraint}` : constraint;
}

/** Nobody need have written that import, since KubeVela adds it when it rewrites `a + b` on lists. */
function whyUnused({ errors }: Fault, { text }: Code): string {
  return unusedImportIn(errors[0]?.message ?? "") === "list" && /\blist\.(Concat|Repeat)\(/.test(text)
    ? ". A field named list hides that package, which + and * on lists need too."
    : "";
}

function templateFinding(fault: Fault, code: Code, properties: JsonObject | undefined): Finding {
  const absence = absenceIn(fault, code);
  if (absence === undefined) {
    const onWorkload = fault.offsets.some((offset) => {
      const node = code.contains(offset) ? code.nodesAt(offset).findLast(isPick) : undefined;
      return node && /^context\.outputs?\b/.test(code.text.slice(node.start, node.end));
    });
    const [root, ...property] = fault.path;
    const demand = root === "parameter" ? describeDemand(fault, code, properties) : undefined;
    const isGiven =
      root === "parameter" && property.length > 0 && valueAt(properties, ...property) !== undefined;
    return {
      cause: onWorkload ? "workload" : "template",
      code: "evaluation-error",
      message: demand ?? describeFault(fault) + whyUnused(fault, code),
      ...(demand === undefined && { symptom: symptomOf(fault), field: fault.path }),
      suspects: demand !== undefined || isGiven ? [property] : undefined,
      absentKey: absentKeyIn(fault.errors[0]?.message ?? "")?.key,
      places: locationsOf(fault, code),
    };
  }
  const { key, symptom, reference, place, optional, lookup } = absence;
  if (optional) {
    const message = `${reference} is optional and not set, but is read without a guard.`;
    const name = reference.replace(/\["([\w-]+)"\]/g, ".$1");
    const unset = /^parameter\.([\w.-]+)$/.exec(name)?.[1] ?? key;
    return { cause: "properties", code: "unguarded-optional", message, unset, places: [place] };
  }
  return {
    cause: /^context\.(outputs?|parameter)\b/.test(reference) ? "workload" : "template",
    code: "evaluation-error",
    message: `${describeAbsence(fault, absence, code, properties)}.`,
    symptom,
    field: symptom === "absent-key" ? fault.path : undefined,
    absentKey: key,
    keys: keysAtHand(lookup, properties),
    suspects: propertiesBehind(lookup, properties),
    places: [place],
  };
}
