import type { JsonObject } from "../base/json";
import { shapeOfSchema } from "../cue/shapes/from-schema";
import type { Shape } from "../cue/shapes/shape";
import { type BuiltIns, isStable, type KindName, type Kinds, type KindSchema } from "./kinds";

const shapes = new WeakMap<JsonObject, Shape>();

/** The kinds that have a schema. Neither source is read before a kind is asked for. */
export class SchemaKinds implements Kinds {
  private readonly asked = new Map<string, Shape | undefined>();

  /** `customKinds` gives at least those whose CRD has a certain word in it, the preferred ones first. */
  constructor(
    private readonly builtIns: () => BuiltIns,
    private readonly customKinds: (word: string) => readonly KindSchema[],
  ) {}

  shapeOf(apiVersion: string, kind: string): Shape | undefined {
    const key = `${apiVersion} ${kind}`;
    if (!this.asked.has(key)) {
      const found = this.schemaOf(apiVersion, kind);
      this.asked.set(key, found && this.shapeOfKind(found));
    }
    return this.asked.get(key);
  }

  schemaOf(apiVersion: string, kind: string): KindSchema | undefined {
    const isWanted = (each: KindName): boolean => each.apiVersion === apiVersion && each.kind === kind;
    return this.builtIns().kinds.find(isWanted) ?? this.customKinds(kind).find(isWanted);
  }

  get types(): BuiltIns["types"] {
    return this.builtIns().types;
  }

  versionsOf(resource: string): KindName[] {
    const isWanted = (each: KindSchema): boolean => each.resource === resource;
    const builtIn = this.builtIns().kinds.filter(isWanted);
    if (builtIn.length === 0) return this.customKinds(resource).filter(isWanted);
    const stable = builtIn.filter(({ apiVersion }) => isStable(apiVersion));
    return stable.length > 0 ? stable : builtIn;
  }

  all(): KindName[] {
    return [...this.builtIns().kinds, ...this.customKinds("")];
  }

  private shapeOfKind({ kind, schema }: KindSchema): Shape {
    const shape = shapes.get(schema) ?? shapeOfSchema(schema, { name: kind, types: this.builtIns().types });
    shapes.set(schema, shape);
    return shape;
  }
}
