import { isObject, type JsonObject } from "../../base/json";

/**
 * KubeVela's last pass over a schema: names become titles, and tags leave the descriptions. Like KubeVela's, it
 * reaches neither `additionalProperties` nor alternatives.
 */
export function applyCommentTags(schema: JsonObject, title = ""): JsonObject {
  const { description, ...result } = schema;
  if (schema.type === "object" && isObject(schema.properties)) {
    const properties = Object.entries(schema.properties);
    result.properties = Object.fromEntries(
      properties.map(([name, each]) => [name, isObject(each) ? applyCommentTags(each, name) : each]),
    );
  }
  if (schema.type === "array" && isObject(schema.items)) result.items = applyCommentTags(schema.items);
  return {
    ...(title === "" ? {} : { title }),
    ...readComment(typeof description === "string" ? description : ""),
    ...result,
  };
}

function readComment(comment: string): JsonObject {
  const lines = comment.split("\n");
  const others = lines.filter((line) => line.trim() !== "+immutable");
  const immutable = others.length < lines.length;
  let text = immutable ? others.join("\n").trim() : comment;
  text = text.split("+usage=")[1] ?? text;
  if (text.includes("+short")) text = text.slice(0, text.indexOf("+short")).trim();
  return { ...(text === "" ? {} : { description: text }), ...(immutable ? { "x-immutable": true } : {}) };
}
