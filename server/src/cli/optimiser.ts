import { setFlagsFromString } from "node:v8";

/** Most commands are over before optimised JavaScript could pay, and making it takes a core from the engine. */
export function postponeOptimising(): void {
  setFlagsFromString("--no-opt");
  setTimeout(() => setFlagsFromString("--opt"), 500).unref();
}
