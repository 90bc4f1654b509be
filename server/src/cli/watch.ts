/** `vela-ls watch`: one Application's health, each time that it changes. */
import { stringifyJson } from "../base/json";
import { ApplicationFeed } from "../cluster/application-feed";
import type { ClusterConnection } from "../cluster/connection";
import { ClusterError } from "../cluster/failure";
import { Evaluator } from "../cue/engine/evaluator";
import { WorkerEngine } from "../host/worker-engine";
import { isObjectName } from "../kubernetes/name-syntax";
import type { ApplicationName, ApplicationSummary, ClusterFailure } from "../protocol";
import { type ClusterOptions, connectionFor } from "./cluster-target";
import { describeSighting } from "./health-text";
import { UsageError } from "./usage-error";

export interface WatchOptions extends ClusterOptions {
  json?: boolean;
}

/** What is known of one Application at one moment. */
export interface Sighting extends ApplicationName {
  /** Absent while there is no such Application. */
  readonly summary?: ApplicationSummary;
  /** Why that may be out of date. */
  readonly stale?: ClusterFailure;
}

/** Tells of each change, through every fault, until it is disposed. */
export function follow(
  connection: ClusterConnection,
  evaluator: Evaluator,
  only: ApplicationName,
  tell: (sighting: Sighting) => void,
): { dispose(): void } {
  let summary: ApplicationSummary | undefined;
  return new ApplicationFeed(
    connection,
    evaluator,
    ({ changed, removed, stale }) => {
      summary = changed[0] ?? (summary && removed.includes(summary.uid) ? undefined : summary);
      tell({ ...only, summary, stale });
    },
    { only },
  );
}

/** It goes on until it is interrupted, and gives an exit code only if it cannot start. */
export async function runWatch(name: string, options: WatchOptions, engineFolder: string): Promise<number> {
  for (const each of [name, options.namespace ?? "default"])
    if (!isObjectName(each)) throw new UsageError(`${JSON.stringify(each)} is no valid name.`);
  let connection: ClusterConnection;
  try {
    connection = await connectionFor(options);
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    console.error(`vela-ls: ${error.message}`);
    return 1;
  }

  // An interruption is the ordinary way to end.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(0));
  let last = "";
  follow(
    connection,
    new Evaluator(new WorkerEngine(engineFolder)),
    { namespace: connection.target.namespace, name },
    (sighting) => {
      const text = options.json ? lineOf(sighting) : describeSighting(sighting);
      if (text !== last)
        process.stdout.write(`${options.json ? "" : `${new Date().toTimeString().slice(0, 8)} `}${text}\n`);
      last = text;
    },
  );
  return new Promise(() => {});
}

function lineOf({ name, namespace, summary, stale }: Sighting): string {
  const healthy = summary?.health === "healthy" && stale === undefined;
  const result = {
    healthy,
    ...(summary ?? { name, namespace, health: stale ? "unknown" : "absent" }),
    stale,
  };
  return stringifyJson({ file: null, name, healthy, result, diagnostics: [] });
}
