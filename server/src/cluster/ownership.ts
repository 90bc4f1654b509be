/**
 * Server-side apply removes a field only if nobody else has set it. Forcing an apply wins the fields that
 * the file has, but those it omits stay with `vela up` or `kubectl`, and so stay in the cluster.
 */
import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  mergedOver,
  objectAt,
  stringAt,
  valueAt,
  withValueAt,
} from "../base/json";
import type { Resource } from "../vela/model";
import { fieldManager } from "./connection";
import { isBookkeeping } from "./content";
import { publishVersionPath } from "./switches";

export const rollbackManager = `${fieldManager}-rollback`;

/** They write once, when a person says so, and keep nothing in sync. Their work needs no taking over. */
const ownTools = ["vela", fieldManager, rollbackManager];

/** Their labels and annotations came from a file, as ours do. */
const fileAppliers = [
  ...ownTools,
  "kubectl",
  "kubectl-client-side-apply",
  "kubectl-create",
  "kubectl-replace",
];

const controller = "kubevela";

/** A field that the file omits, and that applying it should remove. */
export interface Omission {
  readonly path: readonly string[];
  readonly manager: string;
  /** A plain apply would leave it in place. */
  readonly isLeftover: boolean;
}

/** Whether overruling that manager needs the user's consent. */
export function isRival(manager: string, live: Resource): boolean {
  // The controller comes to own a spec merely by writing it back, unless another Application deploys it.
  if (manager === controller)
    return stringAt(live, "metadata", "labels", "app.oam.dev/component") !== undefined;
  return !ownTools.includes(manager);
}

/** Only KubeVela's kinds are examined. A writer of another kind also owns the server's defaults. */
export function omissions(live: Resource, manifest: Resource): Omission[] {
  if (!isVelaKind(live)) return [];
  const marks = ["labels", "annotations"].flatMap((map) =>
    Object.keys(objectAt(live, "metadata", map) ?? {})
      .filter((key) => !isBookkeeping(key) && valueAt(manifest, "metadata", map, key) === undefined)
      .map((key) => ["metadata", map, key]),
  );
  const links = ["finalizers", "ownerReferences"]
    .map((key) => ["metadata", key])
    .filter((path) => valueAt(manifest, ...path) === undefined);
  const fields = absentPaths(live, manifest).filter(([top]) => top !== "metadata" && top !== "status");

  return entriesOf(live).flatMap((entry) => {
    const manager = stringAt(entry, "manager") ?? "";
    if (entry.subresource !== undefined) return [];
    const paths = [
      ...fields,
      ...(isOurs(entry) ? links : []),
      // A bystander's label is no part of the file's business.
      ...marks.filter((path) => fileAppliers.includes(manager) || path.join() === publishVersionPath.join()),
    ];
    return paths
      .filter((path) => owns(entry, path))
      .map((path) => ({ path, manager, isLeftover: !isOurs(entry) }));
  });
}

/** A merge patch that does to one of KubeVela's kinds what applying and taking over would. */
export function replacingPatch(live: Resource, manifest: Resource): JsonObject {
  const patch = omissions(live, manifest).reduce<Json>(
    (each, { path }) => withValueAt(each, path, null),
    manifest,
  );
  return objectAt(patch) ?? manifest;
}

/** What the object would become, unless a webhook or a default has a say. */
export function foreseen(live: Resource, manifest: Resource): Resource {
  return mergedOver(live, replacingPatch(live, manifest));
}

/** These have no lists that merge, so `foreseen` holds for them. */
export function isVelaKind(object: Resource): boolean {
  return stringAt(object, "apiVersion")?.startsWith("core.oam.dev/") ?? false;
}

/** Whose fields become ours: those of KubeVela's own tools, and with consent those of all who wrote the spec. */
export function managersToAdopt(live: Resource, overruled: readonly string[]): string[] {
  const rivals = overruled.filter((manager) => isRival(manager, live));
  return entriesOf(live).flatMap((entry) => {
    const manager = stringAt(entry, "manager") ?? "";
    const isAdopted = isRival(manager, live)
      ? rivals.includes(manager) || (rivals.length > 0 && owns(entry, ["spec"]))
      : manager !== controller || owns(entry, ["spec"]);
    return isAdopted && !isOurs(entry) && entry.subresource === undefined ? [manager] : [];
  });
}

/** The object's `managedFields`, with ours holding all that those managers have set. */
export function adoptedFields(live: Resource, managers: readonly string[]): JsonObject[] {
  const kept: JsonObject[] = [];
  let ours: JsonObject = {};
  for (const entry of entriesOf(live)) {
    const isAuthor = isOurs(entry) || managers.includes(stringAt(entry, "manager") ?? "");
    if (!isAuthor || entry.subresource !== undefined) {
      kept.push(entry);
      continue;
    }
    const fields = objectAt(entry, "fieldsV1") ?? {};
    // Dropping a finalizer or an owner would change what happens on deletion, so those stay, as do the controller's notes.
    const metadata = Object.entries(objectAt(fields, "f:metadata") ?? {});
    const staying = metadata.filter(
      ([key]) =>
        entry.manager === controller || (!isOurs(entry) && /^f:(finalizers|ownerReferences)$/.test(key)),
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

/** The owner of an atomic map has no entries for its keys. */
function owns(entry: Json, path: readonly string[]): boolean {
  const at = (length: number): JsonObject | undefined =>
    objectAt(entry, "fieldsV1", ...path.slice(0, length).map((key) => `f:${key}`));
  const isWhole = (length: number): boolean =>
    length > 1 && path[0] !== "metadata" && Object.keys(at(length) ?? { absent: true }).length === 0;
  return at(path.length) !== undefined || path.some((_, length) => isWhole(length));
}

/** The outermost fields of `live` that `written` lacks. */
function absentPaths(live: JsonObject, written: JsonObject): string[][] {
  return Object.entries(live).flatMap(([key, value]) => {
    const own = valueAt(written, key);
    if (own === undefined || own === null) return [[key]];
    return isObject(value) && isObject(own) ? absentPaths(value, own).map((path) => [key, ...path]) : [];
  });
}

function union(a: JsonObject, b: JsonObject): JsonObject {
  const keys = Object.keys({ ...a, ...b });
  return Object.fromEntries(keys.map((key) => [key, union(objectAt(a, key) ?? {}, objectAt(b, key) ?? {})]));
}
