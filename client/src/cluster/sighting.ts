import type { ApplicationName, ApplicationSummary, Focus } from "../../../server/src/protocol";

/** What is known of the Application of some name. With nothing set, the cluster has yet to answer. */
export interface Sighting {
  readonly summary?: ApplicationSummary;
  /** The cluster has none of that name. */
  readonly isAbsent?: boolean;
  /** Why the summary may be out of date, or is missing. */
  readonly stale?: string;
}

export function isSame(a: ApplicationName, b: ApplicationName): boolean {
  return a.name === b.name && a.namespace === b.namespace;
}

/** What one watch must cover to serve all of these; nothing if they show nothing. */
export function jointFocus(parts: readonly Focus[]): Focus | undefined {
  const byKey = new Map(
    parts
      .flatMap((part) => part.applications)
      .map(({ namespace, name }) => [`${namespace}/${name}`, { namespace, name }]),
  );
  const others = parts.some((part) => part.others);
  return others || byKey.size > 0 ? { applications: [...byKey.values()], others } : undefined;
}
