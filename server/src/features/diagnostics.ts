/** All that is wrong in a file. */
import { distinct, hasErrors, type Outcome, type Problem } from "../base/problem";
import { guarded } from "../cue/engine/evaluator";
import { syntaxErrors } from "../cue/engine/syntax-errors";
import { parseCue } from "../cue/syntax/parser";
import { unitsOf, unitsOfDefinition } from "../vela/analysis/unit";
import { capturedByStoring } from "../vela/definition/captures";
import { isOwedToNewerCue } from "../vela/definition/older-syntax";
import { brokenByController } from "../vela/definition/reformatting";
import { schemaOf } from "../vela/definition/schema";
import { type Stored, withStored } from "../vela/definition/stored";
import type { Definition, VelaFile } from "../vela/model";
import { renderAlone } from "../vela/render/alone";
import { hasStatusBlocks } from "../vela/status/status";
import { locateKey } from "../yaml/navigate";
import { diagnoseApplication, diagnoseReferable } from "./application";
import { diagnoseSuite } from "./cases/diagnose";
import { type Core, type Item, itemsOf } from "./core";
import { directivesOf } from "./directives";
import { atLevel } from "./levels";
import { looseProblems } from "./loose-problems";
import { explains, mergeProblems } from "./merge-problems";
import { withMeantReference } from "./misspelt-reference";
import { definitionRuleProblems, ruleProblemsInTurns } from "./rules";
import { isOwedToSample } from "./sample-faults";
import { levelsIn } from "./severities";
import { withoutSharedFixes } from "./shared-text";
import { status } from "./status";

export async function diagnoseFile(core: Core, file: VelaFile): Promise<Problem[]> {
  const problems = await diagnoseRest(core, file);
  for (const item of itemsOf(file)) problems.push(...(await diagnoseItem(core, file, item)));
  return distinct(problems);
}

/** What lies outside the file's definitions and Applications, such as all of an addon's code. */
export async function diagnoseRest(core: Core, file: VelaFile): Promise<Problem[]> {
  const loose = await looseProblems(core, file);
  const units =
    itemsOf(file).length === 0 ? unitsOf(file, core.environment).filter(({ role }) => role === "addon") : [];
  const hasOwn =
    units.length > 0 ||
    (itemsOf(file).length === 0 && file.referables.length > 0) ||
    file.suites !== undefined;
  const others = [...loose, ...(hasOwn ? directivesOf(file, core.environment).problems : [])];
  for (const referable of file.referables) {
    const check = async (): Promise<Outcome<never>> => ({
      problems: await diagnoseReferable(core, file, referable),
    });
    others.push(...(await guarded(locateKey(referable.node, []), check)).problems);
  }
  for (const suite of file.suites ?? []) others.push(...(await diagnoseSuite(core, suite)));
  return combine(core, file, await ruleProblemsInTurns(core.evaluator, units), others);
}

function combine(
  { environment }: Core,
  file: VelaFile,
  fromRules: readonly Problem[],
  others: readonly Problem[],
): Problem[] {
  // To the other extension a status string is a mere string, so a file that parses has only such errors.
  const leavesSyntax =
    environment.options.besideCueExtension &&
    file.language === "cue" &&
    parseCue(file.source.text).errors.length > 0;
  const ours = others.filter(({ code }) => !leavesSyntax || code !== "syntax-error");
  const levelOf = levelsIn(file, environment);
  const isOn = (each: Problem): boolean => levelOf(each) !== "off";
  const levelByComment = levelsIn(file, environment, {});
  // A comment is about this very fault. A setting is not, so it leaves the engine's proof that rendering fails.
  const silences = (rule: Problem, other: Problem): boolean =>
    !isOn(rule) && explains(rule, other) && (other.severity !== "error" || levelByComment(rule) === "off");
  const kept = ours.filter((each) => !fromRules.some((rule) => silences(rule, each)));
  return mergeProblems(fromRules.filter(isOn), kept)
    .flatMap((each) => atLevel(each, levelOf(each)))
    .map((each) => withoutSharedFixes(file, whereToMend(each)))
    .sort((a, b) => a.location.span.start - b.location.span.start);
}

function whereToMend(problem: Problem): Problem {
  const { location, mendAt, related = [] } = problem;
  if (mendAt?.uri !== location.uri) return problem;
  return { ...problem, location: mendAt, related: [...related, { location, message: "This fails" }] };
}

export async function diagnoseItem(core: Core, file: VelaFile, item: Item): Promise<Problem[]> {
  const { problems } = await guarded<unknown>(item.location, async () =>
    item.type === "application"
      ? { problems: await diagnoseApplication(core, file, item) }
      : withStored(core.evaluator, item, (stored, sound) => diagnoseDefinition(core, stored, sound)),
  );
  const units = item.type === "definition" ? unitsOfDefinition(item, core.environment) : [];
  const fromEngine = problems
    .filter((each) => !isOwedToNewerCue(each, core.environment.version) && !isOwedToSample(units, each))
    .map((each) => withMeantReference(each, file, core.environment));
  const fromRules = await guarded(item.location, async () => ({
    problems: item.type === "definition" ? await applyRules(core, item) : [],
  }));
  const directives = item === itemsOf(file)[0] ? directivesOf(file, core.environment).problems : [];
  return combine(core, file, fromRules.problems, [...fromEngine, ...directives]);
}

async function applyRules({ evaluator, environment }: Core, definition: Definition): Promise<Problem[]> {
  const inCode = await ruleProblemsInTurns(evaluator, unitsOfDefinition(definition, environment));
  return [...definitionRuleProblems(definition, environment), ...inCode];
}

async function diagnoseDefinition(core: Core, stored: Stored, sound: boolean): Promise<Outcome<never>> {
  const blocks = await Promise.all(
    Object.values(stored.status).map((code) => syntaxErrors(core.evaluator, code)),
  );
  const runsStatus = sound && hasStatusBlocks(stored) && blocks.flat().length === 0;
  const evaluated = await (runsStatus
    ? status(core, stored.definition)
    : renderAlone(core.evaluator, stored));
  const reformatted = await brokenByController(core.evaluator, stored, core.environment.version);
  const problems = [
    ...blocks.flat(),
    ...reformatted,
    ...capturedByStoring(stored),
    ...evaluated.problems.filter(({ code }) => code !== "sample-failed"),
  ];
  if (hasErrors(problems)) return { problems };
  return { problems: [...problems, ...(await schemaOf(core.evaluator, core.modules, stored)).problems] };
}
