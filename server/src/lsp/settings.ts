/** Reads the client's `kubevela` settings. What is malformed counts as not set. */
import { type Json, objectAt, stringAt, stringsAt, valueAt } from "../base/json";
import { parseLevel } from "../features/levels";
import type { Options } from "../vela/environment";
import { parseVersion } from "../vela/version";
import type { ClusterName } from "../workspace/library";

export function definitionPaths(settings: Json | undefined): string[] {
  return stringsAt(section(settings), "definitions", "paths").filter(Boolean);
}

export function optionsOf(settings: Json | undefined): Options {
  const own = section(settings);
  const severities = Object.entries(objectAt(own, "rules") ?? {}).flatMap(([code, level]) => {
    const parsed = typeof level === "string" ? parseLevel(`${code}=${level}`) : "";
    return typeof parsed === "string" ? [] : [[parsed.code, parsed.level] as const];
  });
  return {
    version: parseVersion(stringAt(own, "version")),
    severities: Object.fromEntries(severities),
    besideCueExtension: stringAt(own, "cue", "basics") === "off",
  };
}

/** A client that knows nothing of trust has already chosen to run us here. */
export function isTrusted(settings: Json | undefined): boolean {
  return valueAt(section(settings), "trusted") !== false;
}

export function lastCluster(settings: Json | undefined): ClusterName | undefined {
  const [context, server, namespace] = ["context", "server", "namespace"].map((key) =>
    stringAt(section(settings), "lastCluster", key),
  );
  return context && server ? { context, server, namespace: namespace ?? "default" } : undefined;
}

/** Clients differ in whether they wrap the settings in their section's name. */
function section(settings: Json | undefined): Json | undefined {
  return valueAt(settings, "kubevela") ?? settings;
}
