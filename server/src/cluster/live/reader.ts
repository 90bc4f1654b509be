/** How an Application's health gets at the cluster. Reading never waits: what is not there yet says so. */
import type { ClusterFailure, LiveName } from "../../protocol";
import type { Resource } from "../../vela/model";

/** Objects of one kind. A kind without namespaces pays no heed to `namespace`. */
export type Scope = Omit<LiveName, "name">;

export interface Listing {
  readonly objects: readonly Resource[];
  readonly isLoading: boolean;
  /** Why `objects` may be out of date or incomplete. A kind that the cluster lacks simply has none. */
  readonly failure?: ClusterFailure;
}

export interface Selectors {
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
}

/** One for each look at an Application. What it is asked for is watched, and a change there brings a new look. */
export interface Reader {
  /** Those with the Application's labels. */
  labelled(scope: Scope): Listing;
  /** Those with its labels or its name. */
  namesakes(scope: Scope): Listing;
  /** The selectors only save traffic: more may come. */
  selected(scope: Scope, selectors: Selectors): Listing;
  /** An object that stays the same for as long as `stamp` does. */
  fixed(name: LiveName, stamp: string): Listing;
}

export function selectingName(name: string): { fieldSelector: string } {
  return { fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}` };
}

export function readNamed(reader: Reader, object: LiveName): Listing {
  return reader.selected(object, selectingName(object.name));
}
