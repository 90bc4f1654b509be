/**
 * The field by which Kubernetes tells the elements of a list apart, for the lists that traits patch. The
 * published types leave these out. A test holds them against a real API server.
 */
const container = {
  env: "name",
  ports: "containerPort",
  volumeDevices: "devicePath",
  volumeMounts: "mountPath",
};

export const listKeys: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  "meta/v1/ObjectMeta": { ownerReferences: "uid" },
  "v1/Container": container,
  "v1/EphemeralContainer": container,
  "v1/PodSpec": {
    containers: "name",
    ephemeralContainers: "name",
    hostAliases: "ip",
    imagePullSecrets: "name",
    initContainers: "name",
    resourceClaims: "name",
    schedulingGates: "name",
    topologySpreadConstraints: "topologyKey",
    volumes: "name",
  },
  "v1/ResourceRequirements": { claims: "name" },
  "v1/ServiceAccount": { secrets: "name" },
  "v1/ServiceSpec": { ports: "port" },
  "admissionregistration.k8s.io/v1/MutatingWebhookConfiguration": { webhooks: "name" },
  "admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration": { webhooks: "name" },
};
