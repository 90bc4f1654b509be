/** Finds the cases of the workspace, without evaluating. */
import type { Problem } from "../../base/problem";
import type { TestCase, TestFile } from "../../protocol";
import { definitionOf } from "../../vela/cases/lookup";
import { type Environment, ownFiles } from "../../vela/environment";
import type { VelaFile } from "../../vela/model";
import { rangeOf } from "../../workspace/positions";
import { casesIn } from "./listed";
import { stampOf } from "./stamp";

export function testFiles(environment: Environment): TestFile[] {
  return ownFiles(environment, ({ suites }) => suites !== undefined).map((file) => ({
    uri: file.source.uri,
    error: faultsOf(file)[0]?.message,
    cases: testCases(environment, file),
  }));
}

/** The errors outside the file's cases. They may hide cases, so the file itself fails. */
export function faultsOf({ problems, suites = [] }: VelaFile): Problem[] {
  return [...problems, ...suites.flatMap((suite) => suite.problems)].filter(
    ({ severity }) => severity === "error",
  );
}

function testCases(environment: Environment, file: VelaFile): TestCase[] {
  const definitions = new Map(file.suites?.map((suite) => [suite, definitionOf(suite, environment).value]));
  return [...casesIn(file)].map(([id, listed]) => {
    const { name, node } = listed.testCase;
    const definition = definitions.get(listed.suite);
    return {
      id,
      name: definitions.size > 1 ? `${listed.suite.name}: ${name}` : name,
      range: rangeOf(file, node.location),
      preview: definition && {
        uri: definition.location.uri,
        definition: definition.name,
        case: { uri: file.source.uri, name },
      },
      stamp: stampOf(environment, listed),
    };
  });
}
