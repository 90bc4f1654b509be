import { isObject, type JsonObject, objectAt } from "../base/json";

/** A Secret as the API server keeps it. */
export function withEncodedData(object: JsonObject): JsonObject {
  const { stringData, ...rest } = object;
  if (object.kind !== "Secret" || !isObject(stringData)) return object;
  const data: JsonObject = { ...objectAt(object, "data") };
  for (const [key, text] of Object.entries(stringData))
    data[key] = typeof text === "string" ? Buffer.from(text).toString("base64") : text;
  return { ...rest, data };
}
