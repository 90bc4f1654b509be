/** The declarations of kubernetes-models do not tell an int32 from an int64, but its validators do. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { type JsonObject, objectAt } from "../server/src/base/json";

interface Validator {
  (data: unknown): boolean;
  errors?: { instancePath: string; params: { format?: string } }[] | null;
}

/** Gives `format: int32` to the fields of `type` that have it. `module` is the file of the type's class. */
export async function markInt32(type: JsonObject, module: string, folder: string): Promise<void> {
  const integers = Object.keys(objectAt(type, "properties") ?? {}).filter(
    (name) => objectAt(type, "properties", name)?.type === "integer",
  );
  if (integers.length === 0) return;
  const file = /_schemas\/\w+/.exec(readFileSync(module, "utf8"))?.[0];
  if (file === undefined) throw new Error(`${module} names no validator.`);
  const url = pathToFileURL(path.join(folder, `${file}.js`)).href;
  const { validate } = (await import(url)) as { validate: Validator };
  validate(Object.fromEntries(integers.map((name) => [name, 2 ** 31])));
  for (const { instancePath, params } of validate.errors ?? []) {
    const field = objectAt(type, "properties", instancePath.slice(1));
    if (field && params.format === "int32") field.format = "int32";
  }
}
