/** Traces one template: the engine says what the values are, and the syntax tree how they came about. */
import { type Json, parseJson, valueAt } from "../../../base/json";
import type { Code } from "../../../cue/engine/code";
import type { Cue } from "../../../cue/engine/engine";
import type { Evaluator } from "../../../cue/engine/evaluator";
import { joinFields } from "../../context";
import { evaluateTemplate, type Evaluation, lookup } from "../../render/template";
import { withPlaceholders } from "../../render/unknowns";
import { Computer } from "./computer";
import { TooComplex, Tracer } from "./tracer";
import { noTrail, type Trail } from "./trail";
import { data, entriesOf, factsOf, plainly, select, trailOf } from "./values";
import { type Key, Vertex } from "./vertex";

/** A value with the trail of each of its parts. */
export interface Traced {
  readonly value: Json;
  readonly trail: Trail;
  /** It is a default, which a patch may override. */
  readonly weak?: boolean;
  readonly replaces?: boolean;
  readonly parts: ReadonlyMap<Key, Traced>;
  /** What `[...T]` adds to each element of the list that it patches. */
  readonly rest?: Traced;
}

const blocks = ["output", "outputs", "patch", "patchOutputs"] as const;

export type TracedTemplate = Partial<Record<(typeof blocks)[number], Traced>>;

/** A round answers the calls whose arguments are known, so this is how deep calls may nest. */
const mostRounds = 8;

export async function traceTemplate(
  evaluator: Evaluator,
  code: Code,
  evaluation: Evaluation,
): Promise<TracedTemplate> {
  const actual = await evaluator.run(actualValue, evaluation);
  const answers = new Map<string, Json | undefined>();
  for (let round = 1; ; round++) {
    const computer = new Computer(code, answers);
    const traced = traceOnce(code, evaluation, actual, computer);
    const questions = [...computer.questions];
    if (questions.length === 0 || round === mostRounds) return traced;
    const results = await evaluator.run(answer, questions);
    questions.forEach((question, index) => answers.set(question, results[index]));
  }
}

async function actualValue(cue: Cue, { input, context, role }: Evaluation): Promise<Json> {
  const { value } = await evaluateTemplate(cue, input, context, role);
  return (await withPlaceholders(cue, value)).json;
}

async function answer(cue: Cue, questions: readonly string[]): Promise<(Json | undefined)[]> {
  const results = [];
  for (const text of questions) {
    const file = await cue("compile", { name: "question", text });
    const value = file.value && (await lookup(cue, file.value, ["answer"]));
    const json = value && (await cue("marshal", { value })).json;
    results.push(json ? parseJson(json) : undefined);
  }
  return results;
}

function traceOnce(
  code: Code,
  { input, context }: Evaluation,
  actual: Json,
  computer: Computer,
): TracedTemplate {
  const root = new Vertex(actual);
  const inputs = [
    ["parameter", "property", input.properties ?? {}],
    ["context", "context", parseJson(joinFields(Object.entries(context)))],
  ] as const;
  for (const [name, kind, value] of inputs) {
    const vertex = root.declare(name, new Vertex(valueAt(actual, name), { name, path: [] }));
    vertex.conjuncts.push(data(value, plainly, { kind, path: [] }));
  }
  new Tracer(computer).file(code.syntax, root);

  const collectAll = (from: Vertex): TracedTemplate =>
    Object.fromEntries(
      blocks.flatMap((name) => {
        const value = valueAt(actual, name);
        return value === undefined ? [] : [[name, collect(from.get(name), value, noTrail)]];
      }),
    );
  try {
    return collectAll(root);
  } catch (error) {
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    // No answer would make it shorter.
    computer.questions.clear();
    return collectAll(new Vertex());
  }
}

/** What cannot be traced gets the place of what is around it, and no origin that might be wrong. */
function collect(vertex: Vertex | undefined, value: Json, around: Trail): Traced {
  const own = vertex ? trailOf(vertex) : noTrail;
  const trail = own.place ? own : { ...own, place: around.place };
  const rest = Array.isArray(value) ? vertex?.rest() : undefined;
  const restValue = rest?.json(true);
  return {
    value,
    trail,
    weak: vertex && factsOf(vertex).every(({ weak }) => weak),
    replaces: vertex?.replaces,
    parts: new Map(
      entriesOf(value).map(([key, part]) => [key, collect(vertex && select(vertex, key), part, trail)]),
    ),
    rest: restValue === undefined ? undefined : collect(rest, restValue, trail),
  };
}
