import { isBase64 } from "../base/text";
import type { YamlScalar } from "./node";

type ScalarValue = YamlScalar["value"];

/** What kubectl makes of a scalar. A `fault` means that it refuses the document. */
export interface Resolved {
  readonly value: ScalarValue;
  readonly fault?: string;
}

/** A scalar as go-yaml v2 types it, before it becomes JSON. */
type Typed =
  | { readonly type: "null"; readonly value: null }
  | { readonly type: "bool"; readonly value: boolean }
  | { readonly type: "int"; readonly value: bigint }
  | { readonly type: "float"; readonly value: number }
  | { readonly type: "str"; readonly value: string };

const int64Limit = 2n ** 63n;
const uint64Limit = 2n ** 64n;

/** The value of a scalar. `tag` is short, as in `!!int`; a quoted scalar without one counts as `!!str`. */
export function resolveValue(text: string, tag?: string): Resolved {
  const typed = typeScalar(text, tag);
  if (typeof typed === "string") return { value: text, fault: typed };
  if (typed.type === "int") return { value: integerValue(typed.value) };
  if (typed.type !== "float") return { value: typed.value };
  if (!Number.isFinite(typed.value)) {
    return { value: text, fault: `Kubernetes has no number \`${text}\`. Quote it to make it a string.` };
  }
  // JSON does not tell 1e3 from 1000, so a whole float arrives as an integer.
  const isWhole = Number.isInteger(typed.value) && Math.abs(typed.value) < 1e21;
  return { value: isWhole ? integerValue(BigInt(String(typed.value))) : typed.value };
}

/** A key is typed like a value and then printed, so `on` is the key "true" and `0x10` the key "16". */
export function resolveKey(text: string, tag?: string): Resolved & { readonly value: string } {
  const typed = typeScalar(text, tag);
  if (typeof typed === "string") return { value: text, fault: typed };
  if (typed.type === "null") {
    const fault = text ? `The key \`${text}\` is read as null. Quote it.` : "A key is missing here.";
    return { value: text, fault };
  }
  if (typed.type === "int" && typed.value >= int64Limit) {
    return { value: text, fault: `The key \`${text}\` is too large a number. Quote it.` };
  }
  return { value: typed.type === "float" ? formatFloat32(typed.value) : String(typed.value) };
}

/** The typed scalar, or why its tag does not fit. */
function typeScalar(text: string, tag: string | undefined): Typed | string {
  switch (tag) {
    case undefined:
      return typePlain(text);
    case "!!binary":
      return decodeBinary(text);
    case "!!timestamp":
      return /^\d{4}-\d\d?-\d\d?($|[Tt ])/.test(text) ? { type: "str", value: text } : misfit(text, tag);
    case "!!null":
    case "!!bool":
    case "!!int":
    case "!!float": {
      const typed = typePlain(text);
      if (tag === "!!float" && typed.type === "int") return { type: "float", value: Number(typed.value) };
      return tag === `!!${typed.type}` ? typed : misfit(text, tag);
    }
    default:
      return { type: "str", value: text };
  }
}

function misfit(text: string, tag: string): string {
  return `\`${text}\` cannot be read as ${tag}.`;
}

function decodeBinary(text: string): Typed | string {
  if (!isBase64(text)) return "A !!binary value must be base64.";
  return { type: "str", value: Buffer.from(text, "base64").toString() };
}

function typePlain(text: string): Typed {
  if (/^(|~|null|Null|NULL)$/.test(text)) return { type: "null", value: null };
  if (/^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/.test(text)) return { type: "bool", value: true };
  if (/^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/.test(text)) return { type: "bool", value: false };
  return typeNumber(text) ?? { type: "str", value: text };
}

function typeNumber(text: string): Typed | undefined {
  if (!/^[-+.\d]/.test(text)) return undefined;
  if (/^\.(nan|NaN|NAN)$/.test(text)) return { type: "float", value: NaN };
  if (/^[-+]?\.(inf|Inf|INF)$/.test(text)) {
    return { type: "float", value: text.startsWith("-") ? -Infinity : Infinity };
  }
  // After a leading dot, an underscore counts only between digits. Elsewhere it may stand anywhere.
  if (text.startsWith(".") && /(?<!\d)_|_(?!\d)/.test(text)) return undefined;
  const digits = text.replaceAll("_", "");
  const integer = parseInteger(digits);
  if (integer !== undefined) return { type: "int", value: integer };
  const isFloat = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(digits) && Number.isFinite(Number(digits));
  return isFloat ? { type: "float", value: Number(digits) } : undefined;
}

/** Go's integer literals, as far as they fit in 64 bits. A leading zero means octal. */
function parseInteger(text: string): bigint | undefined {
  const literal = text.replace(/^0b([-+])/, "$10b");
  const [, sign, digits] = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d{0,19})$/i.exec(literal) ?? [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  if (sign === "-") return magnitude <= int64Limit ? -magnitude : undefined;
  return magnitude < (sign === "+" ? int64Limit : uint64Limit) ? magnitude : undefined;
}

function integerValue(integer: bigint): number | bigint {
  const isInt64 = -int64Limit <= integer && integer < int64Limit;
  return isInt64 && !Number.isSafeInteger(Number(integer)) ? integer : Number(integer);
}

/** Go's `%g` for a float32: the fewest digits that identify it. */
function formatFloat32(value: number): string {
  const single = Math.fround(value);
  if (Number.isNaN(single)) return ".nan";
  if (!Number.isFinite(single)) return single > 0 ? ".inf" : "-.inf";
  if (Object.is(single, -0)) return "-0";
  let precision = 1;
  while (Math.fround(Number(single.toPrecision(precision))) !== single) precision++;
  const shortest = Number(single.toPrecision(precision));
  const isPlain = shortest === 0 || (Math.abs(shortest) >= 1e-4 && Math.abs(shortest) < 1e6);
  return isPlain ? String(shortest) : shortest.toExponential().replace(/(?<=e[-+])\d$/, "0$&");
}
