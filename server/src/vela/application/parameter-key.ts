/** The `parameterKey` of an input: a path to a property, in a string. */
import type { JsonPath } from "../../base/json";
import type { Span } from "../../base/span";
import { isPlainLabel } from "../../cue/names";

export function splitKey(key: string): { step: string | number; span: Span }[] {
  return [...key.matchAll(/"([^"]*)"|[^.[\]"\s]+/g)].map(({ 0: word, 1: quoted, index }) => {
    const start = quoted === undefined ? index : index + 1;
    const step = quoted ?? (/^\d+$/.test(word) ? Number(word) : word);
    return { step, span: { start, end: start + (quoted ?? word).length } };
  });
}

export function pathOfKey(key: string): JsonPath {
  return splitKey(key).map(({ step }) => step);
}

/** Whether CUE takes it for a path. KubeVela finds nothing under any other text, and sets nothing there. */
export function isCuePath(text: string): boolean {
  const label = String.raw`(?:[\p{L}$#][\p{L}\p{N}$_]*|"(?:[^"\\]|\\.)*")`;
  const index = String.raw`\[\s*(?:\d+|"(?:[^"\\]|\\.)*")\s*\]`;
  return new RegExp(String.raw`^\s*${label}(?:\s*(?:\.\s*${label}|${index}))*\s*$`, "u").test(text);
}

/** KubeVela puts `parameter.` before it, and reads that as CUE. */
export function joinKey(path: JsonPath): string {
  const steps = path.map((step, index) => {
    if (typeof step === "string" && isPlainLabel(step)) return index === 0 ? step : `.${step}`;
    return index === 0 ? JSON.stringify(step) : `[${JSON.stringify(step)}]`;
  });
  return steps.join("");
}

/** Where `apply-component` puts an input. `stage` is 0 for the component, and N for its Nth trait. */
export function targetOfKey(path: JsonPath): { stage: number; path: JsonPath } {
  const [first, index] = path;
  const trait = first === "traits" && typeof index === "number";
  const inner = trait ? path.slice(2) : path;
  return { stage: trait ? index + 1 : 0, path: inner[0] === "properties" ? inner.slice(1) : inner };
}
