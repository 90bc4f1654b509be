/** What a cluster or KubeVela wrote into an object, and an author would not. */
import {
  formatPath,
  isObject,
  type Json,
  type JsonObject,
  type JsonPath,
  listAt,
  objectAt,
  stringAt,
  valueAt,
} from "../../base/json";
import { patternOf } from "../paths";
import { isCustomKind } from "./manifest";

const addedByKubeVela =
  /^metadata\.labels\.(app\.oam\.dev\/(name|component|appRevision|namespace|resourceType)|workload\.oam\.dev\/type|trait\.oam\.dev\/(type|resource))$/;

const addedByCluster = [
  /^metadata\.(uid|resourceVersion|generation|selfLink|managedFields|deletionTimestamp|deletionGracePeriodSeconds)$/,
  /^metadata\.annotations\.(.*\/last-applied-(configuration|time)|deployment\.kubernetes\.io\/revision)$/,
];

/** An author may write these too, so they go only from an object that was read from a cluster. */
const addedWhenLive = [
  /^metadata\.(ownerReferences|finalizers)$/,
  /^metadata\.labels\.(app\.oam\.dev\/(cluster|app-revision-hash)|oam\.dev\/render-hash)$/,
  /^metadata\.annotations\.(oam\.dev\/kubevela-version|deprecated\.daemonset\.template\.generation)$/,
  /^metadata\.annotations\.(pv|volume|volume\.beta)\.kubernetes\.io\/(bind-|bound-|selected-|storage-prov)/,
  /\.annotations\.kubectl\.kubernetes\.io\/restartedAt$/,
];

/** The object without its noise, and the paths of what was dropped. */
export function withoutNoise(object: JsonObject): { object: JsonObject; dropped: string[] } {
  const dropped: string[] = [];
  const clean = (value: Json, path: JsonPath): Json => {
    if (Array.isArray(value)) return value.map((item, index) => clean(item, [...path, index]));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).flatMap(([key, child]): [string, Json][] => {
      const inner = [...path, key];
      if (isNoise(object, patternOf(inner), child)) {
        dropped.push(addedByKubeVela.test(patternOf(inner)) ? "KubeVela's own labels" : formatPath(inner));
        return [];
      }
      const cleaned = clean(child, inner);
      // KubeVela gives every object these two maps.
      const isSpare = /^metadata\.(labels|annotations)$/.test(patternOf(inner)) && isEmptyMap(cleaned);
      return isSpare ? [] : [[key, cleaned]];
    });
    return Object.fromEntries(entries);
  };
  return { object: objectAt(clean(object, [])) ?? {}, dropped: [...new Set(dropped)] };
}

function isNoise(object: JsonObject, path: string, value: Json): boolean {
  const isLive = ["uid", "resourceVersion"].some((key) => stringAt(object, "metadata", key));
  // A custom kind may store its status as it is written, and may even require one.
  if (path === "status" || path === "metadata.creationTimestamp")
    return isLive || !isCustomKind(object) || !isBlank(value);
  if (/[tT]emplate\.metadata\.creationTimestamp$/.test(path))
    return value === null && valueAt(object, "metadata", "creationTimestamp") !== undefined;
  if ([addedByKubeVela, ...addedByCluster].some((pattern) => pattern.test(path))) return true;
  return isLive && (addedWhenLive.some((pattern) => pattern.test(path)) || isAssigned(object, path));
}

/** What the cluster chose for this one object, and would refuse in a second. */
function isAssigned(object: JsonObject, path: string): boolean {
  switch (object.kind) {
    case "Service":
      return (
        /^spec\.(healthCheckNodePort|ports\..*nodePort)$/.test(path) ||
        (/^spec\.clusterIPs?$/.test(path) && stringAt(object, "spec", "clusterIP") !== "None")
      );
    case "PersistentVolumeClaim":
      return path === "spec.volumeName";
    case "Pod":
      return path === "spec.nodeName";
    case "Job":
      return (
        valueAt(object, "spec", "manualSelector") !== true &&
        /^spec\.selector$|\.labels\.(batch\.kubernetes\.io\/)?(controller-uid|job-name)$/.test(path)
      );
    default:
      return false;
  }
}

function isEmptyMap(value: Json): boolean {
  return isObject(value) && Object.keys(value).length === 0;
}

function isBlank(value: Json): boolean {
  return value === null || (isObject(value) && Object.values(value).every(isBlank));
}

/** The one of `all` that made this object, as a Deployment makes its ReplicaSets. */
export function makerOf(object: JsonObject, all: readonly JsonObject[]): JsonObject | undefined {
  const owners = listAt(object, "metadata", "ownerReferences").map((owner) => stringAt(owner, "uid"));
  return all.find((each) => each !== object && owners.includes(stringAt(each, "metadata", "uid") ?? ""));
}
