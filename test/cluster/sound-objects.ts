/** Objects that Kubernetes takes, with the fields that traits commonly add. */
import { parse } from "yaml";

const container = "{name: a, image: shop}";
const selection = "{matchLabels: {app: shop}, matchExpressions: [{key: tier, operator: In, values: [web]}]}";
const peers = `{labelSelector: ${selection}, namespaceSelector: {matchExpressions: [{key: old, operator: DoesNotExist}]}, namespaces: [shop], topologyKey: zone}`;

function object(apiVersion: string, kind: string, fields: string) {
  return { apiVersion, kind, metadata: { name: "a" }, ...parse(fields) };
}

const pod = (fields: string) => object("v1", "Pod", `spec: {containers: [${container}], ${fields}}`);
const podWith = (fields: string) =>
  object("v1", "Pod", `spec: {containers: [{name: a, image: shop, ${fields}}]}`);
const service = (fields: string) => object("v1", "Service", `spec: {${fields}}`);
const access = (kind: string, fields: string) => object("rbac.authorization.k8s.io/v1", kind, fields);
const jobTemplate = `template: {spec: {restartPolicy: Never, containers: [${container}]}}`;

function workload(kind: string, fields: string) {
  const template = `{metadata: {labels: {app: shop, tier: web}}, spec: {containers: [${container}]}}`;
  return object("apps/v1", kind, `spec: {selector: ${selection}, template: ${template}, ${fields}}`);
}

export function cronJob(fields: string) {
  return object("batch/v1", "CronJob", `spec: {jobTemplate: {spec: {${jobTemplate}}}, ${fields}}`);
}

export const soundObjects = [
  pod(`affinity: {nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [
      {key: zone, operator: In, values: [a, b]}, {key: gpu, operator: Exists}, {key: cores, operator: Gt, values: ["4"]}]}]},
    preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 5, preference: {matchExpressions: [{key: disk, operator: NotIn, values: [slow]}]}}]}}`),
  pod(`affinity: {
    podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [${peers}]},
    podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: ${peers}}]}}`),
  pod(`tolerations: [{key: spot, operator: Equal, value: "yes", effect: NoSchedule},
    {key: away, operator: Exists, effect: NoExecute, tolerationSeconds: 60}, {operator: Exists}]`),
  pod(`topologySpreadConstraints: [
    {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: ${selection}},
    {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]`),
  pod(`hostname: web, subdomain: shop, activeDeadlineSeconds: 60,
    hostAliases: [{ip: 10.0.0.1, hostnames: [db.local]}, {ip: "fd00::1"}]`),
  pod(`securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000, supplementalGroups: [5],
    seccompProfile: {type: Localhost, localhostProfile: shop.json}, appArmorProfile: {type: RuntimeDefault}}`),
  pod(`volumes: [{name: a, emptyDir: {}}, {name: b, configMap: {name: b, items: [{key: k, path: k.txt, mode: 256}]}},
    {name: c, secret: {secretName: c, items: [{key: k, path: k.txt}]}}]`),
  object(
    "v1",
    "Pod",
    "spec: {volumes: [{name: a}], containers: [{name: a, image: shop, volumeMounts: [{name: a, mountPath: /a, subPath: b}]}]}",
  ),
  podWith(`securityContext: {runAsUser: 1000, runAsGroup: 1000, allowPrivilegeEscalation: false, privileged: false, capabilities: {add: [CHOWN]},
    seccompProfile: {type: RuntimeDefault}}`),
  podWith("lifecycle: {postStart: {exec: {command: [ls]}}, preStop: {httpGet: {port: 80, path: /stop}}}"),
  podWith("lifecycle: {postStart: {tcpSocket: {port: web}}, preStop: {sleep: {seconds: 5}}}"),
  podWith(`startupProbe: {grpc: {port: 80}}, livenessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 1,
    periodSeconds: 5, timeoutSeconds: 1, failureThreshold: 3, terminationGracePeriodSeconds: 5},
    readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: X-Probe, value: a}]}, successThreshold: 2}`),
  podWith(
    "resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {cpu: 1, memory: 1Gi, example.com/gpu: 1}}",
  ),
  podWith(`envFrom: [{configMapRef: {name: a}}, {secretRef: {name: b}}], env: [
    {name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: B, valueFrom: {secretKeyRef: {name: b, key: k}}}]`),
  workload(
    "Deployment",
    `minReadySeconds: 5, revisionHistoryLimit: 3, progressDeadlineSeconds: 60,
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}}`,
  ),
  workload("Deployment", "strategy: {rollingUpdate: {maxSurge: 200%, maxUnavailable: 0}}"),
  workload(
    "DaemonSet",
    "updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0%}}",
  ),
  workload("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"),
  workload("DaemonSet", "updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}"),
  workload("StatefulSet", "updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}"),
  object(
    "apps/v1",
    "StatefulSet",
    `spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {
      containers: [${container}], hostname: web, subdomain: shop, volumes: [{name: a, configMap: {name: a, items: [{key: k, path: k}]}}]}},
      volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}`,
  ),
  object("batch/v1", "Job", `spec: {${jobTemplate}, activeDeadlineSeconds: 60, ttlSecondsAfterFinished: 60}`),
  cronJob(`schedule: "0 * * * *", timeZone: Europe/Oslo, startingDeadlineSeconds: 5,
    successfulJobsHistoryLimit: 1, failedJobsHistoryLimit: 1`),
  service("type: ExternalName, externalName: db.example.com."),
  service("type: NodePort, externalTrafficPolicy: Local, ports: [{port: 80, nodePort: 30080}]"),
  service("clusterIP: None, ports: [{port: 80}]"),
  object(
    "v1",
    "PersistentVolumeClaim",
    "spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}",
  ),
  object("v1", "Secret", "{type: kubernetes.io/tls, stringData: {tls.crt: a, tls.key: a}}"),
  object(
    "networking.k8s.io/v1",
    "Ingress",
    `spec: {ingressClassName: nginx, tls: [{hosts: ["*.example.com"], secretName: tls}], rules: [{host: shop.example.com,
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}]}}]}`,
  ),
  object(
    "networking.k8s.io/v1",
    "Ingress",
    "spec: {defaultBackend: {service: {name: shop, port: {name: web}}}}",
  ),
  object(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    `spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3, metrics: [
      {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}},
      {type: Pods, pods: {metric: {name: load}, target: {type: AverageValue, averageValue: 1k}}}]}`,
  ),
  object("policy/v1", "PodDisruptionBudget", `spec: {minAvailable: 1, selector: ${selection}}`),
  access("Role", 'rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]'),
  access("ClusterRole", "rules: [{nonResourceURLs: [/metrics], verbs: [get]}]"),
  access(
    "RoleBinding",
    `{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a},
    subjects: [{kind: ServiceAccount, name: a}, {kind: User, name: b, apiGroup: rbac.authorization.k8s.io}]}`,
  ),
  access(
    "ClusterRoleBinding",
    "{roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: ServiceAccount, name: a, namespace: default}]}",
  ),
];
