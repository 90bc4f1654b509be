import { type Json, stringAt } from "../base/json";

/** The number that `500m` or `1Gi` stands for. NaN for what is no quantity. */
export function amountOfQuantity(value: Json | undefined): number {
  if (typeof value === "number") return value;
  const [, digits, unit = "", binary] =
    /^([-+\d.]+(?:[eE][-+]?\d+)?)([numkKMGTPE]?)(i?)$/.exec(stringAt(value) ?? "") ?? [];
  const power = unit === "" ? 0 : "num_KMGTPE".indexOf(unit.replace("k", "K")) - 3;
  return Number(digits) * (binary ? 1024 : 1000) ** power;
}
