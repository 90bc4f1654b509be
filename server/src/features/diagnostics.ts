/** All that is wrong in a file. */
import { distinct, hasErrors, type Outcome, type Problem } from "../base/problem";
import { Code } from "../cue/engine/code";
import { guarded } from "../cue/engine/evaluator";
import { syntaxErrors } from "../cue/engine/syntax-errors";
import { unitsOfDefinition } from "../vela/analysis/unit";
import { checkSteps } from "../vela/application/check-steps";
import { schemaOf } from "../vela/definition/schema";
import { type Stored, withStored } from "../vela/definition/stored";
import type { Application, VelaFile } from "../vela/model";
import { renderAlone } from "../vela/render/alone";
import { renderApplication } from "../vela/render/application";
import { hasStatusBlocks } from "../vela/status/status";
import { type Core, type Item, itemsOf } from "./core";
import { ruleProblems } from "./rules";
import { status } from "./status";

export async function diagnoseFile(core: Core, file: VelaFile): Promise<Problem[]> {
  const problems = await looseProblems(core, file);
  for (const item of itemsOf(file)) problems.push(...(await diagnoseItem(core, item)));
  return distinct(problems);
}

/** Those that belong to no definition or Application, perhaps because they keep one from being recognised. */
export async function looseProblems({ evaluator }: Core, file: VelaFile): Promise<Problem[]> {
  const items = itemsOf(file);
  if (file.language === "yaml") {
    const owned = new Set(items.flatMap(({ form }) => (form.language === "yaml" ? form.problems : [])));
    return file.problems.filter((each) => !owned.has(each));
  }
  if (items.length > 0) return [];
  const start = file.source.locate({ start: 0, end: 0 });
  const { problems } = await guarded(start, async () => ({
    problems: await syntaxErrors(evaluator, Code.of(file.source)),
  }));
  return [...(problems.length > 0 ? problems : file.problems)];
}

export async function diagnoseItem(core: Core, item: Item): Promise<Problem[]> {
  const { problems } = await guarded<unknown>(item.location, () =>
    item.type === "application"
      ? diagnoseApplication(core, item)
      : withStored(core.evaluator, item, (stored, sound) => diagnoseDefinition(core, stored, sound)),
  );
  const units = item.type === "definition" ? unitsOfDefinition(item, core.environment) : [];
  return withoutEchoes(distinct([...problems, ...units.flatMap(ruleProblems)]));
}

async function diagnoseApplication(
  { evaluator, environment }: Core,
  application: Application,
): Promise<Outcome<never>> {
  const { value, problems } = await renderApplication(evaluator, environment, application);
  return { problems: [...problems, ...(value ? await checkSteps(evaluator, environment, application) : [])] };
}

async function diagnoseDefinition(core: Core, stored: Stored, sound: boolean): Promise<Outcome<never>> {
  const blocks = await Promise.all(
    Object.values(stored.status).map((code) => syntaxErrors(core.evaluator, code)),
  );
  const runsStatus = sound && hasStatusBlocks(stored) && blocks.flat().length === 0;
  const evaluated = await (runsStatus
    ? status(core, stored.definition)
    : renderAlone(core.evaluator, stored));
  const problems = [...blocks.flat(), ...evaluated.problems.filter(({ code }) => code !== "sample-failed")];
  if (hasErrors(problems)) return { problems };
  return { problems: [...problems, ...(await schemaOf(core.evaluator, core.modules, stored)).problems] };
}

/** One fault gives one message: a warning about the place of an error only repeats it. */
function withoutEchoes(problems: readonly Problem[]): Problem[] {
  const place = ({ location }: Problem): string => `${location.uri} ${location.span.start}`;
  const erring = new Set(problems.filter(({ severity }) => severity === "error").map(place));
  return problems.filter((each) => each.severity === "error" || !erring.has(place(each)));
}
