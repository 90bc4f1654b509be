/** What the actions send to the server, and how they wait for its answer. */
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type ApplicationParams,
  type Attempt,
  type ComponentPlace,
  type LiveName,
  unfollowRequest,
} from "../../../server/src/protocol";
import type { Subject } from "../cluster/subject";
import { showError, showProgress } from "../notify";

let lastId = 0;

export function newStreamId(): number {
  return ++lastId;
}

/** A server that has stopped follows nothing. */
export function unfollow(client: LanguageClient, id: number): void {
  if (client.isRunning()) client.sendRequest(unfollowRequest, { id }).catch(() => {});
}

export function paramsOf({ target, application: { uid, name, namespace } }: Subject): ApplicationParams {
  return { target, application: { uid, name, namespace } };
}

/** Shows progress while it waits, and the failure if there is one. */
export async function outcomeOf<T>(title: string, request: Promise<Attempt<T>>): Promise<T | undefined> {
  const { value, failure } = await showProgress(title, request);
  if (failure) showError(failure.message);
  return value;
}

export function placeOf({ name, cluster, namespace }: ComponentPlace): ComponentPlace {
  return { name, cluster, namespace };
}

/** Of a summary, only what names the object. */
export function liveNameOf({ cluster, apiVersion, kind, namespace, name }: LiveName): LiveName {
  return { cluster, apiVersion, kind, namespace, name };
}
