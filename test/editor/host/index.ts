/** What the extension host loads in order to run tests. */
import { writeFileSync } from "node:fs";
import { Mocha } from "mocha";

export interface HostJob {
  files: string[];
  resultFile: string;
}

export interface HostResult {
  title: string;
  failure?: string;
}

export async function run() {
  const job: HostJob = JSON.parse(process.env.HOST_JOB!);
  const mocha = new Mocha({ ui: "tdd", timeout: 60_000, reporter: "base" });
  for (const file of job.files) mocha.addFile(file);

  const results: HostResult[] = [];
  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on("pass", (test) => results.push({ title: test.fullTitle() }))
      .on("pending", (test) => results.push({ title: test.fullTitle(), failure: "It was skipped." }))
      .on("fail", (test, error) =>
        results.push({ title: test.fullTitle(), failure: error.stack ?? `${error}` }),
      );
  });
  writeFileSync(job.resultFile, JSON.stringify(results));
}
