/** Only pods tell a failing rollout from a slow one, so those of a few long rollouts are watched unasked. */
import type { ApplicationSummary } from "../../protocol";

/** Most rollouts are over by then, and cost no watch. */
const patienceMs = 10_000;

/** Each costs about three watches. */
const most = 10;

export class Laggards {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly overdue = new Set<string>();
  /** The latest of those, so that some that stay broken do not keep out all others. */
  private watched: readonly string[] = [];

  /** `onChange` is told of each Application that gains or loses its turn. */
  constructor(private readonly onChange: (key: string) => void) {}

  has(key: string): boolean {
    return this.watched.includes(key);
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
    clearTimeout(this.timers.get(key));
    this.timers.delete(key);
    if (this.overdue.delete(key)) this.choose();
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  private add(key: string): void {
    this.overdue.add(key);
    this.choose();
  }

  private choose(): void {
    const before = this.watched;
    this.watched = [...this.overdue].slice(-most);
    for (const key of [...before, ...this.watched])
      if (before.includes(key) !== this.has(key)) this.onChange(key);
  }
}
