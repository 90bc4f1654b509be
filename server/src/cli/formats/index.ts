/** The ways in which `check` can print. */
import type { Problem } from "../../base/problem";
import type { Workspace } from "../../workspace/workspace";
import { UsageError } from "../usage-error";

export const formats = ["text", "json", "sarif", "github"] as const;
export type Format = (typeof formats)[number];

export interface FormatChoice {
  json?: boolean;
  format?: Format;
}

/** Prints diagnostics for another tool, on stdout. */
export interface Reporter {
  add(problems: readonly Problem[]): void;
  finish(): void;
}

export function formatOf({ json = false, format = json ? "json" : "text" }: FormatChoice): Format {
  if (json && format !== "json") throw new UsageError(`Give either --json or --format ${format}.`);
  return format;
}

export async function reporterFor(format: Format, workspace: Workspace): Promise<Reporter | undefined> {
  if (format === "sarif") return new (await import("./sarif")).SarifReporter(workspace);
  if (format === "github") return new (await import("./github")).GitHubReporter(workspace);
  return undefined;
}
