import { setFlagsFromString } from "node:v8";

/** Most commands are over before V8's top tier could pay, and its compiler takes a core from the engine. */
export function postponeOptimising(): void {
  setFlagsFromString("--no-opt");
  setTimeout(() => setFlagsFromString("--opt"), 500).unref();
}
