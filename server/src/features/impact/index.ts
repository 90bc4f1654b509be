/** Whom the edit of a definition breaks, changes or restarts. */
import { URI } from "vscode-uri";
import { hasErrors, type Outcome, type Problem, problem } from "../../base/problem";
import { startOf } from "../../base/span";
import { impactVerdicts } from "../../protocol";
import { parameterOf } from "../../vela/analysis/unit";
import { storeDefinition, type Stored } from "../../vela/definition/stored";
import { type Definition, statusBlocks, type VelaFile } from "../../vela/model";
import { shortPath } from "../../workspace/roots";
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

/** There is no `before` if the other side lacks the definition. `after` is a removed one's heir, if it has one. */
export type Change =
  | { readonly before: Definition | undefined; readonly after: Definition; readonly removedFrom?: undefined }
  | { readonly before: Definition; readonly after?: Definition; readonly removedFrom: string };

export type Comparison = Change & {
  /** Where `before` is from, such as `HEAD`. */
  readonly against: string;
  readonly candidates: readonly Candidate[];
  readonly notes?: readonly string[];
};

/** The definition to report on. One that was removed stands at the start of its file. */
export function definitionOf(change: Change): Definition {
  return change.removedFrom !== undefined
    ? { ...change.before, location: startOf(change.removedFrom) }
    : change.after;
}

export async function impactOf(
  core: Core,
  comparison: Comparison,
  report: (done: number, total: number, name: string) => void = () => {},
): Promise<Outcome<Impact>> {
  const { evaluator, environment } = core;
  const { before, after, against, candidates, notes = [] } = comparison;
  const { kind, name, location } = definitionOf(comparison);
  const refusal = (severity: Problem["severity"], message: string): Outcome<Impact> => ({
    problems: [problem(severity, "nothing-to-compare", location, message)],
  });
  const now = after && (await storeDefinition(evaluator, after));
  if (now && (now.value === undefined || hasErrors(now.problems))) return { problems: now.problems };
  if (before === undefined)
    return refusal("warning", `There is no ${kind} definition ${name} in ${against}.`);
  const earlier = await storeDefinition(evaluator, before);
  const fault = earlier.problems.find(({ severity }) => severity === "error");
  if (earlier.value === undefined || fault)
    return refusal("error", `The version in ${against} has an error: ${fault?.message}`);

  const versions = { before, after };
  const stored = { before: earlier.value, after: now?.value };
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
      parameters: after
        ? parameterChanges(parameterOf(before, environment).shape, parameterOf(after, environment).shape)
        : [],
      effects: effects.sort((a, b) => impactVerdicts.indexOf(a.verdict) - impactVerdicts.indexOf(b.verdict)),
      notes: [
        ...(comparison.removedFrom ? [removalNote(comparison.removedFrom, after)] : []),
        ...(before.name === name ? [] : [`It was named ${before.name}.`]),
        ...notes,
        ...(stored.after ? statusNotes(stored.before, stored.after) : []),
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

function removalNote(removedFrom: string, heir: Definition | undefined): string {
  const removal = "It is no longer in the file.";
  if (heir === undefined) return removal;
  const { uri } = heir.location;
  const place = shortPath(uri) === shortPath(removedFrom) ? URI.parse(uri).path : shortPath(uri);
  return `${removal} It is compared with the one in ${place}, which takes its place.`;
}

function statusNotes(before: Stored, after: Stored): string[] {
  const words = ({ status }: Stored, block: (typeof statusBlocks)[number]): string =>
    status[block]?.text.replace(/\s+/g, "") ?? "";
  return statusBlocks
    .filter((block) => words(before, block) !== words(after, block))
    .map((block) => `The status block ${block} differs too. It changes no object, and is not compared.`);
}
