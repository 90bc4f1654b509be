/** What the API server fills into the `spec` of its own kinds. A test holds these to a real one. */
import { isObject, type Json, type JsonObject, listAt, stringAt } from "../base/json";

type Filler = (given: JsonObject) => JsonObject;

/** Adds the defaults, and then goes on into each of the `inner` fields, or into its items. */
function filling(defaults: JsonObject | Filler, inner: Readonly<Record<string, Filler>> = {}): Filler {
  const into = (value: Json, fill: Filler): Json =>
    Array.isArray(value) ? value.map((item) => into(item, fill)) : isObject(value) ? fill(value) : value;
  return (given) => {
    const written = Object.entries(given).filter(([, value]) => value !== null);
    const filled = {
      ...(typeof defaults === "function" ? defaults(given) : defaults),
      ...Object.fromEntries(written),
    };
    for (const [name, fill] of Object.entries(inner))
      if (filled[name] !== undefined) filled[name] = into(filled[name], fill);
    return filled;
  };
}

const probe = filling(
  { failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1 },
  { httpGet: filling({ path: "/", scheme: "HTTP" }) },
);

const container = filling(
  (given) => ({
    imagePullPolicy: /^[^@]*:latest(@|$)|(^|\/)[^:@/]*$/.test(stringAt(given, "image") ?? "")
      ? "Always"
      : "IfNotPresent",
    resources: {},
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
  }),
  { ports: filling({ protocol: "TCP" }), livenessProbe: probe, readinessProbe: probe, startupProbe: probe },
);

const podSpec = filling(
  {
    dnsPolicy: "ClusterFirst",
    restartPolicy: "Always",
    schedulerName: "default-scheduler",
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  },
  { containers: container, initContainers: container },
);

const template = filling({}, { spec: podSpec });

function rolling(rollingUpdate: JsonObject): Filler {
  return filling(
    ({ type }) => ({
      type: "RollingUpdate",
      ...((type ?? "RollingUpdate") === "RollingUpdate" && { rollingUpdate: {} }),
    }),
    { rollingUpdate: filling(rollingUpdate) },
  );
}

const statefulSet = filling(
  {
    replicas: 1,
    revisionHistoryLimit: 10,
    serviceName: "",
    podManagementPolicy: "OrderedReady",
    persistentVolumeClaimRetentionPolicy: {},
    updateStrategy: {},
  },
  {
    template,
    persistentVolumeClaimRetentionPolicy: filling({ whenDeleted: "Retain", whenScaled: "Retain" }),
    // Unlike the other kinds, it gets no `rollingUpdate` beside a type that is written out.
    updateStrategy: filling(
      ({ type }): JsonObject => (type ? {} : { type: "RollingUpdate", rollingUpdate: {} }),
      {
        rollingUpdate: filling({ partition: 0 }),
      },
    ),
  },
);

const job = filling(
  ({ parallelism, podFailurePolicy }) => ({
    ...(parallelism === undefined && { completions: 1 }),
    parallelism: 1,
    backoffLimit: 6,
    completionMode: "NonIndexed",
    manualSelector: false,
    podReplacementPolicy: podFailurePolicy ? "Failed" : "TerminatingOrFailed",
    suspend: false,
  }),
  { template },
);

function service(given: JsonObject): JsonObject {
  const { type, clusterIP = "10.96.0.10" } = given;
  const isExposed = type === "NodePort" || type === "LoadBalancer";
  const inCluster = {
    clusterIP,
    clusterIPs: [clusterIP],
    internalTrafficPolicy: "Cluster",
    ipFamilies: ["IPv4"],
    ipFamilyPolicy: "SingleStack",
  };
  const port = filling((own) => ({
    protocol: "TCP",
    targetPort: own.port ?? 0,
    ...(isExposed && { nodePort: 30000 + listAt(given, "ports").indexOf(own) }),
  }));
  const defaults = {
    type: "ClusterIP",
    sessionAffinity: "None",
    ...(type !== "ExternalName" && inCluster),
    ...(given.sessionAffinity === "ClientIP" && {
      sessionAffinityConfig: { clientIP: { timeoutSeconds: 10800 } },
    }),
    ...(isExposed && { externalTrafficPolicy: "Cluster" }),
    ...(type === "LoadBalancer" && { allocateLoadBalancerNodePorts: true }),
  };
  return filling(defaults, { ports: port })(given);
}

const fillers = new Map<string, Filler>(
  Object.entries({
    Deployment: filling(
      { replicas: 1, progressDeadlineSeconds: 600, revisionHistoryLimit: 10, strategy: {} },
      { template, strategy: rolling({ maxSurge: "25%", maxUnavailable: "25%" }) },
    ),
    StatefulSet: statefulSet,
    DaemonSet: filling(
      { revisionHistoryLimit: 10, updateStrategy: {} },
      { template, updateStrategy: rolling({ maxSurge: 0, maxUnavailable: 1 }) },
    ),
    Job: job,
    CronJob: filling(
      {
        suspend: false,
        concurrencyPolicy: "Allow",
        failedJobsHistoryLimit: 1,
        successfulJobsHistoryLimit: 3,
      },
      { jobTemplate: filling({ metadata: {} }, { spec: filling({}, { template }) }) },
    ),
    Pod: podSpec,
    Service: service,
    HorizontalPodAutoscaler: filling({ minReplicas: 1 }),
    PersistentVolumeClaim: filling({ volumeMode: "Filesystem" }),
  }),
);

/** `kind` is one of Kubernetes' own. Addresses and ports that a cluster picks are made up. */
export function withDefaults(kind: string, spec: JsonObject): JsonObject {
  return fillers.get(kind)?.(spec) ?? spec;
}
