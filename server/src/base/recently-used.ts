import { LRUCache } from "lru-cache";

/**
 * A value for each key, of which only the latest used are sure to stay in memory. The others are left to the
 * garbage collector, so a key never has two values at once: whoever still holds one gets that very one again.
 */
export class RecentlyUsed<Value extends object> {
  private readonly kept: LRUCache<string, Value>;
  private readonly released = new Map<string, WeakRef<Value>>();
  private readonly collected = new FinalizationRegistry<string>((key) => {
    if (this.released.get(key)?.deref() === undefined) this.released.delete(key);
  });

  constructor(
    count: number,
    private readonly make: () => Value,
  ) {
    this.kept = new LRUCache({
      max: count,
      dispose: (value, key) => void this.released.set(key, new WeakRef(value)),
    });
  }

  get(key: string): Value {
    const kept = this.kept.get(key);
    if (kept) return kept;
    const value = this.released.get(key)?.deref() ?? this.made(key);
    this.released.delete(key);
    this.kept.set(key, value);
    return value;
  }

  private made(key: string): Value {
    const value = this.make();
    this.collected.register(value, key);
    return value;
  }
}
