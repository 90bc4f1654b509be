/** The packages of KubeVela through 1.9, where they differ from today's. */
import { isAtLeast, type Version } from "../version";
import { packageSources } from "./index";

/** Members of `vela/op` that are gone, each with the first line that lacks it. */
const removedFromOp: Readonly<Record<string, string>> = {
  "#ApplyEnvBindComponent": "1.2",
  "#HandleDeployPolicies": "1.4",
  "#LoadPoliciesInOrder": "1.4",
  "#ApplyComponents": "1.4",
  "#DingTalk": "1.10",
  "#Lark": "1.10",
  "#Slack": "1.10",
  "#Task": "1.10",
};

/** The structs in which `vela/op` and `vela/ql` declared their actions, as in `op.ws.#DoVar`. */
const groups =
  "config convert dingDing dingTalk email http kube lark metrics multicluster oam query slack task terraform time util ws".split(
    " ",
  );

/** Members that no release before that line has. */
const addedToOp: Readonly<Record<string, string>> = {
  "1.2":
    "#List #Delete #ApplyApplicationInParallel #RenderComponent #ApplyComponentRemaining #DeployCloudResource " +
    "#ShareCloudResource #LoadPolicies #ListClusters #DateToTimestamp #TimestampToDate #SendEmail #LoadInOrder " +
    "#ApplyInParallel #PatchK8sObject",
  "1.4": "#Deploy #Log",
  "1.5": "#Fail",
  "1.6": "#GetPlacementsFromTopologyPolicies #CreateConfig #DeleteConfig #ReadConfig #ListConfig",
  "1.7": "#Suspend #PromCheck",
};

/** The files of each, by import path. */
export function formerPackages(version: Version): Record<string, string[]> {
  const { "vela/op": op = "", "vela/ql": ql = "" } = packageSources("workflow");
  const removed = Object.entries(removedFromOp).filter(([, line]) => !isAtLeast(version, line));
  const opFiles = [
    op,
    formerMembers(
      "op",
      removed.map(([name]) => name),
    ),
  ];
  return {
    "vela/op": opFiles,
    ...(isAtLeast(version, "1.7") && {
      "vela/op/v1": opFiles.map((text) => text.replace("package op", "package v1")),
    }),
    ...(isAtLeast(version, "1.2") && { "vela/ql": [ql, formerMembers("ql", ["#Read", "#List", "#Delete"])] }),
  };
}

/** Only their names are kept, so each takes anything. */
function formerMembers(packageName: string, actions: readonly string[]): string {
  const members = [
    ...actions.map((name) => `// Later releases no longer have it.\n${name}: {...}`),
    ...groups.map((name) => `// Internal. Gone from KubeVela 1.10.\n${name}: _`),
  ];
  return `package ${packageName}\n\n${members.join("\n\n")}\n`;
}

/** The line of KubeVela that dropped a member. */
export function removedIn(path: string, member: string): string | undefined {
  if (path !== "vela/op" && path !== "vela/ql") return undefined;
  if (groups.includes(member)) return "1.10";
  if (path === "vela/ql") return ["#Read", "#List", "#Delete"].includes(member) ? "1.10" : undefined;
  return Object.hasOwn(removedFromOp, member) ? removedFromOp[member] : undefined;
}

export function isYetToCome(path: string, member: string, version: Version): boolean {
  const lines = path === "vela/op" ? Object.entries(addedToOp) : [];
  return lines.some(([line, members]) => !isAtLeast(version, line) && members.split(" ").includes(member));
}

/** The `apiVersion` of the kinds in a package that KubeVela generated from the cluster's OpenAPI document. */
export function generatedApiVersion(path: string): string | undefined {
  const [first = "", ...rest] = path.split("/");
  const version = rest.at(-1) ?? "";
  if (!/^v\d+(?:(?:alpha|beta)\d+)?$/.test(version) || rest.length > 2) return undefined;
  if (first === "kube") return rest.join("/");
  if (!first.includes(".")) return undefined;
  if (rest.length === 1) return path;
  const [group = ""] = rest;
  if (first !== "k8s.io") return `${group}.${first}/${version}`;
  if (group === "core") return version;
  const isBare = ["apps", "autoscaling", "batch", "extensions", "policy"].includes(group);
  return `${group === "rbac" ? "rbac.authorization" : group}${isBare ? "" : ".k8s.io"}/${version}`;
}
