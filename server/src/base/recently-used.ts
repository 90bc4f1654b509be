import { LRUCache } from "lru-cache";
import { Attached } from "./attached";

interface Hold<Value extends object> {
  firm?: Value;
  loose?: WeakRef<Value>;
}

/**
 * A value for each version of a file. Only the files used last are sure to keep theirs.
 * The others are left to the garbage collector, so whoever still holds one gets that very one again.
 */
export class RecentlyUsed<Version extends { readonly uri: string }, Value extends object> {
  private readonly holds = new Attached<Version, Hold<Value>>();
  private readonly recent: LRUCache<string, Hold<Value>>;

  constructor(
    count: number,
    private readonly make: () => Value,
  ) {
    // A displaced version mostly dies, and its value with it. A `WeakRef` would keep that until a full collection.
    this.recent = new LRUCache({
      max: count,
      dispose: (hold, _, reason) => reason === "evict" && loosen(hold),
    });
  }

  get(version: Version): Value {
    let hold = this.holds.get(version);
    if (hold === undefined) this.holds.set(version, (hold = {}));
    this.recent.set(version.uri, hold);
    return (hold.firm ??= hold.loose?.deref() ?? this.make());
  }

  /** For a version that lives on, though another has taken its place. */
  release(version: Version): void {
    const hold = this.holds.get(version);
    if (hold) loosen(hold);
  }
}

function loosen<Value extends object>(hold: Hold<Value>): void {
  if (hold.firm) hold.loose = new WeakRef(hold.firm);
  hold.firm = undefined;
}
