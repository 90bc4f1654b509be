/** What the controller does to a component's objects between rendering and applying them. */
import { stringAt, valueAt } from "../../base/json";
import { groupOf } from "../../kubernetes/kinds";
import { type Delivery, hubCluster, type Placement, placementOf } from "../application/placements";
import type { Resource } from "../model";
import type { RenderedObject, Use } from "./component";
import { withLabels, withNamespace } from "./metadata";
import type { Group } from "./renderer";

/** Stands for the name of a cluster that labels select. It is a valid name, so that it spoils no object. */
export const selectedCluster = "selected-cluster";

export const clusterLabel = "app.oam.dev/cluster";

/** Kubernetes' own kinds that have no namespace, by API group. */
const clusterScoped = new Map(
  Object.entries({
    "": "Namespace Node PersistentVolume",
    "admissionregistration.k8s.io": `MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration
      ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration`,
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "apiregistration.k8s.io": "APIService",
    "certificates.k8s.io": "CertificateSigningRequest ClusterTrustBundle",
    "flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
    "networking.k8s.io": "IngressClass IPAddress ServiceCIDR",
    "node.k8s.io": "RuntimeClass",
    "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding",
    "resource.k8s.io": "DeviceClass ResourceSlice",
    "scheduling.k8s.io": "PriorityClass",
    "storage.k8s.io": "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
  }).map(([group, kinds]) => [group, kinds.split(/\s+/)]),
);

export interface Dispatched {
  readonly object: RenderedObject;
  /** The delivery's, unless a trait or a label sends the object elsewhere. */
  readonly placement: Placement;
}

export function clusterName({ cluster }: Placement): string {
  return typeof cluster === "string" ? cluster : selectedCluster;
}

export function dispatchComponent(
  { objects, uses }: Group,
  delivery: Delivery,
  home: Placement,
): Dispatched[] {
  const { placement, forcesNamespace, namesCluster } = delivery;
  const isManaged = uses.slice(1).some((use) => hasAttribute(use, "manageWorkload"));
  return objects
    .filter(({ key }) => key !== undefined || !isManaged)
    .map((object) => {
      const trait = object.stage > 0 ? uses[object.stage] : undefined;
      let { resource } = object;
      if (hasAttribute(trait, "manageWorkload"))
        resource = withLabels(resource, { "trait.oam.dev/manage-workload": "true" });
      if (hasAttribute(trait, "controlPlaneOnly")) {
        resource = withLabels(withNamespace(resource, home.namespace), { [clusterLabel]: hubCluster });
        return arrive({ ...object, resource }, home, hubCluster);
      }
      if (forcesNamespace) resource = withNamespace(resource, placement.namespace);
      return arrive({ ...object, resource }, placement, namesCluster ? clusterName(placement) : "");
    });
}

export function dispatchPolicy({ objects }: Group, home: Placement): Dispatched[] {
  return objects.map((object) => {
    const resource = withLabels(object.resource, { "app.oam.dev/namespace": home.namespace });
    return arrive({ ...object, resource }, home, "");
  });
}

/** Equal for two objects that are one and the same on their cluster. */
export function identityOf({ object: { resource }, placement }: Dispatched): string {
  const [namespace, name] = ["namespace", "name"].map((key) => stringAt(resource, "metadata", key));
  return JSON.stringify([placement.cluster, groupOfObject(resource), resource.kind, namespace, name]);
}

/** The controller tracks an object by its cluster label too, and takes an empty one and `local` for different. */
export function trackingKeyOf(dispatched: Dispatched): string {
  return `${identityOf(dispatched)} ${stringAt(dispatched.object.resource, "metadata", "labels", clusterLabel)}`;
}

/** An object that has a cluster label already goes to that cluster. */
function arrive(object: RenderedObject, placement: Placement, label: string): Dispatched {
  const own = stringAt(object.resource, "metadata", "labels", clusterLabel);
  let resource = withLabels(object.resource, { [clusterLabel]: own || label });
  if (clusterScoped.get(groupOfObject(resource))?.includes(stringAt(resource, "kind") ?? ""))
    resource = withNamespace(resource, undefined);
  return {
    object: { ...object, resource },
    placement: own && own !== clusterName(placement) ? placementOf(own, placement.namespace) : placement,
  };
}

export function groupOfObject(resource: Resource): string {
  return groupOf(stringAt(resource, "apiVersion") ?? "");
}

function hasAttribute(use: Use | undefined, name: string): boolean {
  return valueAt(use?.stored.resource, "spec", name) === true;
}
