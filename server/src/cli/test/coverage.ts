/** The branches that a run has taken, for a terminal and as LCOV. Each `if` and `for` has two: in, and past. */
import { encloses, type Location } from "../../base/span";
import type { Definition } from "../../vela/model";
import { coverageOf, type Decision } from "../../vela/probe/coverage";
import type { Branch } from "../../vela/probe/readings";
import { rangeOf } from "../../workspace/positions";
import type { Workspace } from "../../workspace/workspace";
import type { Output } from "../output";
import { linesOf, type SuiteResult } from "./results";

export interface Covered {
  readonly definition: Definition;
  readonly runs: number;
  readonly decisions: readonly Decision[];
}

export function coveredBy(suites: readonly SuiteResult[]): Covered[] {
  const runs = new Map<Definition, (readonly Branch[])[]>();
  for (const { definition, branches } of suites.flatMap(({ results }) => results.map((each) => each.verdict)))
    if (definition) runs.set(definition, [...(runs.get(definition) ?? []), ...(branches ? [branches] : [])]);
  return [...runs].map(([definition, all]) => ({
    definition,
    runs: all.length,
    decisions: coverageOf(definition, all),
  }));
}

export function coverageText(covered: readonly Covered[], workspace: Workspace, output: Output): string {
  const clausesOf = ({ uri, span }: Location): string =>
    workspace
      .file(uri)
      ?.source.text.slice(span.start, span.end)
      .replace(/\s+/g, " ")
      .replace(/(?<=^.{80}).+/, "…") ?? "";
  const lines = covered.flatMap(({ definition, decisions }) => [
    `  ${definition.name}: ${share(decisions)}`,
    ...decisions.flatMap((each) => {
      const gap = liesInGap(each, decisions) ? undefined : gapIn(each);
      return gap ? `    ${output.placeOf(each.clauses)}: ${gap}: ${clausesOf(each.clauses)}` : [];
    }),
  ]);
  return linesOf(["", `Coverage: ${share(covered.flatMap(({ decisions }) => decisions))}`, ...lines]);
}

function share(decisions: readonly Decision[]): string {
  const [hit, all] = [hitsIn(decisions), decisions.length * 2];
  return all === 0 ? "no branches" : `${hit} of ${all} branches (${Math.floor((100 * hit) / all)}%)`;
}

function hitsIn(decisions: readonly Decision[]): number {
  return decisions.flatMap(({ taken, skipped }) => [taken, skipped]).filter((count) => count > 0).length;
}

/** That nothing is reached in a body which is never entered needs no saying. */
function liesInGap({ location: { span } }: Decision, all: readonly Decision[]): boolean {
  return all.some(({ taken, body }) => taken === 0 && encloses(body.span, span));
}

function gapIn({ keyword, taken, skipped }: Decision): string | undefined {
  if (taken + skipped === 0) return "never reached";
  if (taken === 0) return keyword === "if" ? "never true" : "always empty";
  if (skipped === 0) return keyword === "if" ? "never false" : "never empty";
  return undefined;
}

/** The lines are the definition's name and the start of each body, which is all that a probe can tell. */
export function lcovOf(covered: readonly Covered[], workspace: Workspace, output: Output): string {
  const lineOf = (location: Location): number =>
    rangeOf(workspace.file(location.uri), location).start.line + 1;
  const uris = new Set(covered.map(({ definition }) => definition.location.uri));
  const records = [...uris].flatMap((uri) => {
    const own = covered.filter(({ definition }) => definition.location.uri === uri);
    const decisions = own.flatMap((each) => each.decisions);
    const counts = new Map([
      ...own.map(({ definition, runs }) => [lineOf(definition.location), runs] as const),
      ...decisions.map(({ location, taken }) => [lineOf(location), taken] as const),
    ]);
    return [
      `SF:${output.nameOf(uri)}`,
      ...decisions.flatMap(({ location, taken, skipped }, block) =>
        [taken, skipped].map(
          (count, way) => `BRDA:${lineOf(location)},${block},${way},${taken + skipped > 0 ? count : "-"}`,
        ),
      ),
      `BRF:${decisions.length * 2}`,
      `BRH:${hitsIn(decisions)}`,
      ...[...counts].sort(([a], [b]) => a - b).map(([line, count]) => `DA:${line},${count}`),
      `LF:${counts.size}`,
      `LH:${[...counts.values()].filter((count) => count > 0).length}`,
      "end_of_record",
    ];
  });
  return linesOf(records);
}
