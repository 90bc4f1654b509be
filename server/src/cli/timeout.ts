import { UsageError } from "./usage-error";

/** `--timeout` in milliseconds. A bare number counts seconds. */
export function timeoutOf(text = "5m"): number {
  const units: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, "": 1000 };
  const parts = /^(\d+(\.\d+)?[hms])+$|^\d+$/.test(text) ? [...text.matchAll(/([\d.]+)([hms]?)/g)] : [];
  const total = parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (units[unit] ?? 0), 0);
  if (total <= 0) throw new UsageError("--timeout takes a duration such as 90s or 5m.");
  // A timer cannot wait longer.
  return Math.min(total, 2 ** 31 - 1);
}
