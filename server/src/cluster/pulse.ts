/** A quiet watch and a dead one look alike, so each cluster that is watched is asked for a sign of life. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ClusterFailure, ClusterFailureKind } from "../protocol";
import { hubCluster } from "../vela/application/placements";
import type { ClusterConnection } from "./connection";
import { failureOf } from "./failure";

export interface PulseTiming {
  readonly everyMs: number;
  readonly patienceMs: number;
}

/** Told of each probe that fails, and with nothing of the first to succeed after that. */
export type PulseListener = (failure?: ClusterFailure) => void;

/** Any other failure is an answer. */
const outages: readonly ClusterFailureKind[] = ["unreachable", "timeout", "credentials", "kubeconfig"];

const pulses = new WeakMap<ClusterConnection, Map<string, Pulse>>();

/** All who listen to one cluster share its probes. Gives the function that stops listening. */
export function takePulse(
  connection: ClusterConnection,
  cluster: string,
  timing: PulseTiming,
  listener: PulseListener,
): () => void {
  const byCluster = pulses.get(connection) ?? new Map<string, Pulse>();
  const pulse = byCluster.get(cluster) ?? new Pulse(connection, cluster, timing);
  pulses.set(connection, byCluster.set(cluster, pulse));
  pulse.listeners.add(listener);
  return () => {
    if (!pulse.listeners.delete(listener) || pulse.listeners.size > 0) return;
    pulse.stop.abort();
    byCluster.delete(cluster);
  };
}

class Pulse {
  readonly listeners = new Set<PulseListener>();
  readonly stop = new AbortController();

  constructor(
    private readonly connection: ClusterConnection,
    private readonly cluster: string,
    private readonly timing: PulseTiming,
  ) {
    void this.run();
  }

  private async run(): Promise<void> {
    const { signal } = this.stop;
    for (let failures = 0; ;) {
      const pause = this.timing.everyMs * Math.min(1 + failures / 4, 5);
      await sleep(pause, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      const failure = await this.probe();
      if (failure || failures > 0) for (const listener of [...this.listeners]) listener(failure);
      failures = failure ? failures + 1 : 0;
    }
  }

  private async probe(): Promise<ClusterFailure | undefined> {
    const { cluster, timing, stop } = this;
    try {
      await this.connection.send({
        path: "/version",
        cluster,
        timeoutMs: timing.patienceMs,
        signal: stop.signal,
      });
      return undefined;
    } catch (error) {
      const failure = failureOf(error);
      // A gateway may report a cluster that it cannot dial as an error of its own.
      const isOut = outages.includes(failure.kind) || (failure.kind === "refused" && cluster !== hubCluster);
      return isOut ? failure : undefined;
    }
  }
}
