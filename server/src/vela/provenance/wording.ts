/** Sources in words, for a hover and for a diagnostic. */
import { formatPath, valueAt } from "../../base/json";
import type { ComponentInput } from "../render/component";
import type { Source } from "./explained";

/** Such as "the property cpu of the component web". `quote` is applied to all that users have written. */
export function describeSource(
  { kind, stage, path = [], isKey }: Source,
  input: ComponentInput,
  quote: (text: string) => string = (text) => text,
): string {
  if (input.isStandIn && stage === 0 && kind !== "kubevela") return "the stand-in workload";
  const use = input.uses[stage] ?? input.uses[0];
  const role = stage > 0 ? "trait" : use.stored.definition.kind === "policy" ? "policy" : "component";
  const definition = `${stage > 0 ? `the ${ordinal(input, stage)}trait ` : ""}${quote(use.type)}`;
  const owner = stage > 0 ? definition : `the ${role} ${quote(input.owner.name)}`;
  const key = isKey ? "the key of " : "";
  const property = path.length > 0 ? `the property ${quote(formatPath(path))}` : "the properties";
  switch (kind) {
    case "property":
    case "condition": {
      const isLater = valueAt(use.properties ?? {}, ...path) === undefined;
      return `${key}${property} of ${owner}${isLater ? ", which is supplied later" : ""}`;
    }
    case "default":
      return `the default of ${quote(formatPath(["parameter", ...path]))} in ${definition}`;
    case "context":
      return key + quote(formatPath(["context", ...path]));
    case "template":
      return `the template of ${definition}`;
    case "patch":
      return `the patch of ${definition}`;
    case "application":
      return `the Application's ${path[1] === "labels" ? "label" : "annotation"}, which KubeVela copies`;
    case "kubevela":
      return `KubeVela, which adds it${namesakes[String(path[0])] ?? ""}`;
  }
}

/** Tells apart the traits of one type. */
function ordinal({ uses }: ComponentInput, stage: number): string {
  const twins = [...uses.keys()].filter((each) => each > 0 && uses[each]?.type === uses[stage]?.type);
  const index = twins.indexOf(stage);
  return twins.length > 1 ? `${["first", "second", "third"][index] ?? `${index + 1}th`} ` : "";
}

const namesakes: Readonly<Record<string, string>> = {
  name: " after the component's name",
  appName: " after the Application's name",
  placement: " for this placement",
  namespace: " after the Application's namespace",
};
