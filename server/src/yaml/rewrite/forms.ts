import { lineBreakOf } from "../../base/edit";
import { isObject, type Json } from "../../base/json";
import { marginAt } from "../lines";
import { writeYaml } from "../write";

/** On one line, with no more quotes than it needs between brackets. */
export function flowOf(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(flowOf).join(", ")}]`;
  if (isObject(value)) {
    const entries = Object.entries(value).map(([key, each]) => `${flowOf(key)}: ${flowOf(each)}`);
    return `{${entries.join(", ")}}`;
  }
  const written = writeYaml(value).trimEnd();
  return /^(?!["'])[^]*[,[\]{}?]/.test(written) ? JSON.stringify(value) : written;
}

/** As a block whose first line is written at `offset`. */
export function blockAt(text: string, offset: number, value: Json): string {
  return writeYaml(value)
    .replace(/\n$/, "")
    .replace(/\n(?=(.?))/g, (_, next) => (next ? marginAt(text, offset) : lineBreakOf(text)));
}
