/** The betas that Kubernetes has stopped serving. Their schemas stay, since a cluster may be older. */
import { groupOf, isStable, type KindName, type Kinds, stableVersionsOf } from "../kinds";
import type { Refusal } from "./refusal";

/** The first release without it, by version, or by version and kind. Every other beta with a schema went in 1.22. */
const releases = new Map([
  ["apps/v1beta1", "1.16"],
  ["apps/v1beta2", "1.16"],
  ["extensions/v1beta1", "1.16"],
  ["extensions/v1beta1 Ingress", "1.22"],
  ["autoscaling/v2beta1", "1.25"],
  ["batch/v1beta1", "1.25"],
  ["discovery.k8s.io/v1beta1", "1.25"],
  ["events.k8s.io/v1beta1", "1.25"],
  ["node.k8s.io/v1beta1", "1.25"],
  ["policy/v1beta1", "1.25"],
  ["autoscaling/v2beta2", "1.26"],
  ["flowcontrol.apiserver.k8s.io/v1beta1", "1.26"],
  ["storage.k8s.io/v1beta1 CSIStorageCapacity", "1.27"],
  ["flowcontrol.apiserver.k8s.io/v1beta2", "1.29"],
  ["flowcontrol.apiserver.k8s.io/v1beta3", "1.32"],
]);

/** For a built-in kind. A test holds every beta that has a schema to be gone from the API server. */
export function checkRemoved({ apiVersion, kind }: KindName, kinds: Kinds): Refusal[] {
  if (isStable(apiVersion)) return [];
  const release = releases.get(`${apiVersion} ${kind}`) ?? releases.get(apiVersion) ?? "1.22";
  const stable = stableVersionsOf(kind, kinds);
  const heir = stable.findLast((each) => groupOf(each) === groupOf(apiVersion)) ?? stable[0];
  const reason = `is ${apiVersion}, which Kubernetes ${release} and later do not serve`;
  return [{ type: "removed", path: ["apiVersion"], reason: heir ? `${reason}; they have ${heir}` : reason }];
}
