/** An object on its way into a template. */
import { isObject, type Json, type JsonObject, type JsonPath, objectAt, stringAt } from "../../base/json";
import type { Location } from "../../base/span";
import { groupOf } from "../../kubernetes/kinds";
import { locateKey } from "../../yaml/navigate";
import type { YamlMap } from "../../yaml/node";

export interface Place {
  readonly path: JsonPath;
  readonly value: Json;
}

/** The pod that an object is, or has a template for. */
export interface Pod {
  /** Of its `spec`. */
  readonly path: JsonPath;
  readonly labels: JsonObject;
}

export class Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** Every value at any depth, parents first. */
  readonly places: readonly Place[];
  readonly pods: readonly Pod[];
  private readonly expressions = new Map<string, string>();

  /** `object` is what is left of `node` without its noise. */
  constructor(
    readonly object: JsonObject,
    private readonly node: YamlMap,
  ) {
    this.apiVersion = stringAt(object, "apiVersion") ?? "";
    this.kind = stringAt(object, "kind") ?? "";
    this.name = stringAt(object, "metadata", "name") ?? "";
    this.namespace = stringAt(object, "metadata", "namespace");
    this.places = [...placesIn(object, [])];
    this.pods = this.places
      .filter(
        ({ path, value }) => path.at(-1) === "spec" && isObject(value) && Array.isArray(value.containers),
      )
      .map(({ path }) => ({
        path,
        labels: objectAt(object, ...path.slice(0, -1), "metadata", "labels") ?? {},
      }));
  }

  get title(): string {
    return `${this.kind} ${this.name}`.trim();
  }

  /** Has the template say `expression` in the place of a value. */
  replace(path: JsonPath, expression: string): void {
    this.expressions.set(JSON.stringify(path), expression);
  }

  expressionAt(path: JsonPath): string | undefined {
    return this.expressions.get(JSON.stringify(path));
  }

  /** An object without a namespace may land in any. */
  isBeside({ namespace }: Pick<Manifest, "namespace">): boolean {
    return this.namespace === undefined || namespace === undefined || this.namespace === namespace;
  }

  locate(...path: JsonPath): Location {
    return locateKey(this.node, path);
  }
}

function* placesIn(value: Json, path: JsonPath): Generator<Place> {
  yield { path, value };
  const children = Array.isArray(value) ? value.entries() : Object.entries(objectAt(value) ?? {});
  for (const [step, child] of children) yield* placesIn(child, [...path, step]);
}

export function isCustomKind(object: JsonObject): boolean {
  const group = groupOf(stringAt(object, "apiVersion") ?? "");
  return group.includes(".") && !group.endsWith(".k8s.io");
}
