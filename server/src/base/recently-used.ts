import { LRUCache } from "lru-cache";

/**
 * A value for each key, of which only the latest used are sure to stay in memory. The others are left to the
 * garbage collector, so a key never has two values at once: whoever still holds one gets that very one again.
 */
export class RecentlyUsed<Value extends object> {
  private readonly kept: LRUCache<string, Value>;
  private readonly alive = new Map<string, WeakRef<Value>>();
  private readonly collected = new FinalizationRegistry<string>((key) => {
    if (this.alive.get(key)?.deref() === undefined) this.alive.delete(key);
  });

  constructor(
    count: number,
    private readonly make: () => Value,
  ) {
    this.kept = new LRUCache({ max: count });
  }

  get(key: string): Value {
    const value = this.kept.get(key) ?? this.alive.get(key)?.deref() ?? this.made(key);
    this.kept.set(key, value);
    return value;
  }

  private made(key: string): Value {
    const value = this.make();
    this.alive.set(key, new WeakRef(value));
    this.collected.register(value, key);
    return value;
  }
}
