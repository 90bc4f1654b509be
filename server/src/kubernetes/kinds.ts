import type { JsonObject } from "../base/json";
import type { Shape } from "../cue/shapes/shape";

export interface KindName {
  readonly apiVersion: string;
  readonly kind: string;
}

/** One version of a kind. */
export interface KindSchema extends KindName {
  /** As in `appliesToWorkloads`: `deployments.apps`. */
  readonly resource: string;
  /** OpenAPI, with Kubernetes' extensions. A `$ref` is the name of one of the built-in types. */
  readonly schema: JsonObject;
}

/** What the build writes, and the shells read. */
export interface BuiltIns {
  readonly kinds: readonly KindSchema[];
  readonly types: Readonly<Record<string, JsonObject>>;
}

export const builtInsFile = "kubernetes.json";

/** What Kubernetes knows of the kinds of objects. */
export interface Kinds {
  /** The fields of a kind, status included. An unknown kind has none. */
  shapeOf(apiVersion: string, kind: string): Shape | undefined;
  schemaOf(apiVersion: string, kind: string): KindSchema | undefined;
  /** What a `$ref` in a schema can name. */
  readonly types: BuiltIns["types"];
  /** The current versions of a resource such as `deployments.apps`. */
  versionsOf(resource: string): KindName[];
  /** Every version of every kind. It reads all CRDs, so a check asks only once it has a fault to word. */
  all(): KindName[];
}

/** `apps` for `apps/v1`. The core group has no name. */
export function groupOf(apiVersion: string): string {
  return apiVersion.replace(/\/?[^/]*$/, "");
}

/** Where a kind is served, if not only as an alpha or a beta. */
export function stableVersionsOf(kind: string, kinds: Kinds): string[] {
  return kinds
    .all()
    .flatMap((each) => (each.kind === kind && isStable(each.apiVersion) ? each.apiVersion : []));
}

export function isStable(apiVersion: string): boolean {
  return !/alpha|beta/.test(apiVersion);
}

/** As in `deployments.apps`. Without its CRD a kind's plural is not known, so the stem must do. */
export function isNameOf(pattern: string, kind: KindName): boolean {
  const [plural = "", ...group] = pattern.toLowerCase().split(".");
  const stem = kind.kind.toLowerCase().replace(/y$/, "");
  const isNamed =
    plural === "*" || (plural.startsWith(stem) && /^(y|e?s|ies)?$/.test(plural.slice(stem.length)));
  return isNamed && (group.length === 0 || group.join(".") === groupOf(kind.apiVersion));
}
