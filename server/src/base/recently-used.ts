import { LRUCache } from "lru-cache";
import { Attached } from "./attached";

interface Hold<Value extends object> {
  firm?: Value;
  loose?: WeakRef<Value>;
}

/**
 * A value for each version of a file. Only the files used last are sure to keep one, for the version used last.
 * The others are left to the garbage collector, so whoever still holds one gets that very one again.
 */
export class RecentlyUsed<Version extends { readonly uri: string }, Value extends object> {
  private readonly holds = new Attached<Version, Hold<Value>>();
  private readonly recent: LRUCache<string, Hold<Value>>;

  constructor(
    count: number,
    private readonly make: () => Value,
  ) {
    this.recent = new LRUCache({ max: count, dispose: loosen });
  }

  get(version: Version): Value {
    let hold = this.holds.get(version);
    if (hold === undefined) this.holds.set(version, (hold = {}));
    this.recent.set(version.uri, hold);
    return (hold.firm ??= hold.loose?.deref() ?? this.make());
  }
}

function loosen<Value extends object>(hold: Hold<Value>): void {
  hold.loose = hold.firm && new WeakRef(hold.firm);
  hold.firm = undefined;
}
