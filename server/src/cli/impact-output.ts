/** Prints an impact: the definition first, and then each Application that is affected. */
import { structuredPatch } from "diff";
import type { JsonObject } from "../base/json";
import type { Outcome } from "../base/problem";
import { type Comparison, definitionOf, type Impact } from "../features/impact";
import type { Effect } from "../features/impact/verdict";
import { describeObject, summaryOf } from "../features/impact/wording";
import { impactVerdicts } from "../protocol";
import { factsOf } from "../vela/application/spec";
import type { Output } from "./output";
import { printable } from "./printable";

const affecting: readonly string[] = ["breaks", "restarts", "changes"];

const changeWords = { required: "newly required", default: "default changed" };

export function printImpact(
  output: Output,
  { json, searched }: { json: boolean; searched: readonly string[] },
  comparison: Comparison,
  { value: impact, problems }: Outcome<Impact>,
): void {
  const { after, against } = comparison;
  const { name, location } = definitionOf(comparison);
  if (impact === undefined) return output.report(location.uri, name, { problems });
  const { parameters, effects, notes } = impact;
  const answer = (
    data: JsonObject,
    lines: readonly string[],
  ): { data: JsonObject | string; text: string } => {
    const text = `${lines.map(printable).join("\n")}\n`;
    return { data: json ? data : text, text };
  };
  const titleOf = ({ user: { application, clusterContext } }: Effect): string =>
    clusterContext
      ? `${factsOf(application).namespace}/${application.name} on the cluster`
      : `${application.name} in ${output.nameOf(application.location.uri)}`;

  const skipped = effects.filter(({ verdict }) => verdict === "alreadyBroken" || verdict === "unchecked");
  const data = {
    against,
    parameters: parameters.map(({ kind, path, detail }) => ({ kind, path, detail })),
    users: Object.fromEntries(
      impactVerdicts.map((verdict) => [verdict, effects.filter((each) => each.verdict === verdict).length]),
    ),
    skipped: skipped.map(({ user: { application }, verdict, notes }) => ({
      file: output.nameOf(application.location.uri),
      name: application.name,
      verdict,
      notes: [...notes],
    })),
    notes: [...notes],
  };
  const words: Partial<Record<string, string>> = changeWords;
  const lines = [
    `${name} against ${against}`,
    ...parameters.map(
      ({ kind, path, detail }) => `  ${(words[kind] ?? kind).padEnd(15)}  ${path}: ${detail}`,
    ),
    ...(after && parameters.length === 0 ? ["  The parameters are the same."] : []),
    ...notes.map((note) => `  ${note}`),
    `  ${summaryOf(effects)} Searched: ${searched.join(", ")}.`,
    ...skipped.map((each) => `  Not compared: ${titleOf(each)}. ${each.notes.join(" ")}`),
  ];
  const warnings = effects.flatMap((each) => (each.verdict === "warned" ? each.problems : []));
  output.report(location.uri, name, { value: answer(data, lines), problems: [...problems, ...warnings] });

  for (const effect of effects.filter(({ verdict }) => affecting.includes(verdict))) {
    const { user, verdict, objects, notes, problems } = effect;
    const diff = effect.diff ? unified(effect.diff.before, effect.diff.after) : [];
    const data = {
      verdict,
      namespace: factsOf(user.application).namespace,
      objects: objects.map(({ place, ...rest }) => ({ ...rest, placement: place ?? null })),
      diff: diff.map((line) => `${line}\n`).join(""),
      notes: [...notes],
    };
    const reasons = [...problems.map(({ message }) => message), ...objects.map(describeObject), ...notes];
    const lines = [
      `${verdict}: ${titleOf(effect)}`,
      ...[...new Set(reasons), ...diff].map((line) => `  ${line}`),
    ];
    output.report(user.application.location.uri, user.application.name, {
      value: answer(data, lines),
      problems,
    });
  }
}

/** Each hunk is headed by the title of the object that its first change is in. */
function unified(before: string, after: string): string[] {
  const lines = after.split("\n");
  return structuredPatch("", "", before, after, "", "", { context: 3 }).hunks.flatMap((hunk) => {
    const first = hunk.newStart + hunk.lines.findIndex((line) => !line.startsWith(" "));
    const title = lines[lines.lastIndexOf("---", first - 1) + 1]?.replace(/^# /, "") ?? "";
    return [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@ ${title}`,
      ...hunk.lines,
    ];
  });
}
