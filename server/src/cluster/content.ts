/** What an author has written of an object, apart from what servers and tools add. */
import { isDeepStrictEqual } from "node:util";
import { type Json, objectAt, stringAt, valueAt } from "../base/json";
import { asGoKeeps, isSameSpec } from "../vela/application/stored-spec";
import type { Resource } from "../vela/model";
import { followsDefinitions } from "../vela/revision";
import { publishVersionPath } from "./switches";

/** The labels and annotations in which tools keep their own notes. */
const bookkeeping = new Set([
  "app.oam.dev/app-revision-hash",
  "app.oam.dev/appRevision",
  "app.oam.dev/last-applied-configuration",
  "app.oam.dev/last-applied-time",
  "app.oam.dev/revision",
  "deployment.kubernetes.io/revision",
  "kubectl.kubernetes.io/last-applied-configuration",
  "oam.dev/kubevela-version",
  "oam.dev/render-hash",
]);

export function isBookkeeping(key: string): boolean {
  return bookkeeping.has(key);
}

export function contentOf(object: Resource): Resource {
  const { name, namespace } = objectAt(object, "metadata") ?? {};
  const maps = ["labels", "annotations"].flatMap((map): [string, Json][] => {
    const kept = Object.entries(objectAt(object, "metadata", map) ?? {}).filter(
      ([key]) => !isBookkeeping(key),
    );
    return kept.length > 0 ? [[map, Object.fromEntries(kept)]] : [];
  });
  const content: Resource = {
    ...object,
    metadata: { ...(name && { name }), ...(namespace && { namespace }), ...Object.fromEntries(maps) },
  };
  if (object.kind === "Application" && object.spec) content.spec = asGoKeeps(object.spec);
  delete content.status;
  return content;
}

/** Whether writing one over the other would change nothing that matters. */
export function isSame(a: Resource, b: Resource): boolean {
  const whole = (object: Resource): unknown[] => [
    contentOf(object),
    ...["finalizers", "ownerReferences"].map((key) => valueAt(object, "metadata", key)),
  ];
  return isDeepStrictEqual(whole(a), whole(b));
}

/** For two Applications. A change of labels, or of other annotations, deploys nothing. */
export function isSameVersion(before: Resource, after: Resource): boolean {
  return (
    isSameSpec(before.spec, after.spec) &&
    stringAt(before, ...publishVersionPath) === stringAt(after, ...publishVersionPath) &&
    followsDefinitions(before) === followsDefinitions(after)
  );
}
