/** Explains what KubeVela adds to an object after the last trait, and a Terraform component's workload. */
import { isDeepStrictEqual } from "node:util";
import { type Json, type JsonPath, valueAt } from "../../base/json";
import type { ComponentInput, RenderedObject } from "../render/component";
import { finishOutput, finishPolicyObject, finishWorkload } from "../render/metadata";
import { type Explained, partAt, partsOf, type Source } from "./explained";

/** What KubeVela takes each of these from: a field of `context`, or the placement. */
const namesakes: Readonly<Record<string, string>> = {
  name: "name",
  namespace: "namespace",
  "app.oam.dev/component": "name",
  "app.oam.dev/name": "appName",
  "app.oam.dev/namespace": "namespace",
  "app.oam.dev/cluster": "placement",
};

/** `draft` is the object as the templates left it. A Terraform component's workload has none. */
export function explainFinished(
  { resource, stage, key }: RenderedObject,
  draft: Explained | undefined,
  { owner, uses }: ComponentInput,
): Explained {
  const isPolicy = uses[0].stored.definition.kind === "policy";
  // What KubeVela writes into an empty object, it also writes over what a template has set.
  const imposed = isPolicy
    ? finishPolicyObject({}, owner)
    : key === undefined
      ? finishWorkload({}, owner, "")
      : finishOutput({}, "{}", owner, "", key);

  const added = (path: JsonPath, value: Json): Source => {
    const [first, map, name = ""] = path;
    const namesake = first === "metadata" ? namesakes[String(path.at(-1))] : undefined;
    const isCopied =
      (map === "labels" || map === "annotations") &&
      valueAt(owner.application[map], name) === value &&
      !isPolicy;
    if (first === "metadata" && isCopied) return { kind: "application", stage, path };
    if (first !== "metadata" && draft === undefined) return terraformSource(path, uses[0].properties);
    if (namesake === "namespace" && value !== owner.application.namespace)
      return { kind: "kubevela", stage, path: ["placement"] };
    const isGenerated = namesake === "name" && value !== owner.name;
    return { kind: "kubevela", stage, path: namesake && !isGenerated ? [namesake] : undefined };
  };
  const explain = (path: JsonPath, value: Json): Explained => {
    const own = partAt(draft, path);
    const isImposed = path.length === 3 && valueAt(imposed, ...path) !== undefined;
    const isKept = own && !isImposed && (typeof value === "object" || own.value === value);
    if (isKept && path.length > 0 && path[0] !== "metadata" && isDeepStrictEqual(own.value, value))
      return own;
    const parts = partsOf(value, (step, part) => explain([...path, step], part));
    return isKept ? { ...own, value, parts } : { value, parts, code: [], sources: [added(path, value)] };
  };
  return explain([], resource);
}

function terraformSource([first, ...rest]: JsonPath, properties: Json | undefined): Source {
  const path = rest[0] === "variable" ? rest.slice(1) : rest;
  if (first === "spec" && path.length > 0 && valueAt(properties, ...path) !== undefined)
    return { kind: "property", stage: 0, path };
  return { kind: first === "spec" && rest[0] !== "variable" ? "template" : "kubevela", stage: 0 };
}
