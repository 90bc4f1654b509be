/** `npm run bench [-- NAME…]`: measures us beside the peers, and prints a table. docs/performance.md has the method. */
import os from "node:os";
import { allApplications, coldRender, explore, schemas } from "./commands";
import { memory } from "./memory";
import { preview } from "./preview";
import { type Row, table } from "./report";
import { scale } from "./scale";
import { describePeers, type Setting, withSetting } from "./setting";
import { firstHover, typing } from "./typing";

const benchmarks: Record<string, (setting: Setting) => Row[] | Promise<Row[]>> = {
  typing,
  "first-hover": firstHover,
  preview,
  render: coldRender,
  applications: allApplications,
  schemas,
  explore,
  scale,
  memory,
};

async function main(names: readonly string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(benchmarks, name));
  if (unknown !== undefined)
    throw new Error(`There is no benchmark ${unknown}. There are: ${Object.keys(benchmarks).join(", ")}.`);
  await withSetting(async (setting) => {
    console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}`);
    console.log(`${describePeers(setting)}\n`);
    const rows: Row[] = [];
    for (const [name, run] of Object.entries(benchmarks)) {
      if (names.length > 0 && !names.includes(name)) continue;
      console.error(`Measuring ${name}…`);
      rows.push(...(await run(setting)));
    }
    console.log(table(rows));
  });
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
