/** Colours the names that a grammar cannot tell apart. */
import type { Span } from "../base/span";
import { isDeclaration } from "../cue/names";
import type { Field } from "../cue/syntax/ast";
import type { Unit } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import {
  bindingOf,
  chainOf,
  expressionOf,
  fieldOf,
  locate,
  type Occurrence,
  occurrencesIn,
} from "./navigation/occurrences";
import { structsBelow } from "./navigation/structs";
import { codeIn } from "./navigation/units";

export const tokenTypes = ["namespace", "type", "parameter", "variable", "property", "function"] as const;
export const tokenModifiers = ["declaration", "readonly", "defaultLibrary"] as const;

export interface SemanticToken {
  readonly span: Span;
  readonly type: (typeof tokenTypes)[number];
  readonly modifiers: readonly (typeof tokenModifiers)[number][];
}

type Style = [SemanticToken["type"], ...SemanticToken["modifiers"]];

/** In order, each on one line, and none overlapping another. */
export function semanticTokens(file: VelaFile, environment: Environment): SemanticToken[] {
  const tokens = codeIn(file, environment).flatMap(tokensIn);
  let end = 0;
  return tokens
    .sort((a, b) => a.span.start - b.span.start)
    .filter(({ span }) => {
      const fits = span.start >= end && /^[^\r\n]+$/.test(file.source.text.slice(span.start, span.end));
      if (fits) end = span.end;
      return fits;
    });
}

function tokensIn(unit: Unit): SemanticToken[] {
  const parameters = parameterFields(unit);
  return occurrencesIn(unit).flatMap((occurrence) => {
    const style = styleOf(occurrence, parameters);
    if (!style) return [];
    const [type, ...modifiers] = style;
    if (isDeclaration(occurrence)) modifiers.push("declaration");
    return { span: locate(occurrence).span, type, modifiers };
  });
}

/** `parameter` and the fields at any depth of it. */
function parameterFields({ parameter }: Unit): Set<Field | undefined> {
  if (!parameter) return new Set();
  const below = structsBelow([parameter.shape]).flatMap((struct) => [...struct.values()].flat());
  return new Set([...parameter.declarations, ...below].flatMap(({ syntax }) => syntax ?? []));
}

function styleOf(occurrence: Occurrence, parameters: ReadonlySet<Field | undefined>): Style | undefined {
  const { unit, role, node, text } = occurrence;
  const binding = bindingOf(occurrence);
  const kind = binding?.kind ?? role;
  if (kind === "import") return node.kind === "identifier" ? ["namespace"] : undefined;
  if (kind === "loop" || kind === "loopKey" || kind === "loopValue") return ["variable"];
  if (kind === "let" || kind === "alias" || kind === "labelAlias" || kind === "valueAlias")
    return ["variable", "readonly"];
  if (node.kind === "identifier" && /^_?#/.test(text)) return ["type"];

  const expression = expressionOf(occurrence);
  const outer = unit.shapes.scopes.parentOf(expression);
  if (outer?.kind === "call" && outer.target === expression)
    return kind === "reference" ? ["function", "defaultLibrary"] : ["function"];
  if (unit.place === undefined) return undefined;

  const field = fieldOf(occurrence);
  if (binding && !field) return ["variable", "readonly"];
  const isParameter = field?.declarations.some(({ syntax }) => parameters.has(syntax));
  if (isParameter || (kind === "reference" && text === "parameter")) return ["parameter"];
  const { root, names } = chainOf(expression);
  if (role === "label" || root.kind !== "identifier" || root.name !== "context") return undefined;
  if (names.length === 0) return ["variable", "readonly", "defaultLibrary"];
  return names.length === 1 && field ? ["property", "readonly", "defaultLibrary"] : undefined;
}
