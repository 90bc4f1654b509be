import assert from "node:assert/strict";
import type { ApplicationChanges, ApplicationSummary, ClusterFailureKind } from "../../server/src/protocol";
import { eventually } from "./cluster";

/** Keeps what a client would show of a watch. Its assertions wait until they hold. */
export class FeedRecorder {
  readonly log: ApplicationChanges[] = [];
  private readonly byUid = new Map<string, ApplicationSummary>();

  readonly record = (changes: ApplicationChanges) => {
    this.log.push(changes);
    for (const summary of changes.changed) this.byUid.set(summary.uid, summary);
    for (const uid of changes.removed) this.byUid.delete(uid);
  };

  get state() {
    return this.log.at(-1);
  }

  summary(name: string) {
    const found = [...this.byUid.values()].find((each) => each.name === name);
    assert.ok(found, `${name} is not shown`);
    return found;
  }

  get names() {
    return [...this.byUid.values()].map(({ name }) => name).sort();
  }

  live(...names: string[]) {
    return eventually(() => {
      assert.ok(this.state);
      assert.deepEqual([this.state.stale, this.names], [undefined, names]);
    });
  }

  stale(kind: ClusterFailureKind) {
    return eventually(() => assert.equal(this.state?.stale?.kind, kind));
  }

  shows(name: string, expected: Partial<ApplicationSummary>) {
    return eventually(() => {
      const summary = [...this.byUid.values()].find((each) => each.name === name);
      assert.deepEqual({ ...summary, ...expected }, summary);
      return summary!;
    });
  }
}
