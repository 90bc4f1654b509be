/** What the API server demands of a pod's spec beyond its schema. */
import { dnsLabel, ipAddress, type Place, relativePath, required, subdomain, unique, within } from "./checks";
import { checkContainer } from "./containers";
import type { Refusal } from "./refusal";
import { checkScheduling } from "./scheduling";
import { checkSecurityContext } from "./security";

/** A StatefulSet names its pods' hosts itself, and its `claims` add or replace volumes. */
export interface StatefulParts {
  readonly claims: readonly string[];
}

export function* checkPodSpec(spec: Place, set?: StatefulParts): Generator<Refusal> {
  const claims = set?.claims ?? [];
  const containers = [...spec.items("containers"), ...spec.items("initContainers")];
  const volumes = spec.items("volumes");
  const volumeNames = [...claims, ...volumes.flatMap((volume) => volume.at("name").text ?? [])];
  yield* required(spec.at("containers"));
  yield* unique(containers.map((container) => container.at("name")));
  yield* unique(volumes.map((volume) => volume.at("name")));
  for (const volume of volumes)
    if (!claims.includes(volume.at("name").text ?? "")) yield* checkVolume(volume);
  for (const container of containers) yield* checkContainer(container, volumeNames);
  yield* subdomain(spec.at("serviceAccountName"));
  if (!set) yield* [...dnsLabel(spec.at("hostname")), ...dnsLabel(spec.at("subdomain"))];
  yield* within(spec.at("activeDeadlineSeconds"), 1);
  for (const alias of spec.items("hostAliases")) {
    yield* [...required(alias.at("ip")), ...ipAddress(alias.at("ip"))];
    yield* alias.items("hostnames").flatMap(subdomain);
  }
  yield* checkSecurityContext(spec.at("securityContext"));
  yield* checkScheduling(spec);
}

/** The field without which each source of a volume is refused. */
const sourceKeys = {
  configMap: "name",
  secret: "secretName",
  persistentVolumeClaim: "claimName",
  hostPath: "path",
};

function* checkVolume(volume: Place): Generator<Refusal> {
  yield* required(volume.at("name"));
  yield* dnsLabel(volume.at("name"));
  for (const [source, key] of Object.entries(sourceKeys)) {
    if (!volume.at(source).isSet) continue;
    yield* required(volume.at(source, key));
    yield* fileMode(volume.at(source, "defaultMode"));
    for (const item of volume.items(source, "items")) {
      yield* required(item.at("key"), item.at("path"));
      yield* [...relativePath(item.at("path")), ...fileMode(item.at("mode"))];
    }
  }
}

function fileMode(mode: Place): Refusal[] {
  const meant =
    typeof mode.value === "number" && /^[0-7]{3}$/.test(`${mode.value}`) ? `0${mode.value}` : undefined;
  return within(mode, 0, 0o777).map((refusal) => ({ ...refusal, meant }));
}
