/** The output and status previews of a case. */
import { URI, Utils } from "vscode-uri";
import type { Outcome } from "../../base/problem";
import { withStored } from "../../vela/definition/stored";
import { writeYaml } from "../../yaml/write";
import type { Core } from "../core";
import { definitionAnswer } from "../render";
import { hasStatus, resultData, statesAnswer, status } from "../status";
import { type Answer, comment, documents, notes } from "../text";
import { type ChosenCase, isGone } from "./chosen";
import { runCase } from "./run";
import { expectedError, sceneOf } from "./scene";

type Text = Pick<Answer, "text">;

/** Which case is shown, and whether it passes. */
export async function caseHeading(core: Core, chosen: ChosenCase): Promise<string> {
  const { choice, testCase, suite } = chosen;
  if ("yaml" in choice) {
    // A result lists its properties itself.
    const inputs = (await rendersAtAll(core, chosen)) ? [] : choice.yaml.trimEnd().split("\n");
    return notes("DRAFT CASE. Save as Case keeps it.", ...inputs.map((line) => `  ${line}`)) + comment("");
  }
  const name = JSON.stringify(testCase?.name ?? choice.name);
  const file = Utils.basename(URI.parse(choice.uri));
  if (isGone(chosen))
    return notes(`The case ${name} is no longer in ${file}, so this is the sample.`) + comment("");
  const verdict = suite && testCase && (await runCase(core, suite, testCase));
  const [first, ...others] = verdict?.mismatches ?? [];
  const more = others.length > 0 ? ` And ${others.length} more.` : "";
  const result = first ? [`It FAILS: ${first.message}${more}`] : [];
  if (verdict?.outcome === "passed") result.push("It passes.");
  return notes(`CASE ${name}, in ${file}.`, ...result) + comment("");
}

async function rendersAtAll(core: Core, chosen: ChosenCase): Promise<boolean> {
  const { value } = await withStored(core.evaluator, chosen.definition, (stored) =>
    sceneOf(core, stored, chosen),
  );
  return value !== undefined;
}

export function caseText(core: Core, chosen: ChosenCase, view: "output" | "status"): Promise<Outcome<Text>> {
  const { definition } = chosen;
  if (view === "status" && !hasStatus(definition)) return status(core, definition);
  return withStored(core.evaluator, definition, async (stored): Promise<Outcome<Text>> => {
    const { value: scene, problems: found } = await sceneOf(core, stored, chosen);
    const meant = expectedError(chosen, found);
    const problems = meant ? [] : found;
    const failure = meant ? notes(`As the case expects, it gives an error: ${meant.message}`) : "";
    if (scene === undefined) return { value: meant && { text: failure }, problems };
    const { rendered, subject, own } = scene;
    if (view === "output")
      return { value: { text: failure + definitionAnswer(definition, rendered).text }, problems };

    const states = await statesAnswer(core, subject, rendered);
    const texts = [
      ...(own ? [writeYaml({ "this case": resultData(own) })] : []),
      ...(states.value ? [states.value.text] : []),
    ];
    return { value: { text: documents(texts) }, problems: [...problems, ...states.problems] };
  });
}
