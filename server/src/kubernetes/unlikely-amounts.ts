/** Requests and limits whose unit is a slip. The API server takes them, and the pod then dies or never starts. */
import { isObject, type Json, type JsonPath, objectAt, stringifyJson } from "../base/json";
import { amountOfQuantity } from "./quantity";

export interface UnlikelyAmount {
  readonly path: JsonPath;
  readonly written: string;
  /** Goes on from what is written: `is 0.512 bytes`. */
  readonly fact: string;
  readonly meant?: string;
}

const inBytes = ["memory", "storage", "ephemeral-storage"];

/** Custom kinds keep to Kubernetes' spelling of `resources`, so it is looked for at any depth. */
export function* unlikelyAmounts(
  value: Json,
  isCustom: boolean,
  path: JsonPath = [],
): Generator<UnlikelyAmount> {
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* unlikelyAmounts(item, isCustom, [...path, index]);
  if (!isObject(value)) return;
  for (const side of path.at(-1) === "resources" ? ["requests", "limits"] : []) {
    for (const [name, amount] of Object.entries(objectAt(value, side) ?? {})) {
      const written = typeof amount === "string" ? amount : stringifyJson(amount);
      const slip = slipIn(name, written);
      // A custom kind may count a bare number in a unit of its own.
      if (slip && (slip.meant || !isCustom)) yield { path: [...path, side, name], written, ...slip };
    }
  }
  for (const [key, inner] of Object.entries(value)) yield* unlikelyAmounts(inner, isCustom, [...path, key]);
}

function slipIn(name: string, written: string): Pick<UnlikelyAmount, "fact" | "meant"> | undefined {
  const amount = amountOfQuantity(written);
  const [, digits, unit] = /^([\d.]+)(\D*)$/.exec(written) ?? [];
  if (digits === undefined || !(amount > 0)) return undefined;
  if (name === "cpu" && /^[MG]i?$/.test(unit ?? ""))
    return {
      fact: `is ${amount.toLocaleString("en")} cores`,
      meant: unit?.[0] === "M" ? `${digits}m` : digits,
    };
  if (!inBytes.includes(name)) return undefined;
  if (unit === "m" && amount < 2 ** 20) return { fact: "is in thousandths of a byte", meant: `${digits}Mi` };
  // A claim for one byte is a known way to bind a volume of any size.
  return unit === "" && name !== "storage" && amount < 2 ** 20
    ? { fact: "has no unit, so it is in bytes" }
    : undefined;
}
