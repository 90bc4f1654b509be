/** What the webhook refuses in a component's `workload`, whatever the cluster has installed. */
import type { Problem } from "../../../base/problem";
import { nearestTo } from "../../../base/spelling";
import { groupOf, type Kinds, stableVersionsOf } from "../../../kubernetes/kinds";
import { isObjectName } from "../../../kubernetes/name-syntax";
import { inside, type Setting, settingAt, type Written } from "../../../vela/definition/written";
import { changing, invalid, textOf } from "./settings";

const autodetect = "autodetects.core.oam.dev";

export function workloadFaults({ spec }: Written, kinds: Kinds): Problem[] {
  const type = settingAt(spec, "workload", "type");
  if (!settingAt(spec, "workload", "definition")) return type ? unknownType(type, kinds) : [];
  const definition = inside(spec, "workload", "definition");
  const [apiVersion, kind] = [settingAt(definition, "apiVersion"), settingAt(definition, "kind")];
  if (!apiVersion || !kind) return [];
  const unknown = unknownKind(apiVersion, kind, kinds);
  return unknown.length > 0 || !type ? unknown : otherResource(type, apiVersion, kind);
}

/** Alone, a type names a WorkloadDefinition. */
function unknownType(setting: Setting, kinds: Kinds): Problem[] {
  const type = textOf(setting);
  if (!type || type === autodetect) return [];
  const slip = nearestTo(type, [autodetect], 2);
  if (!slip && isObjectName(type)) return [];
  const [apiVersion = ""] = stableVersionsOf(type, kinds);
  const meant = slip ?? kinds.schemaOf(apiVersion, type)?.resource;
  const advice = meant ? `Did you mean ${meant}?` : "It takes a name such as deployments.apps.";
  const message = `KubeVela finds no workload type ${JSON.stringify(type)}. ${advice}`;
  // Only a cluster can tell whether it has a WorkloadDefinition for that resource.
  return [invalid(setting.valueLocation, message, slip ? changing(setting, slip) : [])];
}

/** No CRD can add to Kubernetes' own groups, whose names have no dot. Their alpha versions have no schemas here. */
function unknownKind(versionSetting: Setting, kindSetting: Setting, kinds: Kinds): Problem[] {
  const [apiVersion, kind] = [textOf(versionSetting), textOf(kindSetting)];
  if (!apiVersion || !kind || /\.|alpha/.test(apiVersion) || kinds.schemaOf(apiVersion, kind)) return [];
  const served = kinds
    .all()
    .filter((each) => each.apiVersion === apiVersion)
    .map((each) => each.kind);
  // The lookup also takes a kind that is all in lower case.
  if (served.some((each) => each.toLowerCase() === kind)) return [];
  const homes = stableVersionsOf(kind, kinds);
  const [setting, meant] =
    homes.length > 0 ? [versionSetting, homes[0]] : [kindSetting, nearestTo(kind, served)];
  const advice = meant ? ` Did you mean ${meant}?` : "";
  const message = `KubeVela refuses this workload: ${apiVersion} has no kind ${kind}.${advice}`;
  return [
    invalid(setting.valueLocation, message, meant && homes.length <= 1 ? changing(setting, meant) : []),
  ];
}

/** A resource's plural is the cluster's to know, but its group and first letters are not. */
function otherResource(setting: Setting, versionSetting: Setting, kindSetting: Setting): Problem[] {
  const [type, apiVersion, kind] = [setting, versionSetting, kindSetting].map(textOf);
  if (!type || !apiVersion || !kind) return [];
  const [plural = "", ...domain] = type.split(".");
  const group = groupOf(apiVersion);
  const isBuiltIn = !group.includes(".");
  if (domain.join(".") === group && (!isBuiltIn || plural.startsWith(kind.toLowerCase().slice(0, -1))))
    return [];
  const message = `workload.type must name the same resource as workload.definition, a ${kind} of ${apiVersion}. Leave it out, and KubeVela fills it in.`;
  return [invalid(setting.valueLocation, message)];
}
