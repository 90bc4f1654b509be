import {
  type Json,
  type JsonObject,
  type JsonPath,
  objectAt,
  stringAt,
  stringifyJson,
} from "../../base/json";
import { workloadKinds } from "../../kubernetes/workloads";
import type { Group } from "../../vela/render/application";
import type { RenderedObject } from "../../vela/render/component";
import { placeholder } from "../../vela/render/unknowns";

const addedByControllers =
  /^(job-name|controller-uid|pod-template-hash|controller-revision-hash|(batch|apps|statefulset)\.kubernetes\.io\/.*)$/;

/** The label at fault, if the object is a Service that selects no pod of its component, nor of another one. */
export function unmatchedLabel(
  { resource }: RenderedObject,
  group: Group,
  all: readonly Group[],
): { path: JsonPath; fact: string } | undefined {
  const selector = objectAt(resource, "spec", "selector");
  if (resource.apiVersion !== "v1" || resource.kind !== "Service" || selector === undefined) return undefined;
  const podsOf = ({ objects }: Group): JsonObject[] =>
    objects.map((each) => podLabelsOf(each.resource)).filter((labels) => labels !== undefined);
  const own = podsOf(group);
  // A custom workload may make pods of any kind, and an input may add the label.
  const mayHaveOthers = group.objects.some(
    ({ key, resource }) => key === undefined && stringAt(resource, "apiVersion")?.includes("."),
  );
  if (
    own.length === 0 ||
    mayHaveOthers ||
    stringifyJson([selector, own]).includes(placeholder) ||
    group.uses.some(({ deferred }) => deferred?.length)
  )
    return undefined;

  const missedBy = (labels: JsonObject): string[] =>
    Object.keys(selector).filter((key) => labels[key] !== selector[key] && !addedByControllers.test(key));
  if (all.flatMap(podsOf).some((labels) => missedBy(labels).length === 0)) return undefined;
  const [nearest = {}] = own.toSorted((a, b) => missedBy(a).length - missedBy(b).length);
  const [key = ""] = missedBy(nearest);
  const has = nearest[key] === undefined ? "no such label" : stringifyJson(nearest[key]);
  return {
    path: ["spec", "selector", key],
    fact: `it wants ${key}: ${stringifyJson(selector[key])}, and they have ${has}`,
  };
}

function podLabelsOf(resource: JsonObject): JsonObject | undefined {
  const { kind } = resource;
  if (!workloadKinds.some((each) => each.kind === kind && each.apiVersion === resource.apiVersion))
    return undefined;
  const spec: Json | undefined =
    kind === "CronJob" ? objectAt(resource, "spec", "jobTemplate", "spec") : resource.spec;
  return objectAt(kind === "Pod" ? resource : objectAt(spec, "template"), "metadata", "labels") ?? {};
}
