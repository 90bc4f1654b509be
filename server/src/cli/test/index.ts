/** `vela-ls test`. */
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { hasErrors, type Problem } from "../../base/problem";
import { prepareSuite, runCase } from "../../features/cases/run";
import type { Core } from "../../features/core";
import { uriOf } from "../../host/disk";
import { whyUnwritten, writeWhole } from "../../host/write";
import type { Case, Suite } from "../../vela/cases/model";
import { Output } from "../output";
import { openProject, type ProjectOptions } from "../project";
import { UsageError } from "../usage-error";
import { coverageText, coveredBy, lcovOf } from "./coverage";
import { junitOf } from "./junit";
import { type CaseResult, caseText, type SuiteResult, tally } from "./results";
import { selectCases } from "./select";

export interface TestOptions extends ProjectOptions {
  json?: boolean;
  filter?: string;
  junit?: string;
  coverage?: boolean;
  lcov?: string;
}

/** Gives the exit code. */
export async function runTest(
  paths: readonly string[],
  options: TestOptions,
  engineFolder: string,
): Promise<number> {
  const { defs = [], json = false, filter, junit, lcov } = options;
  const source = [junit, lcov].find((file) => /\.(cue|ya?ml)$/i.test(file ?? ""));
  if (source)
    throw new UsageError(`A report would replace ${source}. Give --junit or --lcov a file of its own.`);
  const project = await openProject(paths, options, engineFolder);
  const { core, workspace, roots } = project;
  const { files, suites } = await selectCases(project);
  const output = new Output(workspace, "test", json, [...paths, ...defs, "."]);
  for (const each of workspace.configurations.flatMap(({ file }) => file.problems)) output.mention(each);
  for (const each of defs.flatMap((each) => workspace.failuresWithin(uriOf(each)))) output.mention(each);

  const failures = new Set(roots.flatMap((root) => workspace.failuresWithin(root)));
  const unread = [
    ...[...failures].map((each) => ({ uri: each.location.uri, problems: [each] })),
    ...files.map(({ source: { uri }, problems }) => ({ uri, problems })),
  ].filter(({ problems }) => problems.length > 0);
  for (const { uri, problems } of unread) output.report(uri, null, { problems });

  const ran: SuiteResult[] = [];
  for (const suite of suites) {
    const cases = suite.cases.filter((each) => matches(suite, each, filter));
    if (cases.length > 0 || hasErrors(suite.problems))
      ran.push(await runSuite(core, suite, cases, options, output));
  }

  const covered = coveredBy(ran);
  if (options.coverage && covered.length > 0)
    (json ? process.stderr : process.stdout).write(coverageText(covered, workspace, output));
  if (junit !== undefined) await writeReport(junit, junitOf(ran, unread, output));
  if (lcov !== undefined) await writeReport(lcov, lcovOf(covered, workspace, output));
  const { passed, failed } = tally(ran.flatMap(({ results }) => results));
  if (ran.length + unread.length === 0)
    console.error(suites.length > 0 ? `No case has ${JSON.stringify(filter)} in its name.` : noCases);
  else if (!json) console.log(`\n${passed} passed, ${failed} failed.`);
  return passed === 0 || output.hasErrors ? 1 : 0;
}

const noCases =
  "No cases were found. They stand in files named *.cases.yaml, usually in a folder vela-tests.";

function matches(suite: Suite, { name }: Case, filter = ""): boolean {
  return `${suite.name}: ${name}`.toLowerCase().includes(filter.toLowerCase());
}

/** A terminal hears of each case as it ends, and JSON of the whole suite at once. */
async function runSuite(
  core: Core,
  suite: Suite,
  cases: readonly Case[],
  { json, coverage, lcov }: TestOptions,
  output: Output,
): Promise<SuiteResult> {
  const { uri } = suite.location;
  const prepared = await prepareSuite(core, suite);
  const problems: Problem[] = [...prepared.problems];
  if (!json) output.report(uri, suite.name, { problems });
  const results: CaseResult[] = [];
  for (const testCase of cases) {
    const start = performance.now();
    const verdict = await runCase(core, suite, testCase, {
      coverage: coverage === true || lcov !== undefined,
    });
    const result = { testCase, verdict, seconds: (performance.now() - start) / 1000 };
    const own = verdict.problems.filter(
      (each) => !prepared.problems.some((general) => isDeepStrictEqual(general, each)),
    );
    results.push(result);
    problems.push(...own);
    if (json) continue;
    process.stdout.write(caseText(suite, result));
    output.report(uri, suite.name, { problems: own });
  }
  const value = prepared.value && { data: tally(results), text: "" };
  if (json) output.report(uri, suite.name || null, { value, problems });
  return { suite, results };
}

async function writeReport(file: string, text: string): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeWhole(file, text);
  } catch (error) {
    throw new UsageError(`Cannot write ${file}: ${whyUnwritten(error)}`);
  }
}
