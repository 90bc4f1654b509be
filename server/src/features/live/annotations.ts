/** What the preview's evaluation says about the source: values of expressions, and branches not taken. */
import type { Span } from "../../base/span";
import type { Element } from "../../cue/engine/engine";
import type { Scopes } from "../../cue/scopes";
import type { Expr, Node } from "../../cue/syntax/ast";
import { children } from "../../cue/syntax/tree";
import { withStored } from "../../vela/definition/stored";
import type { Definition } from "../../vela/model";
import { probeStatus, probeTemplate } from "../../vela/probe";
import type { Expression, Observations } from "../../vela/probe/readings";
import { contextIn } from "../../vela/status/states";
import type { ChosenCase } from "../cases/chosen";
import { sceneOf } from "../cases/scene";
import type { Core } from "../core";
import { shortened } from "./shorten";

export interface Annotations {
  readonly hints: readonly Hint[];
  /** The outermost bodies that are not evaluated. */
  readonly skipped: readonly Span[];
}

export interface Hint {
  /** Of the expression. */
  readonly span: Span;
  readonly label: string;
  /** Plain text. */
  readonly tooltip: string;
}

const longestLabel = 40;
const longestTooltip = 1000;
const mostValues = 3;

/** There are none while the definition gives no preview. */
export async function annotate(
  core: Core,
  definition: Definition,
  chosen?: ChosenCase,
): Promise<Annotations | undefined> {
  const { evaluator } = core;
  const { value } = await withStored(evaluator, definition, async (stored) => {
    const { value: scene } = await sceneOf(core, stored, chosen);
    if (scene?.rendered.evaluation === undefined) return { problems: [] };
    const template = await probeTemplate(evaluator, stored, scene.rendered.evaluation, isTelling);
    const { subject, own } = scene;
    const given = {
      context: own?.context ?? contextIn("ready", subject, core.environment.kinds),
      properties: subject.properties,
    };
    const status = await probeStatus(evaluator, stored, given, isTelling);
    const parts = [
      ...(template ? [annotationsOf(template, "In the preview")] : []),
      ...status.map((block) => annotationsOf(block, own ? "In this case" : "When ready")),
    ];
    const hints = parts.flatMap((part) => part.hints).sort((a, b) => a.span.end - b.span.end);
    const skipped = parts.flatMap((part) => part.skipped).sort((a, b) => a.start - b.start);
    return { value: { hints, skipped }, problems: [] };
  });
  return value;
}

/** It is computed from something else, and is neither a type nor a struct whose fields have their own hints. */
function isTelling(value: Expr, scopes: Scopes): boolean {
  const refers = (node: Node): boolean => {
    if (node.kind === "selector" || node.kind === "index" || node.kind === "call") return true;
    if (node.kind !== "identifier") return children(node).some(refers);
    return scopes.resolve(node) !== undefined || node.name === "context" || node.name === "parameter";
  };
  return !isStructural(value) && refers(value) && !mayBeOverruled(value, scopes);
}

/** A default yields to another declaration of its field, which the expression's own value does not show. */
function mayBeOverruled(value: Expr, scopes: Scopes): boolean {
  const field = scopes.parentOf(value);
  const isChoice = value.kind === "binary" && value.operator === "|";
  return isChoice && field?.kind === "field" && scopes.declarationsOf(field).length > 1;
}

function isStructural(value: Expr): boolean {
  switch (value.kind) {
    case "struct":
    case "list":
    case "alias":
      return true;
    case "identifier":
      return /^_?#/.test(value.name);
    case "selector":
      return isStructural(value.member);
    case "parenthesised":
      return isStructural(value.value);
    case "binary":
      return value.operator === "&" && (isStructural(value.left) || isStructural(value.right));
    default:
      return false;
  }
}

function annotationsOf({ expressions, branches }: Observations, setting: string): Annotations {
  const bodies = branches.filter(({ outcome }) => outcome === "skipped").map(({ body }) => body.span);
  return {
    hints: expressions.flatMap((expression) => hintFor(expression, setting) ?? []),
    skipped: bodies.filter((body) => !bodies.some(({ start, end }) => start < body.start && body.end <= end)),
  };
}

function hintFor({ location, values, inLoop }: Expression, setting: string): Hint | undefined {
  if (!values.every(isShown)) return undefined;
  const all = values.map(({ json = "" }) => json);
  const texts = inLoop ? all : [...new Set(all)];
  const first = new Set(texts).size === 1 ? texts.slice(0, 1) : texts.slice(0, mostValues);
  const more = first.length > 1 && texts.length > first.length ? ["…"] : [];
  const label = [...first.map((text) => shortened(text, longestLabel / first.length + 2)), ...more].join(
    ", ",
  );
  return {
    span: location.span,
    label: `→ ${label}`,
    tooltip: `${setting}: ${shortened(texts.join(", "), longestTooltip)}`,
  };
}

/** Structs are better read in the preview, and the JSON of bytes is not what anyone wrote. */
function isShown({ kind, json }: Element): boolean {
  return json !== undefined && kind !== "struct" && kind !== "bytes" && !json.startsWith("[{");
}
