/** Finds the case that a preview was told to show, while its file is being edited. */
import { hasErrors, type Problem } from "../../base/problem";
import type { CaseChoice, CaseInput, SavedCase } from "../../protocol";
import { suitesOf } from "../../vela/cases/lookup";
import type { Case, Suite } from "../../vela/cases/model";
import { readDraftCase } from "../../vela/cases/read";
import type { Environment } from "../../vela/environment";
import type { Definition, VelaFile } from "../../vela/model";

export interface ChosenCase {
  readonly definition: Definition;
  /** As it was made. It stays the same through a renaming. */
  readonly choice: CaseChoice;
  /** Absent if it is gone, or if `problems` keep it from being read. */
  readonly testCase?: Case;
  /** A draft has none. */
  readonly suite?: Suite;
  readonly problems: readonly Problem[];
}

/** The sample then takes its place. */
export function isGone({ testCase, problems }: ChosenCase): boolean {
  return testCase === undefined && problems.length === 0;
}

/** What stands in for the sample of `definition`, if anything does. */
export function caseFor(definition: Definition, chosen: ChosenCase | undefined): ChosenCase | undefined {
  return chosen?.definition === definition && !isGone(chosen) ? chosen : undefined;
}

export class CaseFinder {
  /** For each saved case that was asked for: its place among its neighbours, when it was last found. */
  private readonly seen = new Map<string, { names: readonly string[]; index: number }>();

  find(environment: Environment, file: VelaFile, input: CaseInput): ChosenCase | undefined {
    const { case: choice } = input;
    if (!choice) return undefined;
    const suitesFor = (definition: Definition): Suite[] =>
      "uri" in choice
        ? suitesOf(definition, environment).filter((each) =>
            environment.file(choice.uri)?.suites?.includes(each),
          )
        : [];
    const named = file.definitions.filter(({ name }) => name === input.definition);
    const candidates = named.length > 0 ? named : file.definitions;
    const definition = candidates.find((each) => suitesFor(each).length > 0) ?? candidates[0];
    if (definition === undefined) return undefined;
    if ("yaml" in choice) {
      const { value: testCase, problems } = readDraftCase(choice.yaml);
      return { definition, choice, testCase, problems };
    }

    const suites = suitesFor(definition);
    const all = suites.flatMap((suite) => suite.cases.map((testCase) => ({ suite, testCase })));
    const names = all.map(({ testCase }) => testCase.name);
    const found = all[this.indexOf(definition, choice, names)];
    // In a broken file, a case that cannot be found need not be gone.
    const { problems = [], suites: written = [] } = environment.file(choice.uri) ?? {};
    const faults = found
      ? found.suite.problems
      : [...problems, ...written.flatMap((each) => each.problems)].filter(
          ({ code }) => code === "syntax-error",
        );
    return { definition, choice, ...found, problems: hasErrors(faults) ? faults : [] };
  }

  /** A case was renamed if its name is the only one in the list that has changed. */
  private indexOf(definition: Definition, choice: SavedCase, names: readonly string[]): number {
    const key = JSON.stringify([definition.name, choice.uri, choice.name]);
    const last = this.seen.get(key);
    const isInPlace =
      last?.names.length === names.length &&
      names.every((name, index) => index === last.index || name === last.names[index]);
    const index = [
      names.indexOf(choice.name),
      isInPlace ? last.index : -1,
      last ? names.indexOf(last.names[last.index] ?? "") : -1,
    ].find((each) => each >= 0);
    if (index !== undefined) this.seen.set(key, { names, index });
    return index ?? -1;
  }
}
