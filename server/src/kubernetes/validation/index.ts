/** Whether the API server would take an object. It says only what is certain, and so not all. */
import { type JsonObject, startsWith, stringAt } from "../../base/json";
import { groupOf, type Kinds, stableVersionsOf } from "../kinds";
import { checkMetadata, dnsLabel, Place, subdomain } from "./checks";
import { kindChecks } from "./kinds";
import { invalid, type Refusal } from "./refusal";
import { checkRemoved } from "./removed";
import { StructureCheck } from "./structure";

export type { Refusal };

/** Their objects' names need only fit in a URL. KubeVela's own API server, prism, has names such as `board@grafana`. */
const freeNames = /^((rbac\.authorization|certificates)\.k8s\.io|(\w+\.)?prism\.oam\.dev)$/;

export function validate(object: JsonObject, kinds: Kinds): Refusal[] {
  const [apiVersion = "", kind = ""] = [stringAt(object, "apiVersion"), stringAt(object, "kind")];
  const group = groupOf(apiVersion);
  const root = new Place(object);
  const { schema } = kinds.schemaOf(apiVersion, kind) ?? {};
  const isBuiltIn = schema?.$ref !== undefined;
  const found = [
    ...(isBuiltIn ? checkRemoved({ apiVersion, kind }, kinds) : []),
    ...(schema
      ? new StructureCheck(kinds.types, isBuiltIn).check(object, schema, [])
      : checkKind(apiVersion, kind, kinds)),
    ...((schema && kindChecks[`${group}/${kind}`]?.(root)) ?? []),
    ...(freeNames.test(group) ? [] : subdomain(root.at("metadata", "name"))),
    ...dnsLabel(root.at("metadata", "namespace")),
    ...checkMetadata(root.at("metadata")),
  ];
  // A value of the wrong type, or a misspelt key, also leaves something absent.
  const covers = (cause: Refusal, { path }: Refusal): boolean =>
    startsWith(
      path,
      cause.type === "unknown"
        ? [...cause.path.slice(0, -1), cause.meant ?? cause.path.at(-1) ?? ""]
        : cause.path,
    );
  return found.flatMap((each, index) => {
    if (found.slice(0, index).some((earlier) => covers(earlier, each))) return [];
    const isNeeded =
      each.type === "unknown" && found.some((other) => other.type === "absent" && covers(each, other));
    return [isNeeded ? { ...each, type: "invalid" as const } : each];
  });
}

/** No CRD can add to Kubernetes' own groups, whose names have no dot. */
function checkKind(apiVersion: string, kind: string, kinds: Kinds): Refusal[] {
  if (apiVersion.includes(".") || kind.endsWith("List")) return [];
  const versions = stableVersionsOf(kind, kinds);
  const advice = versions.length > 0 ? `; it is in ${versions.join(" and ")}` : "";
  if (apiVersion === "") return [invalid(["apiVersion"], `is required${advice}`)];
  return [invalid([advice ? "apiVersion" : "kind"], `is wrong: ${apiVersion} has no kind ${kind}${advice}`)];
}
