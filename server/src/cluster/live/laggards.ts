/** Only pods tell a failing rollout from a slow one, so those of a few long rollouts are watched unasked. */
import type { ApplicationSummary } from "../../protocol";

/** Most rollouts are over by then, and cost no watch. */
const patienceMs = 10_000;

/** Each costs about three watches. */
const most = 10;

export class Laggards {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  /** The one that has lagged longest comes first. */
  private readonly overdue = new Set<string>();

  /** `onWatched` is told of each Application whose turn has come. */
  constructor(private readonly onWatched: (key: string) => void) {}

  has(key: string): boolean {
    return this.overdue.has(key) && this.watched.includes(key);
  }

  note(key: string, { components }: Pick<ApplicationSummary, "components">): void {
    if (!components.some(({ health, isStalled }) => health === "progressing" || isStalled)) this.forget(key);
    else if (!this.timers.has(key))
      this.timers.set(
        key,
        setTimeout(() => this.add(key), patienceMs),
      );
  }

  forget(key: string): void {
    const wasWatched = this.has(key);
    clearTimeout(this.timers.get(key));
    this.timers.delete(key);
    this.overdue.delete(key);
    const successor = wasWatched ? this.watched[most - 1] : undefined;
    if (successor !== undefined) this.onWatched(successor);
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  private add(key: string): void {
    this.overdue.add(key);
    if (this.has(key)) this.onWatched(key);
  }

  private get watched(): string[] {
    return [...this.overdue].slice(0, most);
  }
}
