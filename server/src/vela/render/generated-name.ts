/** The hash in the name of an output that its template left unnamed. */
import * as lossless from "lossless-json";
import { isInt64, type JsonObject, sortedEntries } from "../../base/json";

/**
 * KubeVela hashes a Go debug print of the object, which tells `1.0` from `1`. So this takes the JSON text
 * as CUE wrote it, and the labels that the object has by then.
 */
export function nameHash(json: string, labels: JsonObject): string {
  const object = lossless.parse(json) as Record<string, unknown>;
  const labelled = { ...object, metadata: { ...(object.metadata as object | undefined), labels } };
  const digits = String(fnv1a(`(unstructured.Unstructured){Object:${debugPrint(labelled)}}`));
  return digits.replace(/\d/g, (digit) => "456789bcdf".charAt(Number(digit)));
}

function debugPrint(value: unknown): string {
  if (value === null) return "(interface {})<nil>";
  if (typeof value === "string") return `(string)${value}`;
  if (typeof value === "boolean") return `(bool)${value}`;
  if (value instanceof lossless.LosslessNumber) return printNumber(value.value);
  if (Array.isArray(value)) return `([]interface {})[${value.map(debugPrint).join(" ")}]`;
  const fields = sortedEntries(value as Record<string, unknown>).map(
    ([key, field]) => `${key}:${debugPrint(field)}`,
  );
  return `(map[string]interface {})map[${fields.join(" ")}]`;
}

function printNumber(text: string): string {
  if (isInt64(text)) return `(int64)${BigInt(text)}`;
  // Go's %g: an exponent, of at least two digits, below 1e-4 and from 1e6.
  const number = Number(text);
  const [mantissa, exponent] = number.toExponential().split("e");
  const power = Number(exponent);
  if (power >= -4 && power < 6) return `(float64)${number}`;
  return `(float64)${mantissa}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

function fnv1a(text: string): number {
  return Buffer.from(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5);
}
