import { Abandoned } from "../cue/engine/engine";
import { type Core, until } from "../features/core";
import type { Workspace } from "../workspace/workspace";

/** Makes the newest edit win: each change of the workspace ends the evaluations that began before it. */
export class Revisions {
  private current = new AbortController();

  constructor(
    readonly core: Core,
    private readonly workspace: Workspace,
  ) {}

  advance(): void {
    // Without a reason, Node would build an error and its stack at each keystroke.
    this.current.abort("edited");
    this.current = new AbortController();
  }

  /** Throws `Abandoned` if the workspace changes meanwhile. */
  async onCurrent<T>(work: (core: Core) => Promise<T>): Promise<T> {
    const { signal } = this.current;
    const result = await work(until(this.core, signal));
    if (signal.aborted) throw new Abandoned();
    return result;
  }

  /** Starts again after each change. What the change did not touch is then in the cache. */
  async onNewest<T>(work: (core: Core) => Promise<T>): Promise<T> {
    for (;;) {
      await this.workspace.ready;
      try {
        return await this.onCurrent(work);
      } catch (error) {
        if (!(error instanceof Abandoned)) throw error;
      }
    }
  }
}
