/** Samples in, a Markdown table out. */
export interface Row {
  readonly work: string;
  readonly ours: number;
  /** Milliseconds by default. */
  readonly unit?: "MB";
  /** What `ours` is held against. An absent peer has no `value`. */
  readonly against: { readonly name: string; readonly value: number | undefined };
  /** The highest ratio that meets the target. */
  readonly target: number;
}

export function percentile(samples: readonly number[], percent: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 50);
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function table(rows: readonly Row[]): string {
  const header = ["Work", "Ours", "Against", "Ratio", "Target"];
  return [header, header.map(() => "---"), ...rows.map(cells)]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}

function cells({ work, ours, unit, against: { name, value }, target }: Row): string[] {
  const goal = `≤ ${rounded(target)}`;
  if (value === undefined) return [work, amount(ours, unit), `${name}: absent`, "", goal];
  const ratio = ours / value;
  const verdict = ratio <= target ? "met" : "**missed**";
  return [work, amount(ours, unit), `${name}: ${amount(value, unit)}`, rounded(ratio), `${goal}, ${verdict}`];
}

function amount(value: number, unit: Row["unit"]): string {
  if (unit) return `${Math.round(value)} ${unit}`;
  return value < 1000 ? `${rounded(value)} ms` : `${rounded(value / 1000)} s`;
}

function rounded(value: number): string {
  return String(Number(value.toPrecision(3)));
}
