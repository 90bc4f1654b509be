import type { Environment } from "./environment";

/** Keeps what was worked out about a file, until anything that the file asked its environment for may have changed. */
export class PerRevision<Key extends object, Value> {
  private readonly entries = new WeakMap<Key, { environment: Environment; revision: number; value: Value }>();

  get(key: Key, uri: string, environment: Environment, make: () => Value): Value {
    const entry = this.entries.get(key);
    const revision = environment.revisionOf(uri);
    if (entry?.environment === environment && entry.revision === revision) return entry.value;
    const value = make();
    this.entries.set(key, { environment, revision, value });
    return value;
  }
}
