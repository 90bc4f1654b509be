/** Holds V8's heap near what is in use. A program cannot choose the options that Node starts it with. */
import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/** The space for new objects has two halves, which double until they pass this: to 4 MB each, and not to 16. */
const enoughForNewObjects = 3 * 2 ** 20;

export function keepHeapSmall(): void {
  // Where memory is plentiful, V8 would let garbage grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=20");

  // V8 reads `--max-semi-space-size` only at its start, but this flag each time. It shrinks the space when idle.
  let isEnough = false;
  const setGrowth = (): void => setFlagsFromString(`--semi-space-growth-factor=${isEnough ? 1 : 2}`);
  new PerformanceObserver(() => {
    const wasEnough = isEnough;
    isEnough = roomForNewObjects() > enoughForNewObjects;
    if (isEnough !== wasEnough) setGrowth();
  }).observe({ entryTypes: ["gc"] });
  // Each new thread puts the flag back.
  process.on("worker", (worker) => worker.once("online", setGrowth));
}

export function roomForNewObjects(): number {
  const space = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space");
  return space ? space.space_used_size + space.space_available_size : 0;
}
