/** A write can be over, and its button stand for the next approval, before a double click's second half. */
const doubleClickMs = 500;

/** Drops a click while the same one is still at work, or has only just been made. */
export class SingleClicks {
  private readonly busy = new Set<string>();
  private last?: { key: string; time: number };

  constructor(private readonly now = () => performance.now()) {}

  async run<T>(key: string, work: () => Promise<T>): Promise<T | undefined> {
    const time = this.now();
    if (this.busy.has(key) || (this.last?.key === key && time - this.last.time < doubleClickMs)) return;
    this.last = { key, time };
    this.busy.add(key);
    try {
      return await work();
    } finally {
      this.busy.delete(key);
    }
  }
}
