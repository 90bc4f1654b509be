/** Cases as tests. */
import type { Verdict } from "../features/cases/run";
import { acceptResults } from "../features/testing/accept";
import { testCoverage } from "../features/testing/coverage";
import { testFiles } from "../features/testing/list";
import { runTest } from "../features/testing/run";
import {
  type Acceptance,
  acceptResultsRequest,
  runTestsRequest,
  testFilesRequest,
  testProgress,
  type TestResult,
} from "../protocol";
import { rangeOf } from "../workspace/positions";
import { longWork } from "./long-work";
import type { Handlers } from "./shell";

export const testingHandlers: Handlers = (shell) => {
  const { connection, documents, workspace, revisions } = shell;

  connection.onRequest(testFilesRequest, async () => {
    await workspace.ready;
    return testFiles(workspace);
  });

  connection.onRequest(runTestsRequest, ({ targets, coverage, partialResultToken }, token) =>
    longWork(shell, { title: "Running cases", token }, async (core) => {
      const results: TestResult[] = [];
      const verdicts: Verdict[] = [];
      for (const target of targets) {
        const start = performance.now();
        const { result, verdict } = await runTest(core, target, { coverage });
        const timed = { ...result, milliseconds: performance.now() - start };
        if (coverage && verdict) verdicts.push(verdict);
        if (partialResultToken === undefined) results.push(timed);
        else await connection.sendProgress(testProgress, partialResultToken, timed);
      }
      return { results, coverage: testCoverage(workspace, verdicts) };
    }),
  );

  // An edit meanwhile starts it again, so the stamps are compared with the text that the edits are for.
  connection.onRequest(acceptResultsRequest, ({ uri, cases }) =>
    revisions.onNewest(async (core): Promise<Acceptance> => {
      const file = workspace.file(uri);
      if (file?.suites === undefined) return { refusal: "The case file is gone." };
      const version = documents.get(uri)?.version;
      const answer = await acceptResults(core, file, cases);
      if ("refusal" in answer) return answer;
      const edits = answer.edits.map(({ span, text }) => ({
        range: rangeOf(file, { uri, span }),
        newText: text,
      }));
      return { edits, version };
    }),
  );
  return {};
};
