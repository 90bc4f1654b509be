import { formatPath, type JsonPath } from "../../base/json";
import type { Constraint, CueError, CuePosition } from "../../cue/engine/engine";
import { unusedImportIn } from "../../cue/engine/messages";
import { packageSources } from "../packages";

/** The file name in the positions of faults. */
export const templateName = "template";

export interface SchemaFault {
  /** The cause alone; `stored` tells the consequence. */
  readonly message: string;
  readonly position?: CuePosition;
  /** Below `parameter`. The index 0 stands for any element, and the key `*` for any key. */
  readonly path?: JsonPath;
  /** Whether the controller still stores a schema. */
  readonly stored: boolean;
  /** CUE's own words. */
  readonly cause?: string;
}

export const notAllowed = "field not allowed";

export function missingPackage(message: string): string | undefined {
  return /^(?:builtin )?package "(.+?)" (?:undefined|imported but not defined)/.exec(message)?.[1];
}

export function missingReference(message: string): string | undefined {
  return /^reference "(.+)" not found/.exec(message)?.[1];
}

export function isListArithmetic(message: string): boolean {
  return message.includes("list-arithmetic");
}

const listArithmetic =
  "CUE no longer adds or multiplies lists. KubeVela rewrites that for rendering, but not for the schema; use list.Concat or list.Repeat.";

/** An error that KubeVela meets before it looks at `parameter`. */
export function templateFault({ message, path, positions }: CueError): SchemaFault {
  const position = positions.find(({ file }) => file === templateName);
  return { message: explainTemplateError(message, path), position, stored: false, cause: message };
}

function explainTemplateError(message: string, path: readonly string[]): string {
  const unused = unusedImportIn(message);
  if (unused !== undefined) return `The import "${unused}" is not used, which CUE refuses.`;
  if (isListArithmetic(message)) return listArithmetic;
  const imported = missingPackage(message);
  if (imported !== undefined) {
    return imported in packageSources("template")
      ? `KubeVela generates every schema with the packages of workflow steps, and "${imported}" is not among them.`
      : `There is no package "${imported}".`;
  }
  const place = path.length > 0 ? `\`${path.join(".")}\`` : "The template";
  return `${place} ${explainError(message)}`;
}

function explainError(message: string): string {
  const incomplete = /non-concrete|incomplete|unresolved disjunction|optional field|undefined field/.test(
    message,
  );
  return `${incomplete ? "cannot be evaluated without properties" : "has an error"}: ${message}.`;
}

export function collapseFault({ error, position }: Constraint): SchemaFault {
  return {
    message: `The schema has no fields, because those of \`parameter\` depend on a value without a default.`,
    position: error?.positions[0] ?? position,
    path: [],
    stored: true,
    cause: error?.message,
  };
}

/** A value that the generator cannot describe. `refusal` is what the generator said, if it was asked. */
export function fieldFault(constraint: Constraint, path: JsonPath, refusal?: string): SchemaFault {
  const cause = constraint.error?.message ?? refusal;
  const message = `\`${formatPath(["parameter", ...path])}\` ${explainField(constraint, cause ?? "")}`;
  return { message, position: constraint.position, path, stored: false, cause };
}

function explainField(
  { error, fields, items, operator, operands = [], recursive }: Constraint,
  cause: string,
): string {
  if (recursive) return "contains itself, and KubeVela's schemas cannot refer to themselves.";
  if (isListArithmetic(cause)) return `cannot be evaluated. ${listArithmetic}`;
  if (cause === notAllowed)
    return "stands beside an embedded definition in a list or map, which the schema generator does not allow. Move it into a definition that embeds the other.";
  if (error !== undefined) {
    if (operator === "|") return "has no alternative that can be evaluated without properties.";
    if (cause.includes("does not satisfy"))
      return `must not be empty, but the schema generator checks it while it is (${cause}).`;
    return fields === undefined
      ? explainError(cause)
      : `has fields that depend on a value without a default (${cause}).`;
  }
  if (items !== undefined)
    return "is a list with fixed elements, which OpenAPI cannot express. Write [...T], perhaps with a default.";
  const unsupported = /^unsupported op (?:for number )?(\S+)/.exec(cause)?.[1];
  if (unsupported === "&") {
    const fact =
      "joins constraints with `&` inside an alternative, which the schema generator cannot express.";
    return operands.some(hasImpliedBound)
      ? `${fact} A type such as uint32 is short for such constraints.`
      : fact;
  }
  if ((unsupported === "." || unsupported === "|") && operator === "|") {
    return "has alternatives that the schema generator cannot follow, since they are given by name.";
  }
  if (unsupported === "!=")
    return "uses `!=`, which the schema generator cannot express for it. For a string that is not empty, use strings.MinRunes(1).";
  if (unsupported !== undefined)
    return `uses \`${unsupported}\` in a way that the schema generator cannot express.`;
  return `is beyond the schema generator: ${cause}.`;
}

/** The bounds of a type such as `uint32` are written nowhere, so they have no position. */
function hasImpliedBound({ operator, operands = [], position }: Constraint): boolean {
  return operator === ">=" || operator === "<=" ? position === undefined : operands.some(hasImpliedBound);
}
