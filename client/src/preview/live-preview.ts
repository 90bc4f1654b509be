import { setTimeout as sleep } from "node:timers/promises";
import type { Preview } from "../../../server/src/protocol";

export interface Snapshot extends Preview {
  /** Rises with every change; the editor rereads a file only when its time has moved on. */
  modified: number;
}

/** Most first answers come sooner, and a notice before them would only flicker. */
const patienceMs = 300;

/**
 * The newest answer for one preview. One request is under way at a time, so answers cannot overtake each
 * other, and a preview keeps moving during steady typing instead of being cancelled at every key.
 */
export class LivePreview {
  private snapshot: Snapshot | undefined;
  private outdated = true;
  private gaveNotice = false;
  private underWay: Promise<Snapshot> | undefined;
  private patience: Promise<void> | undefined;

  constructor(
    private readonly request: () => Promise<Preview>,
    private readonly onChange: () => void,
  ) {}

  get stale(): boolean {
    return this.snapshot?.stale ?? false;
  }

  /** Waits only for the first answer; after that the text on show stays until there is a newer one. */
  async read(): Promise<Snapshot> {
    return this.snapshot ?? (this.underWay ??= this.ask());
  }

  /** Gives `notice` in place of a first answer that is slow to come. The answer is then a change. */
  async readOr(notice: string): Promise<Snapshot> {
    await Promise.race([this.read(), (this.patience ??= sleep(patienceMs))]);
    this.gaveNotice ||= this.snapshot === undefined;
    return this.snapshot ?? { text: notice, stale: false, modified: 0 };
  }

  /** True once, when an answer has taken the place of the notice. */
  replacesNotice(): boolean {
    if (!this.gaveNotice || this.snapshot === undefined) return false;
    this.gaveNotice = false;
    return true;
  }

  invalidate(): void {
    this.outdated = true;
  }

  /** Asks again if anything has changed since the last request. */
  update(): void {
    if (this.outdated) this.underWay ??= this.ask();
  }

  private async ask(): Promise<Snapshot> {
    this.outdated = false;
    const { text, stale } = await this.request().catch((error: unknown) => this.failure(error));
    this.underWay = undefined;
    if (this.snapshot?.text !== text || this.snapshot.stale !== stale) {
      this.snapshot = { text, stale, modified: Math.max(Date.now(), (this.snapshot?.modified ?? 0) + 1) };
      this.onChange();
    }
    this.update();
    return this.snapshot;
  }

  /** The server is gone, or the source file is. */
  private failure(error: unknown): Preview {
    const reason = error instanceof Error ? error.message : String(error);
    return { text: this.snapshot?.text ?? `No preview: ${reason}`.replace(/^/gm, "# "), stale: true };
  }
}
