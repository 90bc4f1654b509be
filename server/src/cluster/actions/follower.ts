/** Looks at a cluster again whenever something that the last look read has changed. */
import { stringAt } from "../../base/json";
import { messageOf } from "../../base/problem";
import type { ApplicationIdentity, ApplicationName } from "../../protocol";
import type { Resource } from "../../vela/model";
import type { ClusterConnection } from "../connection";
import { readNamed, type Reader } from "../live/reader";
import { type Look, Store } from "../live/store";
import { liveNameOf } from "./application";

/** Changes this close together cost one look. */
const batchMs = 50;

export class Follower {
  private readonly store: Store;
  private due?: NodeJS.Timeout;

  /** `owner` is the Application whose labelled objects `look` may read. */
  constructor(
    connection: ClusterConnection,
    private readonly owner: ApplicationName,
    private readonly look: (reader: Look) => void,
    private readonly onError: (message: string) => void,
  ) {
    this.store = new Store(connection, () => this.schedule());
    this.schedule();
  }

  dispose(): void {
    // It stays set, so that nothing is scheduled again.
    this.schedule();
    clearTimeout(this.due);
    this.store.dispose();
  }

  private schedule(): void {
    this.due ??= setTimeout(() => {
      this.due = undefined;
      const reader = this.store.look(this.owner, true);
      try {
        this.look(reader);
      } catch (error) {
        this.onError(messageOf(error));
      }
      reader.finish();
    }, batchMs);
  }
}

/** `trouble` says why there is none, or why it may be out of date. */
export function followApplication(
  reader: Reader,
  identity: ApplicationIdentity,
): { application?: Resource; trouble?: string } {
  const { objects, isLoading, failure } = readNamed(reader, liveNameOf(identity));
  const application = objects.find(({ metadata }) => stringAt(metadata, "uid") === identity.uid);
  const isGone = application === undefined && !isLoading;
  return {
    application,
    trouble: failure?.message ?? (isGone ? `${identity.name} has been deleted.` : undefined),
  };
}
