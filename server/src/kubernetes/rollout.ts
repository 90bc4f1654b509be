/** Whether replacing an object by another version ends its running pods. */
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonObject, listAt, stringAt, valueAt } from "../base/json";

/** Their template is for pods that are yet to come. */
const leavePodsAlone = ["CronJob", "Job", "PodTemplate", "ReplicaSet", "ReplicationController"];

/** A custom kind with a pod template is taken to roll out as a Deployment does. No `after` means that it is deleted. */
export function restartsPods(before: JsonObject, after: JsonObject | undefined): boolean {
  const kind = stringAt(before, "kind") ?? "";
  if (kind === "Pod") return after === undefined || !isDeepStrictEqual(imagesOf(before), imagesOf(after));
  if (listAt(before, "spec", "template", "spec", "containers").length === 0) return false;
  if (after === undefined) return true;
  const isHeld =
    leavePodsAlone.includes(kind) ||
    valueAt(after, "spec", "paused") === true ||
    stringAt(after, "spec", "updateStrategy", "type") === "OnDelete";
  const [old, now] = [before, after].map((each) => withoutBlanks(valueAt(each, "spec", "template")));
  return !isHeld && !isDeepStrictEqual(old, now);
}

function imagesOf(pod: JsonObject): unknown[] {
  return listAt(pod, "spec", "containers").map((container) => valueAt(container, "image"));
}

/** The API server keeps no null, no empty list and no empty map of labels, so they start no rollout. */
function withoutBlanks(value: Json | undefined): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isObject(value)) return value;
  const isBlank = (key: string, field: Json): boolean =>
    field === null ||
    (typeof field === "object" &&
      Object.keys(field).length === 0 &&
      (Array.isArray(field) || /^(labels|annotations|nodeSelector|resources|limits|requests)$/.test(key)));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) =>
      isBlank(key, field) ? [] : [[key, withoutBlanks(field)]],
    ),
  );
}
