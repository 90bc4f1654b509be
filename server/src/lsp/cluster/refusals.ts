/** A cluster's refusals, each kept on its line until that part of the text is edited or applied again. */
import { diffLines } from "diff";
import type { Problem } from "../../base/problem";
import { encloses, type Location } from "../../base/span";
import type { VelaFile } from "../../vela/model";

export class Refusals {
  private readonly byUri = new Map<string, { text: string; problems: readonly Problem[] }>();

  /** `file` is the text that was applied. */
  set({ source: { uri, text } }: VelaFile, problems: readonly Problem[]): void {
    if (problems.length > 0) this.byUri.set(uri, { text, problems });
    else this.byUri.delete(uri);
  }

  /** Those that still hold, where they now are. */
  of(file: VelaFile): readonly Problem[] {
    const kept = this.byUri.get(file.source.uri);
    if (kept === undefined || kept.text === file.source.text) return kept?.problems ?? [];
    const move = mover(kept.text, file.source.text);
    const problems = kept.problems.flatMap((problem) => {
      const [location, spoils] = [move(problem.location), move(problem.spoils ?? problem.location)];
      return location && spoils ? [{ ...problem, location, spoils }] : [];
    });
    this.set(file, problems);
    return problems;
  }
}

/** Where a place is after an edit, unless one of its lines has changed. */
function mover(before: string, after: string): (location: Location) => Location | undefined {
  const runs: { start: number; end: number; shift: number }[] = [];
  let [start, shift] = [0, 0];
  for (const { value, added, removed } of diffLines(before, after, { maxEditLength: 1000 }) ?? []) {
    if (!added && !removed) runs.push({ start, end: start + value.length, shift });
    shift += added ? value.length : removed ? -value.length : 0;
    if (!added) start += value.length;
  }
  return ({ uri, span }) => {
    const run = runs.find((each) => encloses(each, span));
    return run && { uri, span: { start: span.start + run.shift, end: span.end + run.shift } };
  };
}
