import { type JsonObject, objectAt, stringAt } from "../base/json";
import type { Kinds } from "./kinds";

/** The schema of an object or of a part of it, with its references followed. */
export class ObjectSchema {
  /** The name of a built-in type, such as `meta/v1/Time`. */
  readonly name: string | undefined;
  readonly json: JsonObject;

  constructor(
    written: JsonObject,
    private readonly types: Kinds["types"],
  ) {
    this.name = stringAt(written, "$ref");
    this.json = this.name === undefined ? written : (objectAt(types, this.name) ?? {});
  }

  static of(object: JsonObject, kinds: Kinds): ObjectSchema | undefined {
    const found = kinds.schemaOf(stringAt(object, "apiVersion") ?? "", stringAt(object, "kind") ?? "");
    return found && new ObjectSchema(found.schema, kinds.types);
  }

  get isBuiltIn(): boolean {
    return this.name !== undefined;
  }

  get isQuantity(): boolean {
    return this.name?.endsWith("/Quantity") ?? false;
  }

  get items(): ObjectSchema | undefined {
    return this.at("items");
  }

  /** A map has every field. */
  field(name: string): ObjectSchema | undefined {
    return this.at("properties", name) ?? this.at("additionalProperties");
  }

  private at(...path: string[]): ObjectSchema | undefined {
    const inner = objectAt(this.json, ...path);
    return inner && new ObjectSchema(inner, this.types);
  }
}
