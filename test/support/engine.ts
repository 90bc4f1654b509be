import path from "node:path";
import type { Engine } from "../../server/src/cue/engine/engine";
import { WorkerEngine } from "../../server/src/host/worker-engine";

export const dist = path.resolve(__dirname, "../../dist");

/** One engine for all tests. Its deadline is long, so that a busy machine fails none. */
export const engine = new WorkerEngine(dist, { milliseconds: 50_000 });

/** The same, but it parses a template and its inputs as one text each time, as KubeVela does. */
export const joiningEngine: Engine = {
  run: (work) =>
    engine.run((cue) =>
      work((operation, args) => {
        const { text, inputs } = args as { text: string; inputs?: string };
        return cue(operation, inputs ? { ...args, text: text + inputs, inputs: undefined } : args);
      }),
    ),
};
