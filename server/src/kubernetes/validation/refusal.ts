import type { JsonPath } from "../../base/json";

/** Something that the API server would say of an object, or silently do to it. */
export interface Refusal {
  /** `unknown` is only dropped, and `removed` is refused by newer servers. `absent` and `volume` are `invalid` too, with more told of the cause. */
  readonly type: "invalid" | "absent" | "volume" | "unknown" | "removed";
  readonly path: JsonPath;
  /** Goes on from the path: `must be an integer`. */
  readonly reason: string;
  /** The fields that it does not go with. Any of them may be the one to mend. */
  readonly others?: readonly JsonPath[];
  /** The name that was probably meant. */
  readonly meant?: string;
}

export function invalid(path: JsonPath, reason: string): Refusal {
  return { type: "invalid", path, reason };
}

export function absent(path: JsonPath, reason = "is required"): Refusal {
  return { type: "absent", path, reason };
}
