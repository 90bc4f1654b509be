/** Whom the edit of a definition breaks, changes or restarts. */
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { impactVerdicts } from "../../protocol";
import { parameterOf } from "../../vela/analysis/unit";
import { storeDefinition, type Stored } from "../../vela/definition/stored";
import { type Definition, statusBlocks, type VelaFile } from "../../vela/model";
import type { Core } from "../core";
import { type ParameterChange, parameterChanges } from "./parameters";
import { type Rendering, renderUser, withCatalog } from "./rendering";
import { type Candidate, catalogWith, usersAmong, type Versions } from "./users";
import { type Effect, judge } from "./verdict";

export interface Impact {
  readonly parameters: readonly ParameterChange[];
  /** One for each user, the gravest first. */
  readonly effects: readonly Effect[];
  /** Sentences about what the comparison leaves out. */
  readonly notes: readonly string[];
}

export interface Comparison {
  /** Absent if `against` does not have the definition. */
  readonly before: Definition | undefined;
  readonly after: Definition;
  /** The file no longer has it, and `after` only tells where to report. */
  readonly isRemoved?: boolean;
  /** Where `before` is from, such as `HEAD`. */
  readonly against: string;
  readonly candidates: readonly Candidate[];
  readonly notes?: readonly string[];
}

export async function impactOf(
  core: Core,
  { before, after, isRemoved, against, candidates, notes = [] }: Comparison,
  report: (done: number, total: number, name: string) => void = () => {},
): Promise<Outcome<Impact>> {
  const { evaluator, environment } = core;
  const refusal = (severity: Problem["severity"], message: string): Outcome<Impact> => ({
    problems: [problem(severity, "nothing-to-compare", after.location, message)],
  });
  const { value: now, problems } = await storeDefinition(evaluator, after);
  if (now === undefined || hasErrors(problems)) return { problems };
  if (before === undefined)
    return refusal("warning", `There is no ${after.kind} definition ${after.name} in ${against}.`);
  const earlier = await storeDefinition(evaluator, before);
  const fault = earlier.problems.find(({ severity }) => severity === "error");
  if (earlier.value === undefined || fault)
    return refusal("error", `The version in ${against} has an error: ${fault?.message}`);

  // To its users, a removal is a change to a name that no one knows.
  const versions = { before, after: isRemoved ? { ...after, name: "" } : after };
  const stored = { before: earlier.value, after: now };
  const users = usersAmong(candidates, versions);
  const effects: Effect[] = [];
  for (const user of users) {
    report(effects.length, users.length, user.application.name);
    const render = (side: keyof Versions): Promise<Rendering> => {
      const catalog = catalogWith(user.catalog, versions, side);
      return renderUser({ ...core, environment: withCatalog(environment, catalog) }, user, stored[side]);
    };
    effects.push(judge(user, await render("before"), await render("after")));
  }
  return {
    value: {
      parameters: parameterChanges(
        parameterOf(before, environment).shape,
        parameterOf(after, environment).shape,
      ),
      effects: effects.sort((a, b) => impactVerdicts.indexOf(a.verdict) - impactVerdicts.indexOf(b.verdict)),
      notes: [
        ...(isRemoved ? ["It is no longer in the file."] : []),
        ...(before.name === after.name ? [] : [`It was named ${before.name}.`]),
        ...notes,
        ...statusNotes(stored.before, stored.after),
      ],
    },
    problems: [],
  };
}

/** The version of `definition` in another text. Where each text has one of its kind, the name may differ. */
export function counterpartIn(
  other: VelaFile,
  own: VelaFile,
  definition: Definition,
): Definition | undefined {
  const ofKind = ({ definitions }: VelaFile): Definition[] =>
    definitions.filter(({ kind }) => kind === definition.kind);
  const namesakes = ofKind(other).filter(({ name }) => name === definition.name);
  const isAlone = ofKind(other).length === 1 && ofKind(own).length === 1;
  return (
    namesakes.find(({ revision }) => revision === definition.revision) ??
    namesakes[0] ??
    (isAlone ? ofKind(other)[0] : undefined)
  );
}

function statusNotes(before: Stored, after: Stored): string[] {
  const words = ({ status }: Stored, block: (typeof statusBlocks)[number]): string =>
    status[block]?.text.replace(/\s+/g, "") ?? "";
  return statusBlocks
    .filter((block) => words(before, block) !== words(after, block))
    .map((block) => `The status block ${block} differs too. It changes no object, and is not compared.`);
}
