/** Times whole processes. A run that did not do its work is an error, never a figure. */
import { spawnSync } from "node:child_process";
import { median } from "./report";
import type { Command, Setting } from "./setting";

export interface Run {
  readonly milliseconds: number;
  readonly succeeded: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

export function run({ env }: Setting, [program, ...args]: Command): Run {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { env, encoding: "utf8", maxBuffer: 2 ** 30 });
  return { milliseconds: performance.now() - start, succeeded: status === 0, stdout, stderr };
}

/** Times a command whose output must match `proof` at least `times` times. */
export function timer(setting: Setting, command: Command, proof: string, times = 1): () => number {
  return () => {
    const { milliseconds, stdout, stderr } = run(setting, command);
    if (stdout.split(proof).length > times) return milliseconds;
    throw new Error(`${command.join(" ")} did not print ${proof} ${times} times:\n${stderr.slice(-2000)}`);
  };
}

/** The median of each. They take turns, so that a busy moment hits both; the first turn warms the disk. */
export function race(
  turns: number,
  ours: () => number,
  theirs: (() => number) | undefined,
): [ours: number, theirs: number | undefined] {
  const samples = Array.from({ length: turns + 1 }, () => [ours(), theirs?.() ?? NaN] as const).slice(1);
  return [median(samples.map(([each]) => each)), theirs && median(samples.map(([, each]) => each))];
}
