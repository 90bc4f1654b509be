/** Stands for the kubelet of a cluster without nodes: it writes each pod's status. */
import { setTimeout as sleep } from "node:timers/promises";
import type { TestCluster } from "./cluster";

export type PodState = "ready" | "crashing" | "pending";

export class Kubelet {
  private readonly states = new Map<string, PodState>();
  private isStopped = false;

  constructor(private readonly cluster: TestCluster) {
    void this.run();
  }

  /** For the pods, now and to come, that have a container of this image or name. Any other becomes ready. */
  async set(imageOrName: string, state: PodState) {
    this.states.set(imageOrName, state);
    await this.sync();
  }

  stop() {
    this.isStopped = true;
  }

  private async run() {
    while (!this.isStopped) {
      // A test may have stopped the API server.
      await this.sync().catch(() => undefined);
      await sleep(200, undefined, { ref: false });
    }
  }

  private async sync() {
    for (const { metadata, spec, status } of (await this.cluster.api("GET", "/api/v1/pods")).items) {
      const keys = spec.containers.flatMap(({ image, name }) => [image, name]);
      const state = keys.map((key) => this.states.get(key)).find(Boolean) ?? "ready";
      if (state === "pending" || status.containerStatuses?.[0].ready === (state === "ready")) continue;
      const path = `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/status`;
      // The pod may have gone since.
      await this.cluster.api("PATCH", path, { status: podStatus(spec, state) }).catch(() => undefined);
    }
  }
}

function podStatus({ containers }, state: PodState) {
  const ready = state === "ready";
  const now = new Date().toISOString().replace(/\.\d+/, "");
  const waiting = { reason: "CrashLoopBackOff", message: "back-off 10s restarting failed container" };
  return {
    phase: "Running",
    conditions: [{ type: "Ready", status: ready ? "True" : "False", lastTransitionTime: now }],
    containerStatuses: containers.map(({ name, image }) => ({
      name,
      image,
      imageID: "",
      ready,
      restartCount: ready ? 0 : 3,
      state: ready ? { running: { startedAt: now } } : { waiting },
      lastState: ready ? {} : { terminated: { exitCode: 1, reason: "Error" } },
    })),
  };
}
