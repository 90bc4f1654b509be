/**
 * Server-side apply removes a field only if nobody else has set it. Forcing an apply wins the fields that
 * the file has, but those it omits stay with `vela up` or `kubectl`, and so stay in the cluster.
 */
import { isObject, type Json, type JsonObject, listAt, objectAt, stringAt, valueAt } from "../base/json";
import type { Resource } from "../vela/model";
import { fieldManager } from "./connection";
import type { Conflict } from "./failure";
import { publishVersionPath } from "./summary";

/** The parts of an Application that its file omits, yet that would outlast an apply and affect the result. */
export function leftovers(live: Resource, manifest: Resource): Conflict[] {
  const paths = [
    ...Object.keys(objectAt(live, "spec") ?? {}).map((key) => ["spec", key]),
    publishVersionPath,
  ];
  return paths
    .filter((path) => valueAt(manifest, ...path) === undefined)
    .flatMap((path) =>
      entriesOf(live)
        .filter((entry) => !isOurs(entry) && owns(entry, path))
        .map((entry) => ({ manager: stringAt(entry, "manager") ?? "", field: path.join(".") })),
    );
}

/** The object's `managedFields`, with ours holding all that the `rivals` and other authors of its spec set. */
export function adoptedFields(live: Resource, rivals: readonly string[]): JsonObject[] {
  const kept: JsonObject[] = [];
  let ours: JsonObject = {};
  for (const entry of entriesOf(live)) {
    const isAuthor =
      isOurs(entry) || rivals.includes(stringAt(entry, "manager") ?? "") || owns(entry, ["spec"]);
    if (!isAuthor || entry.subresource !== undefined) {
      kept.push(entry);
      continue;
    }
    const fields = objectAt(entry, "fieldsV1") ?? {};
    // Dropping a finalizer or an owner would change what happens on deletion, so those stay where they are.
    const metadata = Object.entries(objectAt(fields, "f:metadata") ?? {});
    const staying = metadata.filter(
      ([key]) => !isOurs(entry) && /^f:(finalizers|ownerReferences)$/.test(key),
    );
    const moving = metadata.filter((field) => !staying.includes(field));
    ours = union(ours, { ...fields, "f:metadata": Object.fromEntries(moving) });
    if (staying.length > 0) kept.push({ ...entry, fieldsV1: { "f:metadata": Object.fromEntries(staying) } });
  }
  // An empty set would claim `metadata` itself.
  if (Object.keys(objectAt(ours, "f:metadata") ?? {}).length === 0) delete ours["f:metadata"];
  const apiVersion = live.apiVersion ?? null;
  return [
    ...kept,
    { manager: fieldManager, operation: "Apply", apiVersion, fieldsType: "FieldsV1", fieldsV1: ours },
  ];
}

function entriesOf(live: Resource): JsonObject[] {
  return listAt(live, "metadata", "managedFields").filter(isObject);
}

function isOurs(entry: JsonObject): boolean {
  return entry.manager === fieldManager && entry.operation === "Apply";
}

function owns(entry: Json, path: readonly string[]): boolean {
  return valueAt(entry, "fieldsV1", ...path.map((key) => `f:${key}`)) !== undefined;
}

function union(a: JsonObject, b: JsonObject): JsonObject {
  const keys = Object.keys({ ...a, ...b });
  return Object.fromEntries(keys.map((key) => [key, union(objectAt(a, key) ?? {}, objectAt(b, key) ?? {})]));
}
