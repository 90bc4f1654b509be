/** Adds up which way each `if` and `for` of a definition went, over many evaluations. */
import { encloses, type Location } from "../../base/span";
import { type Definition, type StatusBlock, statusBlocks } from "../model";
import { asWritten } from ".";
import { instrument } from "./instrument";
import type { Branch } from "./readings";

/** An `if` or a `for` with all its clauses, outside `parameter`. */
export interface Decision {
  readonly block: "template" | StatusBlock;
  readonly keyword: "if" | "for";
  readonly location: Location;
  /** Without the body. */
  readonly clauses: Location;
  readonly body: Location;
  /** How many evaluations entered the body. */
  readonly taken: number;
  /** How many came here and did not. */
  readonly skipped: number;
}

/** All the definition's decisions, in order. A run is what the probes saw in one evaluation. */
export function coverageOf(definition: Definition, runs: readonly (readonly Branch[])[]): Decision[] {
  const outcomes = runs.map(outcomesByStart);
  const count = ({ span }: Location, outcome: Branch["outcome"]): number =>
    outcomes.filter((run) => run.get(span.start) === outcome).length;
  return (["template", ...statusBlocks] as const)
    .flatMap((block) => {
      const source = block === "template" ? definition.template : definition.status[block];
      const code = source && asWritten(source);
      if (code === undefined || code.syntax.errors.length > 0) return [];
      return instrument(code.text, code.syntax).probes.flatMap(({ role, node }): Decision[] => {
        if (role !== "branch" || node.kind !== "comprehension") return [];
        const location = code.source.locate(node);
        const decision: Decision = {
          block,
          keyword: node.clauses[0]?.kind === "for" ? "for" : "if",
          location,
          clauses: code.source.locate({ start: node.start, end: node.clauses.at(-1)?.end ?? node.end }),
          body: code.source.locate(node.body.inside ?? node.body),
          taken: count(location, "taken"),
          skipped: count(location, "skipped"),
        };
        return [decision];
      });
    })
    .sort((a, b) => a.location.span.start - b.location.span.start);
}

/** What lies in a skipped body was not decided at all. */
function outcomesByStart(run: readonly Branch[]): Map<number, Branch["outcome"]> {
  const skipped = run.filter(({ outcome }) => outcome === "skipped").map(({ body }) => body.span);
  return new Map(
    run
      .filter(({ location }) => !skipped.some((body) => encloses(body, location.span)))
      .map(({ location, outcome }) => [location.span.start, outcome]),
  );
}
