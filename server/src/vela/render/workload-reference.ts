/** A trait's `workloadRefPath`. */
import { isObject, type JsonPath, valueAt, withValueAt } from "../../base/json";
import type { Resource } from "../model";

const largestIndex = 1024;

/** Writes a reference to the workload into one of the trait's outputs. There is no result if the path is bad. */
export function withWorkloadReference(
  object: Resource,
  path: string,
  workload: Resource,
): Resource | undefined {
  const steps = parsePath(path);
  const fits = steps?.every((step, depth) => {
    const holder = valueAt(object, ...steps.slice(0, depth));
    if (typeof step === "string") return holder === undefined || isObject(holder);
    return step <= largestIndex && (holder === undefined || Array.isArray(holder));
  });
  if (steps === undefined || !fits) return undefined;
  const fields = {
    apiVersion: workload.apiVersion,
    kind: workload.kind,
    name: valueAt(workload, "metadata", "name"),
  };
  const reference = Object.entries(fields).filter((field): field is [string, string] => Boolean(field[1]));
  return withValueAt(object, steps, Object.fromEntries(reference)) as Resource;
}

/** `a.b[0][c.d]` */
function parsePath(path: string): JsonPath | undefined {
  if (!/^([^.[\]]+|\[[^[\]]+\])(\.[^.[\]]+|\[[^[\]]+\])*$/.test(path)) return undefined;
  const steps = [...path.matchAll(/\[(\d+)\]|\[['"]?([^\]]*?)['"]?\]|[^.[\]]+/g)];
  return steps.map(([whole, index, key]) => (index === undefined ? (key ?? whole) : Number(index)));
}
