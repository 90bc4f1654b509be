import path from "node:path";
import { WorkerEngine } from "../../server/src/host/worker-engine";

export const dist = path.resolve(__dirname, "../../dist");

/** One engine for all tests. Its deadline is long, so that a busy machine fails none. */
export const engine = new WorkerEngine(dist, { milliseconds: 50_000 });
