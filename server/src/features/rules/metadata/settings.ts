/** Reads a setting of the metadata, and reports or changes one that is refused. */
import { type Fix, type Problem, problem } from "../../../base/problem";
import type { Location } from "../../../base/span";
import type { Setting } from "../../../vela/definition/written";

export function invalid(location: Location, message: string, fixes: readonly Fix[] = []): Problem {
  return { ...problem("error", "invalid-metadata", location, message), fixes };
}

export function changing({ valueLocation, field }: Setting, value: string): Fix[] {
  const text = field ? JSON.stringify(value) : value;
  return [{ title: `Change to ${value}`, edits: [{ span: valueLocation.span, text }] }];
}

/** What Helm will still replace cannot be judged. */
export function textOf(setting: Setting | undefined): string | undefined {
  return typeof setting?.value === "string" && !setting.value.includes("{{") ? setting.value : undefined;
}
