/**
 * Like a `WeakMap`, but each value hangs on its key. What a `WeakMap` holds outlives V8's quick collections, even
 * under a dead key, so the analysis of each keystroke would be copied twice and then wait for a full one.
 * A key must not be frozen, nor be another's prototype.
 */
export class Attached<Key extends object, Value> {
  private readonly slot = Symbol();

  has(key: Key): boolean {
    return Object.hasOwn(key, this.slot);
  }

  get(key: Key): Value | undefined {
    return (key as Record<symbol, Value>)[this.slot];
  }

  /** Neither a copy of the key nor a comparison sees it. */
  set(key: Key, value: Value): void {
    Object.defineProperty(key, this.slot, { value, configurable: true });
  }
}
