/** Lets the component's name take the place of the workload's, wherever that is certain to be meant. */
import { type JsonObject, type JsonPath, objectAt, stringAt } from "../../base/json";
import { writeString } from "../../cue/syntax/write";
import { patternOf } from "../paths";
import type { Manifest } from "./manifest";
import { referredAt } from "./references";

/** Other objects name these in ways that cannot be followed, or Kubernetes prescribes their names. */
const fixedKinds = ["Namespace", "CustomResourceDefinition", "APIService"];

const containerName =
  /\.(containers\.\*\.name|containerName|containerResource\.container|kubectl\.kubernetes\.io\/default-container)$/;
const selectorLabel =
  /\.(selector|labelSelector|podSelector)\.(matchLabels\.|matchExpressions\.\*\.values\.\*$)|^spec\.selector\./;

/** What stands before and after `base` in a name such as `web-config`. */
export function affixesOf(name: string, base: string): [before: string, after: string] | undefined {
  if (base === "") return undefined;
  if (name === base || name.startsWith(`${base}-`)) return ["", name.slice(base.length)];
  return name.endsWith(`-${base}`) ? [name.slice(0, -base.length), ""] : undefined;
}

export function useContextName(all: readonly Manifest[], workload: Manifest): void {
  const base = workload.name;
  const renamed = all.filter((each) => each === workload || !fixedKinds.includes(each.kind));
  const podLabels = all.flatMap(({ pods }) => pods.map(({ labels }) => labels));
  const objectLabels = all.map(({ object }) => objectAt(object, "metadata", "labels") ?? {});
  const hasContainer = all.some(({ places }) =>
    places.some(({ path, value }) => value === base && patternOf(path).endsWith(".containers.*.name")),
  );

  const isName = (manifest: Manifest, path: JsonPath, value: string): boolean => {
    const written = patternOf(path);
    if (written === "metadata.name") return renamed.includes(manifest);
    if (containerName.test(written)) return hasContainer && value === base;
    if (path.at(-2) === "labels" && path.at(-3) === "metadata") return isIdentity(value, all);
    if (selectorLabel.test(written)) {
      // A selector for what was not imported must go on finding it.
      const selected = manifest.kind === "ServiceMonitor" ? objectLabels : podLabels;
      return isIdentity(value, all) && selected.some((labels) => isSelected(labels, manifest, path));
    }
    return renamed.some((each) => each === referredAt(manifest, path, all));
  };

  for (const manifest of all) {
    for (const { path, value } of manifest.places) {
      if (typeof value !== "string") continue;
      const parts = affixesOf(value, base);
      if (parts && isName(manifest, path, value)) manifest.replace(path, withContextName(parts));
    }
  }
}

/** `app: web-db` names an object, while `tier: web-facing` only happens to start alike. */
function isIdentity(label: string, all: readonly Manifest[]): boolean {
  return all.some(({ name }) => name === label);
}

function isSelected(labels: JsonObject, { object }: Manifest, path: JsonPath): boolean {
  const last = path.at(-1);
  const key = typeof last === "string" ? last : stringAt(object, ...path.slice(0, -2), "key");
  return key !== undefined && stringAt(labels, key) === stringAt(object, ...path);
}

function withContextName([before, after]: [string, string]): string {
  if (before === "" && after === "") return "context.name";
  return `${writeString(before).slice(0, -1)}\\(context.name)${writeString(after).slice(1)}`;
}
