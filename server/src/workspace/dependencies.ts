/** Which files have asked for which others, and so when the surroundings of each last changed. */
export class Dependencies {
  private clock = 0;
  private lastOfAll = 0;
  private readonly last = new Map<string, number>();
  /** By the file that was asked for. An entry that no longer holds costs one needless check, so it stays. */
  private readonly askers = new Map<string, Set<string>>();

  note(asker: string, answer: string): void {
    this.askers.set(answer, (this.askers.get(answer) ?? new Set()).add(asker));
  }

  revisionOf(uri: string): number {
    return Math.max(this.lastOfAll, this.last.get(uri) ?? 0);
  }

  /** For a change that may alter which file answers. */
  touchAll(): void {
    this.lastOfAll = ++this.clock;
  }

  /** For a change inside one file. It reaches those that asked for it, and those that asked for them. */
  touchAskersOf(uri: string): void {
    this.clock++;
    // A set's iterator also visits what is added on the way.
    const reached = new Set(this.askers.get(uri));
    for (const each of reached) {
      this.last.set(each, this.clock);
      for (const asker of this.askers.get(each) ?? []) reached.add(asker);
    }
  }
}
