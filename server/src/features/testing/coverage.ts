/** What a run of cases has covered, as an editor draws it. */
import type { Location } from "../../base/span";
import type { CoveredCode, TestCoverage } from "../../protocol";
import type { Environment } from "../../vela/environment";
import { type Definition, statusBlocks, type VelaFile } from "../../vela/model";
import { coverageOf } from "../../vela/probe/coverage";
import { rangeOf } from "../../workspace/positions";
import type { Verdict } from "../cases/run";

/** A file that was edited during the run keeps only what was seen of its newest text. */
export function testCoverage(environment: Environment, verdicts: readonly Verdict[]): TestCoverage[] {
  const uris = new Set(verdicts.flatMap(({ definition }) => definition?.location.uri ?? []));
  return [...uris].flatMap((uri) => {
    const file = environment.file(uri);
    const parts = (file?.definitions ?? []).flatMap((definition) => {
      const own = verdicts.filter((each) => each.definition && isSame(each.definition, definition));
      return file && own.length > 0 ? [coverageIn(file, definition, own)] : [];
    });
    const blocks = parts.flatMap((part) => part.blocks);
    return blocks.length > 0 ? [{ uri, blocks, decisions: parts.flatMap((part) => part.decisions) }] : [];
  });
}

/** Opening or saving a file reads it anew, though it has not changed. */
function isSame(a: Definition, b: Definition): boolean {
  const placed = ({ location, template, status }: Definition): string =>
    JSON.stringify([
      location,
      ...[template, ...statusBlocks.map((block) => status[block])].map(
        (code) => code && [code.text, code.locate({ start: 0, end: code.text.length })],
      ),
    ]);
  return a === b || placed(a) === placed(b);
}

const ways = {
  if: { taken: "the condition holds", skipped: "the condition does not hold" },
  for: { taken: "the body runs", skipped: "the body does not run" },
};

function coverageIn(
  file: VelaFile,
  definition: Definition,
  verdicts: readonly Verdict[],
): Omit<TestCoverage, "uri"> {
  const covered = (label: string, location: Location, count: number): CoveredCode => ({
    label,
    range: rangeOf(file, location),
    count,
  });
  const results = verdicts.flatMap(({ actual }) => (actual ? [actual] : []));
  const blocks = (["template", ...statusBlocks] as const).flatMap((block) => {
    const code = block === "template" ? definition.template : definition.status[block];
    if (!code?.text.trim()) return [];
    const location = code.locate({ start: code.text.search(/\S/), end: code.text.trimEnd().length });
    const reached = results.filter((each) => block === "template" || "healthy" in each);
    return [covered(block, location, reached.length)];
  });
  const runs = verdicts.map(({ branches = [] }) => branches);
  const decisions = coverageOf(definition, runs).map(({ keyword, clauses, body, taken, skipped }) => {
    // The way around the body has no text, so it is marked where the clauses end.
    const around = { ...clauses, span: { start: clauses.span.end, end: clauses.span.end } };
    return {
      ...covered(keyword, clauses, taken + skipped),
      branches: [covered(ways[keyword].taken, body, taken), covered(ways[keyword].skipped, around, skipped)],
    };
  });
  return { blocks, decisions };
}
