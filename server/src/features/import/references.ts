/** Where one object names another. */
import { type JsonPath, stringAt } from "../../base/json";
import { patternOf } from "../paths";
import type { Manifest } from "./manifest";

/** The ends of the paths at which a name is that of a kind. */
const kindsByPath: readonly (readonly [RegExp, string])[] = [
  [/\.(configMap|configMapRef|configMapKeyRef)\.name$/, "ConfigMap"],
  [/\.((secret|secretRef|secretKeyRef|imagePullSecrets\.\*)\.name|secretName)$/, "Secret"],
  [/^(secrets|imagePullSecrets)\.\*\.name$/, "Secret"],
  [/\.persistentVolumeClaim\.claimName$/, "PersistentVolumeClaim"],
  [/\.serviceAccount(Name)?$|\.annotations\.kubernetes\.io\/service-account\.name$/, "ServiceAccount"],
  [/\.((service|backendRefs\.\*)\.name|serviceName)$/, "Service"],
  [/\.scaleTargetRef\.name$/, "Deployment"],
  [/\.parentRefs\.\*\.name$/, "Gateway"],
  [/\.storageClassName$/, "StorageClass"],
  [/\.priorityClassName$/, "PriorityClass"],
  [/\.ingressClassName$/, "IngressClass"],
  [/^spec\.volumeName$/, "PersistentVolume"],
];

/** The one of `all` that the string at `path` certainly names. */
export function referredAt(from: Manifest, path: JsonPath, all: readonly Manifest[]): Manifest | undefined {
  const beside = (key: string): string | undefined => stringAt(from.object, ...path.slice(0, -1), key);
  const written = patternOf(path);
  const kind =
    (path.at(-1) === "name" ? beside("kind") : undefined) ??
    kindsByPath.find(([pattern]) => pattern.test(written))?.[1];
  const name = stringAt(from.object, ...path);
  const namespace = beside("namespace") ?? from.namespace;
  // Where no object names this namespace, it is most likely another than theirs.
  if (namespace !== undefined && !all.some((each) => each.namespace === namespace) && namespace !== "default")
    return undefined;
  return all.find((each) => each.kind === kind && each.name === name && each.isBeside({ namespace }));
}
